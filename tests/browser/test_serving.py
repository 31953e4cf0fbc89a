"""How the client's files are served. No browser is needed."""

import re

from threadpost.web.assets import load_client


def test_the_page_has_a_strict_policy_and_is_revalidated(a):
    page = a.http.get("/")
    assert "default-src 'none'; script-src 'self';" in page.headers["content-security-policy"]
    assert page.headers["cache-control"] == "no-cache"
    assert a.http.get("/", headers={"If-None-Match": page.headers["etag"]}).status_code == 304


def test_files_are_compressed_for_those_who_ask_and_kept_for_ever(a):
    [url] = re.findall(r'src="(.*main\.js)"', a.http.get("/").text)
    packed, plain = a.http.get(url), a.http.get(url, headers={"Accept-Encoding": "identity"})
    assert packed.headers["content-encoding"] == "gzip"
    assert "content-encoding" not in plain.headers
    assert packed.text == plain.text
    assert "immutable" in packed.headers["cache-control"]

    for wrong in ("/static/older/main.js", url.replace("main.js", "%2e%2e/routes.py")):
        assert a.http.get(wrong).status_code == 404


def test_the_inbox_needs_few_files(a):
    assert len(set(re.findall(r'"(/static/[^"]+)"', a.http.get("/").text))) <= 30


def test_the_whole_client_is_under_150_kb_compressed():
    client = load_client()
    assert sum(len(asset.compressed) for asset in [client.page, *client.files.values()]) < 150_000
