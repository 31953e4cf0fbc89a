"""One person's browser, open on one Domain."""

import json
import os
import re
import shutil
from pathlib import Path

from axe_playwright_python.sync_playwright import Axe

PATIENCE_MS = 30_000
WIDE, NARROW = {"width": 1360, "height": 820}, {"width": 390, "height": 780}


def launch(playwright):
    """Chromium, unable to look up any name, so that nothing it does leaves this machine."""
    rules = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    return playwright.chromium.launch(executable_path=shutil.which("chromium"), args=[rules])


class Visitor:
    def __init__(self, browser, who, *, preferences=None, **options):
        """`who` is a Person or a Domain. Unless `preferences` say so, sending has no undo delay."""
        self.url = getattr(who, "domain", who).url
        stored = {"threadpost.preferences": json.dumps({"undoSeconds": 0} | (preferences or {}))}
        if hasattr(who, "token"):
            stored["threadpost.token"] = who.token
        items = [{"name": name, "value": value} for name, value in stored.items()]
        self.context = browser.new_context(
            ignore_https_errors=True,
            storage_state={"origins": [{"origin": self.url, "localStorage": items}]},
            **{"viewport": WIDE, "reduced_motion": "reduce", "locale": "en-GB"} | options,
        )
        self.context.set_default_timeout(PATIENCE_MS)
        self.errors, self._allowed = [], []
        self.context.on("console", self._note_error)
        self.context.on("weberror", lambda it: self.errors.append(it.error.stack or str(it.error)))
        self.page = self.context.new_page()
        self.rows = self.page.get_by_role("list", name="Threads").get_by_role("listitem")
        self.reader = self.page.get_by_role("region", name="Thread", exact=True)
        self.dialog = self.page.get_by_role("dialog")
        self.toast = self.page.locator("#toasts")

    def _note_error(self, message):
        if message.type == "error" and not any(re.search(it, message.text) for it in self._allowed):
            self.errors.append(f"{message.text} ({message.location['url']})")

    def allow(self, *failures):
        """Chromium logs every refused request. Name the statuses or net errors that are meant."""
        self._allowed += [f"Failed to load resource: .*{failure}" for failure in failures]

    def ignore(self, pattern):
        """Console errors that are meant, whether they have been reported yet or not."""
        self._allowed.append(pattern)
        self.errors[:] = [error for error in self.errors if not re.search(pattern, error)]

    def go(self, route):
        """To a route, or to the route of a whole link from an email."""
        self.page.goto(f"{self.url}/#{route.rpartition('#')[2]}")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def link(self, name):
        return self.page.get_by_role("link", name=name)

    def heading(self, name):
        return self.page.get_by_role("heading", name=name)

    def field(self, label):
        return self.page.get_by_label(label, exact=True)

    def text(self, text):
        return self.page.get_by_text(text)

    def choose(self, item):
        """From the open menu."""
        self.page.get_by_role("menu").get_by_text(item, exact=True).click()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def type(self, text):
        self.page.keyboard.type(text)

    def check_screen(self, name):
        """Wide and light, then narrow and dark: axe finds nothing serious, and nothing overflows.

        With SCREENSHOTS set to a folder, all four combinations are also saved there.
        """
        size, folder = self.page.viewport_size, os.environ.get("SCREENSHOTS")
        looks = [("wide", "light"), ("narrow", "dark")]
        for width, scheme in looks + ([("wide", "dark"), ("narrow", "light")] if folder else []):
            self.page.set_viewport_size(WIDE if width == "wide" else NARROW)
            self.page.emulate_media(color_scheme=scheme)
            if folder:
                self.page.screenshot(path=Path(folder, f"{name}-{width}-{scheme}.png"))
            if (width, scheme) in looks:
                assert self._serious_violations() == [], f"{name}, {width} and {scheme}"
                assert self.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        self.page.set_viewport_size(size)
        self.page.emulate_media(color_scheme="light")

    def _serious_violations(self):
        options = {"resultTypes": ["violations"], "iframes": False, "preload": False}
        return [
            (violation["id"], node["html"], node["failureSummary"])
            for violation in Axe().run(self.page, options=options).response["violations"]
            if violation["impact"] in ("serious", "critical")
            for node in violation["nodes"]
        ]
