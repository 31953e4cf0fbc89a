import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.visitor import PATIENCE_MS, Visitor, launch
from tests.support.machine import require

expect.set_options(timeout=PATIENCE_MS)


# Playwright keeps an event loop running in this thread, so it must end before other tests start.
@pytest.fixture(scope="package")
def browser():
    require(shutil.which("chromium"), "Chromium is not installed")
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture
def visit(browser, network):
    """`visit(person)` is signed in; `visit(domain, "/route")` is not. A console error fails."""
    visitors = []

    def open_browser(who, route="/", **options):
        visitors.append(Visitor(browser, who, **options))
        visitors[-1].go(route)
        return visitors[-1]

    yield open_browser
    errors = [error for visitor in visitors for error in visitor.errors]
    for visitor in visitors:
        visitor.context.close()
    assert errors == []
