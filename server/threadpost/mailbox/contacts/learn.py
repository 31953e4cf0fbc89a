"""Learning contacts from messages. The indexer does it, so sending and receiving pay nothing."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from sqlalchemy import text

from threadpost.core.addresses import is_daemon
from threadpost.core.prepared import Prepared
from threadpost.core.transaction import Row, Transaction
from threadpost.mailbox.search.fold import fold
from threadpost.threads.conversation import FACES

_LARGEST_CIRCLE = 20
"""The recipients of a message to more people than this are not each other's contacts."""

_IS_NEWER_NAME = """excluded.name <> ''
    AND (contacts.name = '' OR excluded.last_message_at >= contacts.last_message_at)"""
_SAVE = Prepared(
    text(f"""
    INSERT INTO contacts (account_id, address, name, words, written_to, last_message_at)
    VALUES (:account_id, :address, :name, :words, :written_to, :at)
    ON CONFLICT (account_id, address) DO UPDATE SET
        name = CASE WHEN {_IS_NEWER_NAME} THEN excluded.name ELSE contacts.name END,
        words = CASE WHEN {_IS_NEWER_NAME} THEN excluded.words ELSE contacts.words END,
        written_to = contacts.written_to OR excluded.written_to,
        last_message_at = CASE WHEN excluded.last_message_at > contacts.last_message_at
            THEN excluded.last_message_at ELSE contacts.last_message_at END
""")
)


@dataclass(slots=True)
class _Contact:
    name: str
    written_to: bool
    at: int


class Acquaintances:
    """What one batch of messages teaches."""

    def __init__(self) -> None:
        self._met: dict[tuple[int, str], _Contact] = {}

    def note(self, message: Row, recipients: Mapping[str, str], readers: Iterable[Row]) -> None:
        sender = {message.sender: message.sender_name}
        everyone = {**recipients, **sender}
        for reader in readers:
            if reader.folder == FACES[message.kind].unwanted:
                continue
            is_own = reader.account_id == message.author_id
            people = everyone if is_own or len(recipients) <= _LARGEST_CIRCLE else sender
            for address, name in people.items():
                if address != reader.address and not (is_own and address in sender):
                    self._meet(reader.account_id, address, _Contact(name, is_own, message.sent_at))

    def _meet(self, account_id: int, address: str, new: _Contact) -> None:
        known = self._met.setdefault((account_id, address), new)
        if new.name and (new.at >= known.at or not known.name):
            known.name = new.name
        known.written_to |= new.written_to
        known.at = max(known.at, new.at)

    def save(self, tx: Transaction) -> None:
        rows = [
            {"account_id": account_id, "address": address, "name": one.name, "at": one.at}
            | {"written_to": one.written_to, "words": spell(f"{one.name} {address}")}
            for (account_id, address), one in sorted(self._met.items())
            if "@" in address and not is_daemon(address)
        ]
        tx.execute_each(_SAVE, rows)


def spell(text: str) -> str:
    return "".join(f" {word}" for word in fold(text).split())
