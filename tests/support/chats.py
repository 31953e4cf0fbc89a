"""Chatting through the JSON API, and as a peer."""

from datetime import UTC, datetime

from deploy.test_peer import envelope as wire
from tests.support.person import addresses_of


def start(person, *to, **fields):
    """The id of a direct chat or, with a name, of a new group."""
    return person.call("POST", "/chats", {"to": addresses_of(to), **fields})["id"]


def say(person, chat, body="Hello", **fields):
    return person.call("POST", f"/chats/{chat}/messages", {"body": body, **fields})


def only_chat(person, **query):
    [chat] = person.items("/chats", **query)
    return chat


def messages(person, chat, **query):
    return person.items(f"/chats/{chat}/messages", **query)


def bodies(person, chat):
    return [one["body"] for one in messages(person, chat) if one["kind"] == "message"]


def failures(person, chat):
    found = (one["failure"] for one in messages(person, chat))
    return [(one["error"], one["addresses"]) for one in found if one]


def receipts(person, chat):
    """For each of the person's own messages: its recipients, how many have it, how many read it."""
    found = (one["receipts"] for one in messages(person, chat))
    return [(one["recipients"], one["delivered"], one["read"]) for one in found if one]


def read(person, chat, through=10_000):
    return person.call("PATCH", f"/chats/{chat}", {"read_through": through})


def offer_chat(peer):
    peer.descriptor |= {"versions": ["0.2", "0.3"], "chat": True}
    return peer


def chat_envelope(peer, to, body="Hello", author="pat", **chat):
    """Of a direct chat, unless `chat` says otherwise."""
    envelope = peer.envelope(to, body=body, author=author)
    thread = envelope.pop("thread")
    about = {name: thread[name] for name in ("federation_id", "members")} | {"type": "direct"}
    return envelope | {"version": "0.3", "kind": "chat", "chat": about | chat}


def read_envelope(peer, to, up_to, reader="pat", **chat):
    envelope = chat_envelope(peer, to, author=reader, **chat)
    message = envelope.pop("message")
    said = {"reader_email": message["sender_email"], "up_to": up_to, "read_at": message["sent_at"]}
    return envelope | {"kind": "chat_read", "read": said}


def new_id():
    return wire.new_id(datetime.now(UTC))
