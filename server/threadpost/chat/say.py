"""Writing in a chat."""

from threadpost.chat.direct import is_closed, is_direct
from threadpost.chat.folders import SHOWN
from threadpost.chat.schemas import ChatMessage
from threadpost.chat.show import show_chat_message
from threadpost.core.errors import Problem
from threadpost.core.transaction import Transaction
from threadpost.protocol.roster import NO_CHANGE, Change, Roster
from threadpost.threads.compose import check_invitees
from threadpost.threads.conversation import Conversation
from threadpost.threads.gate import check_may_write, take_seat
from threadpost.threads.ledger import Ledger
from threadpost.threads.send import Send, send_all


def say_all(tx: Transaction, sends: list[Send]) -> list[ChatMessage]:
    return [show_chat_message(sent, is_own=True) for sent in send_all(tx, sends, _find_chat)]


def say_one(tx: Transaction, send: Send) -> ChatMessage:
    return say_all(tx, [send])[0]


def _find_chat(ledger: Ledger, send: Send) -> tuple[Conversation, Change]:
    chat, view = seat = take_seat(ledger, send.author, str(send.thread_id), send.kinds)
    check_may_write(seat)
    view.folder = SHOWN
    return chat, _let_both_in(ledger, chat.roster) if is_direct(chat) else NO_CHANGE


def _let_both_in(ledger: Ledger, roster: Roster) -> Change:
    """The first message adds the pair. A later one tries again someone who was not reached."""
    if is_closed(roster):
        raise Problem(403, "chat_closed", "The other person erased it, or their account is gone.")
    entries = roster.entries.items()
    missing = tuple(one for one, entry in entries if not entry.added or entry.state == "refused")
    check_invitees(ledger, (), missing, "members")
    return Change(added=missing)
