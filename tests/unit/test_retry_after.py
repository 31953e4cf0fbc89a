import time

import pytest

from threadpost.peers.judge import judge


@pytest.fixture
def far_from_greenwich(monkeypatch):
    monkeypatch.setenv("TZ", "JST-9")
    time.tzset()
    yield
    monkeypatch.undo()
    time.tzset()


@pytest.mark.usefixtures("far_from_greenwich")
@pytest.mark.parametrize(
    "form", ["%a, %d %b %Y %H:%M:%S GMT", "%A, %d-%b-%y %H:%M:%S GMT", "%a %b %d %H:%M:%S %Y"]
)
def test_each_form_of_http_date_is_in_gmt(form):
    in_an_hour = time.strftime(form, time.gmtime(time.time() + 3600))

    assert judge(429, {}, in_an_hour).retry_after == pytest.approx(3600, abs=60)
