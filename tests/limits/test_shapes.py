"""Documents within their size limit, shaped to cost far more than their size."""

import pytest

from tests.support.peer import verdict
from tests.support.person import problem
from threadpost.core.html import sanitize

REOPENED = '<p><b title="' + "x" * 10_000 + '">' + "<p>x" * 2000  # 18 kB that parse to 20 MB
COSTLY_HTML = {
    "deep": "<div>" * 5000,
    "closed only in comments": "<div><!--</div>-->" * 200_000,
    "small, reopened": '<p><b title="' + "x" * 2000 + '">' + "<p>x" * 200,
    "large, reopened": '<p><b title="' + "x" * 1_000_000 + '">' + "<p>x" * 2000,
}


@pytest.mark.parametrize("shape", COSTLY_HTML)
def test_costly_html_is_refused_to_its_author(alice, ann, shape):
    new = {"to": [ann.address], "body": "Hello", "body_html": COSTLY_HTML[shape]}
    status, _, field = problem(alice.http.post("/threads", json=new))
    assert (status, field) == (422, "body_html")


@pytest.mark.parametrize("depth", [401, 50_000])
def test_html_that_is_too_deep_is_called_so_at_any_size(alice, ann, depth):
    new = {"to": [ann.address], "body": "Hello", "body_html": "<div>" * depth}
    assert "nested more than 400 deep" in alice.http.post("/threads", json=new).json()["detail"]


def test_a_peers_costly_html_is_dropped_and_its_text_kept(a, alice, peer):
    envelope = peer.envelope(alice, body="Hello")
    envelope["message"]["body_html"] = REOPENED
    assert peer.post(a, envelope).status_code == 202
    [message] = alice.messages(envelope["thread"]["federation_id"])
    assert (message["body"], message["body_html"]) == ("Hello", None)


def test_the_largest_ordinary_html_is_kept():
    row = '<tr><td><b>Größe</b></td><td style="color:red">' + "words " * 20 + "</td></tr>"
    html = f"<table><tbody>{row * 23_000}</tbody></table>"
    assert sanitize(html + "<script>x()</script>") == html


@pytest.mark.parametrize("path", ["/threads", "/sessions"])
def test_deep_json_from_a_client_is_refused(alice, path):
    deep = b'{"body":' + b"[" * 99_000 + b"]" * 99_000 + b"}"
    answer = alice.http.post(path, content=deep, headers={"Content-Type": "application/json"})
    assert problem(answer)[:2] == (400, "malformed_request")


def test_millions_of_json_values_are_refused_but_not_as_many_commas_in_text(a, alice, peer):
    envelope = peer.envelope(alice)
    wide = peer.post(a, envelope | {"more": [[]] * 1_100_000})
    assert verdict(wide) == (400, "malformed_envelope")
    assert peer.post(a, envelope | {"more": '\\",[{' * 1_100_000}).status_code == 202
