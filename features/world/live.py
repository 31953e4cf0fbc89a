"""The safety rules of `@live` stories, which sign in to real accounts on real Domains.

They never run in CI. Without THREADPOST_LIVE_WRITES=1 they change nothing. With it, every subject
carries the story's token, no thread without the token is seen or touched, and every thread with it
is deleted afterwards, also after a failure.
"""

import json
import os

from .cast import Cast
from .person import Person

ACCOUNTS = "THREADPOST_LIVE_ACCOUNTS"
WRITES = "THREADPOST_LIVE_WRITES"


def prepare(context, scenario) -> None:
    context.stack = None
    context.cast = LiveCast(context.http, context.exit_stack)
    if os.environ.get("CI"):
        scenario.skip("@live stories never run in CI.")
    elif "writes" in scenario.effective_tags and not may_write():
        scenario.skip(f"It writes to real accounts. Set {WRITES}=1 to allow that.")


def may_write() -> bool:
    return os.environ.get(WRITES) == "1"


class LivePerson(Person):
    mark = ""

    def request(self, method: str, path: str, headers=None, **options):
        is_harmless = method == "GET" or path.startswith("/sessions")
        assert is_harmless or may_write(), f"{method} {path} needs {WRITES}=1."
        return super().request(method, path, headers, **options)

    def threads(self) -> list[dict]:
        """Steps find every thread through this, so they cannot reach one without the mark."""
        return [
            thread | {"subject": thread["subject"].removesuffix(self.mark)}
            for thread in super().threads()
            if thread["subject"].endswith(self.mark)
        ]

    def write(self, to: list[str], subject: str, **content) -> dict:
        return super().write(to, subject + self.mark, **content)

    def delete_marked_threads(self) -> None:
        for thread in self.threads():
            self.delete(f"/threads/{thread['id']}")


class LiveCast(Cast):
    def __init__(self, http, exit_stack) -> None:
        super().__init__(http, stack=None)
        self._exit_stack = exit_stack

    def create_account(self, name: str) -> Person:
        """Signs in to the account that the environment names. Nothing is created."""
        accounts = json.loads(os.environ.get(ACCOUNTS, "{}"))
        assert name in accounts, f"{ACCOUNTS} names no account for {name}. See docs/stories.md."
        address, password = accounts[name]["address"], accounts[name]["password"]
        url = accounts[name].get("url", f"https://webmail.{address.rpartition('@')[2]}")
        person = LivePerson(self.http, name, address, password, url)
        person.mark = f" [{self.token}]"
        person.sign_in()
        self._exit_stack.callback(person.delete, "/sessions/current")
        self._exit_stack.callback(person.delete_marked_threads)
        return person

    def addresses(self, shorts: list[str]) -> list[str]:
        """Only the accounts named: a made-up address could be a stranger's."""
        return [self[name].address for name in shorts]
