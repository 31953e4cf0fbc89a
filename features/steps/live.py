"""Reading real accounts, and rehearsing the `@live` stories on the stack's own Domains."""

import json
import os
import re
import subprocess
import sys
import textwrap

from behave import then, when

from features.world import live

LIVE_STORIES = "features/m3-live/live-domains.feature"


@then("everyone can open their mailbox")
def open_mailboxes(context):
    for person in context.cast.present:
        address = person.get("/me")["address"]
        assert address == person.address, f"{person.name} is signed in as {address}."
        folders = [folder["id"] for folder in person.items("/folders")]
        assert "inbox" in folders, f"{person.name} has only the folders {folders}."


@when("the live stories run on these accounts")
@when("the live stories run on these accounts with {variable:S}={value:S}")
def rehearse(context, variable=None, value=None):
    accounts = {
        person.name: {"address": person.address, "password": person.password, "url": person.url}
        for person in context.cast.present
    }
    inherited = {name: text for name, text in os.environ.items() if name not in ("CI", live.WRITES)}
    chosen = {live.ACCOUNTS: json.dumps(accounts)} | ({variable: value} if variable else {})
    command = [sys.executable, "-m", "behave", "--tags=@live", LIVE_STORIES]
    context.rehearsal = subprocess.run(
        command, env=inherited | chosen, capture_output=True, text=True, check=False
    )


@then("of the live stories {passed:d} passed and {skipped:d} did not run")
def rehearsed(context, passed, skipped):
    run = context.rehearsal
    summary = rf"^{passed} scenarios? passed, 0 failed, {skipped} skipped$"
    is_so = run.returncode == 0 and re.search(summary, run.stdout, re.MULTILINE)
    assert is_so, textwrap.indent(run.stdout + run.stderr, "> ")
