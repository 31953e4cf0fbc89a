import pytest

from threadpost.core.html import sanitize


@pytest.mark.parametrize(
    ("hostile", "left"),
    [
        ('<svg><animate onbegin="x()" attributeName="x"/></svg>ok', "ok"),
        ("<style>body { display: none }</style><script>x()</script>ok", "ok"),
        ('<img src="https://b.test/p.png" srcset="https://b.test/p.png 2x">', "<img>"),
        ('<img src="data:image/svg+xml;base64,AAAA"><img src="/me">', "<img><img>"),
        ('<a href="javascript:x()">ok</a>', '<a rel="noopener noreferrer">ok</a>'),
        ('<a href="data:text/html,x">ok</a>', '<a rel="noopener noreferrer">ok</a>'),
        ('<p style="position:fixed;color:red">ok</p>', '<p style="color:red">ok</p>'),
        ('<p style="background:url(https://b.test)">ok</p>', '<p style="">ok</p>'),
        ('<form action="/x"><input name="p"></form><iframe src="/"></iframe>ok', "ok"),
        ('<base href="https://b.test"><meta http-equiv="refresh" content="0;/">ok', "ok"),
    ],
)
def test_nothing_runs_covers_or_loads(hostile, left):
    assert sanitize(hostile) == left


def test_formatting_links_and_embedded_pictures_stay():
    html = '<p><b>a</b> <a href="https://b.test/" rel="noopener noreferrer">b</a></p>'
    html += '<img src="data:image/png;base64,AAAA" alt="c">'
    assert sanitize(html) == html


def test_long_html_is_kept_and_deep_html_is_not():
    assert sanitize("<div><p>line<br></div>" * 5000).count("line") == 5000
    assert sanitize("<div>" * 5000) is None
    assert sanitize("<div></span>" * 5000) is None
