"""Starting a group, and finding or starting the direct chat with someone."""

from collections.abc import Sequence

from threadpost.accounts.people import Person, addresses_of
from threadpost.chat.direct import Directs, is_closed
from threadpost.chat.folders import SHOWN
from threadpost.core.addresses import domain_of
from threadpost.core.errors import invalid
from threadpost.core.ids import new_uuid
from threadpost.core.transaction import Transaction
from threadpost.protocol.chat import pair_of
from threadpost.protocol.roster import Change
from threadpost.threads.compose import check_invitees
from threadpost.threads.conversation import CHAT, Conversation
from threadpost.threads.gate import Seat
from threadpost.threads.ledger import Ledger, open_ledger
from threadpost.threads.views import View
from threadpost.threads.write import count_sends, write


def start_chat(tx: Transaction, person: Person, to: Sequence[str], name: str | None) -> Seat:
    count_sends(tx, [person])
    if name is None:
        return _open_direct(tx, person, to)
    with open_ledger(tx) as ledger:
        ledger.expect([person.address], [person.address, *to])
        check_invitees(ledger, [person.address], to, "to")
        group = ledger.start(new_uuid(tx.now), CHAT, name)
        write(ledger, group, person, None, Change(tuple(dict.fromkeys([person.address, *to]))))
        return Seat(group, ledger.views[group.id][person.id])


def _open_direct(tx: Transaction, person: Person, to: Sequence[str]) -> Seat:
    """The other person hears of a new one with its first message."""
    ledger, own = Ledger(tx), [person.address, *addresses_of(tx, person.id)]
    other, directs = _the_other(ledger, own, to), Directs(ledger)
    pairs = {address: pair_of([address, other]) for address in own}
    directs.open(list(pairs.values()))
    for address, pair in pairs.items():
        if (chat := directs.find(pair)) and _is_open_to(ledger, chat, person, address):
            break
    else:
        address, chat = person.address, directs.start(pairs[person.address], new_uuid(tx.now))
    seat = _sit_down(ledger, chat, person, address)
    ledger.save()
    directs.save()
    return seat


def _the_other(ledger: Ledger, own: Sequence[str], to: Sequence[str]) -> str:
    check_invitees(ledger, own[:1], to, "to")
    others = {address for address in to if address not in own}
    if len(others) > 1:
        raise invalid("name", "is needed for a group, which is any chat of more than two")
    if not others:
        raise invalid("to", "a direct chat needs someone other than yourself")
    other = others.pop()
    local = ledger.people[other] if domain_of(other) == ledger.tx.settings.domain else None
    return local.address if local else other


def _is_open_to(ledger: Ledger, chat: Conversation, person: Person, address: str) -> bool:
    """An alias may have been someone else's when the chat began."""
    was_let_in = chat.roster.entries[address].added is not None
    return not is_closed(chat.roster) and (person.id in ledger.views[chat.id] or not was_let_in)


def _sit_down(ledger: Ledger, chat: Conversation, person: Person, address: str) -> Seat:
    views = ledger.views[chat.id]
    if person.id in views:
        views[person.id].folder = SHOWN
        ledger.tell(person.id, chat, "chat.updated")
    else:
        views[person.id] = View(chat.id, person.id, address, SHOWN, ledger.tx.now)
        _fill_in_names(ledger, chat)
        ledger.tell(person.id, chat, "chat.created", notify=False)
    return Seat(chat, views[person.id])


def _fill_in_names(ledger: Ledger, chat: Conversation) -> None:
    for address, entry in chat.roster.entries.items():
        if not entry.name and (local := ledger.people[address]):
            entry.name = local.name
            ledger.touch(chat)
