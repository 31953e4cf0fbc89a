"""Judges what a Domain publishes and sends against the letter of the protocol."""

import hashlib
import json
import re
from base64 import b64decode
from collections.abc import Iterator

from . import INBOUND_PATH, VERSION
from .envelope import domain_of
from .signature import is_signed_by

UUID7 = r"[0-9a-f]{8}-[0-9a-f]{4}-7[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}"
TIMESTAMP = r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z"
PUBLIC_KEY = r"ed25519:[A-Za-z0-9+/]{43}="
HEADERS = {
    "content-type": r"application/json; charset=utf-8",
    "date": r"[A-Z][a-z]{2}, \d\d [A-Z][a-z]{2} \d{4} \d\d:\d\d:\d\d GMT",
    "x-federation-version": re.escape(VERSION),
    "x-federation-nonce": r"[A-Za-z0-9_-]{22}",
    "x-federation-signature": r"ed25519:[A-Za-z0-9+/]{86}==",
}

# A rule in words, and whether it was kept.
Rules = Iterator[tuple[str, bool]]


def descriptor_faults(descriptor: dict, domain: str) -> list[str]:
    return _broken(_descriptor_rules(descriptor, domain))


def request_faults(received: dict, public_key: str) -> list[str]:
    """The rules that one recorded request broke, given its Origin's published key."""
    to, path, headers = received["to"], received["path"], received["headers"]
    body = received["body"].encode()
    return _broken(_transfer_rules(path, headers, body, public_key)) or _broken(
        _envelope_rules(json.loads(body), headers["x-federation-sender"], to)
    )


def _descriptor_rules(descriptor: dict, domain: str) -> Rules:
    previous = descriptor.get("previous_public_keys", [])
    yield "4.2: domain is the name it was fetched for", descriptor.get("domain") == domain
    yield "4.2: public_key is well formed", _is(PUBLIC_KEY, descriptor.get("public_key"))
    yield "4.2: at most 4 previous keys", len(previous) <= 4
    yield "4.2: previous keys are well formed", all(_is(PUBLIC_KEY, key) for key in previous)
    yield f"4.2: versions lists {VERSION}", VERSION in descriptor.get("versions", [])


def _transfer_rules(path: str, headers: dict[str, str], body: bytes, public_key: str) -> Rules:
    yield f"6.6: a peer without extensions is not sent to at {path}", path == INBOUND_PATH
    yield "6.1: no Content-Encoding", "content-encoding" not in headers
    for name, pattern in HEADERS.items():
        yield f"6.1: {name} is well formed: {headers.get(name)!r}", _is(pattern, headers.get(name))
    yield "6.2: signed with the published key", is_signed_by(public_key, headers, body)


def _envelope_rules(envelope: dict, sender: str, to: str) -> Rules:
    thread, message, recipients = envelope["thread"], envelope["message"], envelope["recipients"]
    ids = [envelope["envelope_id"], message["federation_id"]]
    times = [envelope["origin_sent_at"], message["sent_at"]]
    gone = {*thread.get("left", []), *thread.get("refused", [])}
    yield "5.2: version is the header's", envelope["version"] == VERSION
    yield "5.3: origin_domain is the sender", envelope["origin_domain"] == sender
    yield "5.3: the author is on the Origin", domain_of(message["sender_email"]) == sender
    yield "5.3: destination_domain is sent", envelope.get("destination_domain") == to
    yield "5.3: ids are version 7 UUIDs", all(_is(UUID7, each) for each in ids)
    yield "5.3: timestamps have milliseconds", all(_is(TIMESTAMP, each) for each in times)
    yield "5.3: in_reply_to is the thread", thread["in_reply_to"] in (None, thread["federation_id"])
    yield "5.3: nobody is both gone and a member", gone.isdisjoint(thread.get("members", []))
    yield "5.3: recipients are on the Destination", {*map(domain_of, recipients)} == {to}
    yield "5.6: a notice has a body", bool(message["body"]) or not message.get("notice")
    for file in envelope["attachments"]:
        content = b64decode(file["data"], validate=True)
        yield "7: file_size is right", file["file_size"] == len(content)
        yield "7: the hash is right", file["hash_sha256_hex"] == hashlib.sha256(content).hexdigest()


def _broken(rules: Rules) -> list[str]:
    return [rule for rule, kept in rules if not kept]


def _is(pattern: str, value: object) -> bool:
    return isinstance(value, str) and re.fullmatch(pattern, value) is not None
