"""What must hold of each parser, whatever bytes it is given.

A target gives True when its input was accepted, as each of its seeds must be. Most go through a
real Domain, since the database, the index and the later reading of what was stored are where odd
input does its harm.
"""

import base64
import csv
import itertools
import json
import re
import time
from contextlib import closing, contextmanager
from email.utils import formatdate

import httpx
import icalendar

from tests.fuzz import seeds
from tests.support.domain import UNLIMITED
from tests.support.peer import ScriptedPeer
from threadpost.accounts.spreadsheet import read_spreadsheet
from threadpost.core.addresses import MAX_ADDRESS_BYTES, normal_address, typed_address
from threadpost.core.errors import SetupError
from threadpost.files.store import open_blob_store
from threadpost.mailbox.archive.exporting import as_mbox, list_exportable
from threadpost.mailbox.archive.importing import import_batches, read_batches
from threadpost.mailbox.archive.sources import find_files
from threadpost.peers.client import Reply, Unreachable
from threadpost.peers.directory import read_descriptor
from threadpost.protocol.answers import STATUSES
from threadpost.protocol.descriptor import INBOUND_PATH, Descriptor

TARGETS = {}
MOST_CPU_SECONDS = 5  # hundreds of times what any input should take
EVER = {"from": "1900-01-01", "to": "2999-12-31"}


class Rig:
    """A Domain on which Alice has a thread and a chat, and a peer of it."""

    def __init__(self, network, peer):
        self.domain, self.peer = network.add("a.test", **UNLIMITED), peer
        self.alice, ann = self.domain.person("alice"), self.domain.person("ann")
        self.file, self._numbers = network.folder / "input", itertools.count(1)
        thread = ann.write(self.alice)
        chat = self.alice.call("POST", "/chats", {"to": [ann.address]})["id"]
        self.lists = [
            *("/threads", "/threads?q=permit", f"/threads/{thread}/messages", "/drafts", "/labels"),
            *("/chats", f"/chats/{chat}/messages", "/contacts", "/blocks", "/sessions", "/tokens"),
            *("/meetings?from=2020-01-01&to=2021-01-01", "/meetings/invitations"),
        ]
        self._cursor = self.alice.get("/changes")["cursor"]

    def with_new_ids(self, data):
        """Or all but the first would be dropped as repeats."""
        prefix = f"{next(self._numbers):08x}-7c00".encode()
        return data.replace(seeds.ID_PREFIX.encode(), prefix).replace(b"$ID", prefix)

    def read_what_changed(self):
        page = self.alice.get("/changes", since=self._cursor, limit=200)
        self._cursor = page["cursor"]
        for noun in ("thread", "chat"):
            for one in {item.get(f"{noun}_id") for item in page["items"]} - {None}:
                if self.alice.http.get(f"/{noun}s/{one}").status_code != 404:
                    self.alice.get(f"/{noun}s/{one}")
                    self.alice.get(f"/{noun}s/{one}/messages")
        for meeting in {item.get("meeting_id") for item in page["items"]} - {None}:
            self.alice.get(f"/meetings/{meeting}")
            self.alice.get("/meetings", **EVER, limit=5)
            calendar = self.alice.http.get(f"/meetings/{meeting}.ics").raise_for_status()
            assert icalendar.Calendar.from_ical(calendar.content).events
            self.alice.call("DELETE", f"/meetings/{meeting}")

    def attempt(self, name, data):
        began = time.process_time()
        is_accepted = TARGETS[name].check(self, data)
        assert time.process_time() - began < MOST_CPU_SECONDS
        return is_accepted


@contextmanager
def rigged(network):
    with closing(ScriptedPeer(network, "peer.test")) as peer:
        yield Rig(network, peer)


class Target:
    """`quick` is how many inputs an ordinary run of the tests tries."""

    def __init__(self, seeds, quick):
        self.seeds, self.quick = seeds, quick

    def __call__(self, check):
        self.check, TARGETS[check.__name__] = check, self


def _is_accepted(status, body):
    """Anything else is a refusal of 6.3 that blames the input."""
    assert status == 202 or STATUSES[body["error"]] == status < 500, body
    return status == 202


@Target(seeds.ENVELOPES, quick=60)
def envelope(rig, data):
    """It is refused as the protocol says, or its reader can open it."""
    answer = rig.peer.post(rig.domain, rig.with_new_ids(data))
    rig.read_what_changed()
    return _is_accepted(answer.status_code, answer.json())


@Target(seeds.BATCHES, quick=30)
def batch(rig, data):
    """It is refused whole, or each envelope has an answer of its own."""
    answer = rig.peer.post(rig.domain, rig.with_new_ids(data), "batch")
    if answer.status_code != 200:
        return _is_accepted(answer.status_code, answer.json())
    results = answer.json()["results"]
    assert len(results) == len(json.loads(data)["envelopes"])
    rig.read_what_changed()
    return all([_is_accepted(one["status"], one["body"]) for one in results])  # noqa: C419


@Target(seeds.HEADER_VALUES, quick=60)
def signed_headers(rig, data):
    """A line for each. Only a right signature from the right sender is accepted."""
    day, _, clock = formatdate(usegmt=True).removesuffix(" GMT").rpartition(" ")
    data = data.replace(b"$DAY", day.encode()).replace(b"$TIME", clock.encode())
    lines = [
        line.strip() for line in rig.with_new_ids(data.replace(b"$NONCE", b"$ID")).split(b"\n")
    ]
    media_type, version, sender, nonce, date, signature = (lines + [b""] * 5)[:6]
    body = json.dumps(rig.peer.envelope(rig.alice)).encode()
    right = rig.peer.key.sign(b"\n".join([version, sender, nonce, date, body])).signature
    signature = signature.replace(b"$SIGNATURE", base64.b64encode(right))
    ours = {"Version": version, "Sender": sender, "Nonce": nonce, "Signature": signature}
    headers = {f"X-Federation-{name}": value for name, value in ours.items()}
    headers |= {"Content-Type": media_type, "Date": date}
    if any(re.search(rb"[\0-\x08\n-\x1f\x7f]", value) for value in headers.values()):
        return False  # not HTTP
    answer = rig.domain.http.post(INBOUND_PATH, content=body, headers=headers)
    if answer.status_code == 503:
        assert "cannot fetch the key" in answer.json()["detail"]
    elif answer.status_code != 431 and _is_accepted(answer.status_code, answer.json()):
        assert base64.b64decode(signature.removeprefix(b"ed25519:")) == right
        assert normal_address(f"pat@{sender.decode('latin-1')}") == seeds.PAT
    return answer.status_code == 202


@Target(seeds.DESCRIPTORS, quick=500)
def descriptor(rig, data):
    """It is refused with a reason, or reads the same once it is pinned."""
    try:
        read = read_descriptor("peer.test", Reply(200, {}, data))
    except Unreachable as refusal:
        return not str(refusal).encode()
    assert Descriptor.model_validate_json(read.model_dump_json()) == read
    return True


@Target(seeds.ADDRESSES, quick=1000)
def address(rig, data):
    """It is refused, or has a normal form that is safe to store, to send and to type again."""
    try:
        normal = typed_address(data.decode(errors="surrogateescape"))
    except ValueError:
        return False
    assert normal_address(normal) == typed_address(f"Name <{normal}>") == normal
    assert len(normal.encode()) <= MAX_ADDRESS_BYTES
    assert normal.isprintable() and normal.count("@") == 1 and len(normal.split()) == 1
    return True


@Target(seeds.SEARCHES, quick=60)
def search(rig, data):
    """Any text is a search."""
    for path in ("/threads", "/chats"):
        rig.alice.get(path, q=data.decode(errors="replace")[:2000])
    return True


@Target(seeds.CURSOR_KEYS, quick=20)
def cursor(rig, data):
    """Every list gives a page, or names the cursor as the fault."""
    forged = {"cursor": base64.urlsafe_b64encode(data[:1000]).decode()}
    answers = [rig.alice.http.get(httpx.URL(path).copy_merge_params(forged)) for path in rig.lists]
    for answer in answers:
        assert answer.status_code == 200 or answer.json()["field"] == "cursor", answer.url
    return any(answer.is_success for answer in answers)


@Target(seeds.MEETINGS, quick=40)
def repeat_rule(rig, data):
    """It is refused, or shows in the agenda and as iCalendar."""
    headers = {"Content-Type": "application/json"}
    answer = rig.alice.http.post("/meetings", content=data, headers=headers)
    assert answer.status_code in (201, 400, 422), answer.text
    rig.read_what_changed()
    return answer.is_success


@Target(seeds.MAIL_FILES, quick=25)
def mail_import(rig, data):
    """Each message is skipped, or can be read and exported. A second import adds nothing."""
    db, account = rig.domain.db, rig.alice.account
    store = open_blob_store(db.settings)

    def bring(content):
        rig.file.write_bytes(content or b"\n")
        batches = read_batches(find_files(rig.file))
        return import_batches(db, store, account, batches, lambda *_: None)

    def held():
        with db.snapshot() as tx:
            return list_exportable(tx, account.id)

    before, data = set(held()), rig.with_new_ids(data)
    first = bring(data)
    assert bring(data).added == 0
    rig.read_what_changed()
    new = [one for one in held() if one not in before]
    again = bring(b"".join(as_mbox(db, store, account.id, new)))
    assert (again.added, again.known, again.failed) == (0, len(new), 0)
    return first.added + first.known > 0


@Target(seeds.SPREADSHEETS, quick=300)
def account_csv(rig, data):
    """It is refused in one line, or gives people who read the same from a tidy file."""
    rig.file.write_bytes(data)
    try:
        people = list(read_spreadsheet(rig.file).people.values())
    except SetupError as refusal:
        assert len(str(refusal).splitlines()) == 1
        return False
    with rig.file.open("w", newline="", encoding="utf-8") as tidy:
        rows = [(one.address, one.name, one.real_email) for one in people]
        csv.writer(tidy).writerows([("address", "name", "real_email"), *rows])
    assert list(read_spreadsheet(rig.file).people.values()) == people
    return True
