"""Inviting to a group, and leaving one. A direct chat allows neither."""

from collections.abc import Sequence

from threadpost.accounts.people import Person
from threadpost.chat.direct import is_direct
from threadpost.chat.folders import CHATS
from threadpost.core.errors import Problem
from threadpost.core.transaction import Transaction
from threadpost.threads.gate import Seat, find_seat
from threadpost.threads.invite import invite
from threadpost.threads.leave import remove_member


def add_to_group(tx: Transaction, person: Person, chat_id: str, addresses: Sequence[str]) -> Seat:
    _check_group(tx, person, chat_id, "Start a group to bring in more people.")
    return invite(tx, person, chat_id, addresses, CHATS)


def leave_group(tx: Transaction, person: Person, chat_id: str, address: str) -> None:
    _check_group(tx, person, chat_id, "You can hide it, mute it, or block the other person.")
    remove_member(tx, person, chat_id, address, CHATS)


def _check_group(tx: Transaction, person: Person, chat_id: str, remedy: str) -> None:
    if is_direct(find_seat(tx, person, chat_id, CHATS).conversation):
        raise Problem(409, "direct_chat", f"A direct chat has two members for good. {remedy}")
