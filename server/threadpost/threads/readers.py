"""What a message does to the views of this Domain's own people."""

from threadpost.accounts.people import Person
from threadpost.core.addresses import domain_of, is_daemon
from threadpost.threads.conversation import Conversation
from threadpost.threads.guests import GUEST_PREFIX, tend_later
from threadpost.threads.ledger import Ledger
from threadpost.threads.messages import Message
from threadpost.threads.views import View


def find_newcomers(
    ledger: Ledger, conversation: Conversation, message: Message
) -> dict[str, Person]:
    """Our people whom the message makes members. Only such a change lets them in (5.6, rule 5)."""
    newcomers = {}
    for address in message.change.added:
        if domain_of(address) == ledger.tx.settings.domain and (person := ledger.people[address]):
            entry = conversation.roster.entries[address]
            entry.exists, entry.name = True, entry.name or person.name
            if entry.state == "member":
                newcomers[address] = person
    return newcomers


def show_to_readers(
    ledger: Ledger,
    conversation: Conversation,
    message: Message,
    newcomers: dict[str, Person],
    *,
    history: bool,
) -> None:
    views = ledger.views[conversation.id]
    joined = set()
    for address, person in newcomers.items():
        if person.id not in views or not views[person.id].is_member:
            _join(ledger, conversation, message, address, person)
            joined.add(person.id)
    if not (message.notice or any(view.is_member for view in views.values())):
        ledger.unheld[conversation.id] = message.arrival
    for view in views.values():
        if view.is_member:
            _show(
                ledger,
                conversation,
                message,
                view,
                history=history,
                joined=view.account_id in joined,
            )
            if view.address.startswith(GUEST_PREFIX):
                tend_later(ledger, conversation, message, view.address)


def _join(
    ledger: Ledger, conversation: Conversation, message: Message, address: str, person: Person
) -> None:
    now, face = ledger.tx.now, conversation.face
    views = ledger.views[conversation.id]
    view = views.setdefault(person.id, View(conversation.id, person.id, address, face.home, now))
    is_own = person.id == message.author_id
    is_blocked = any(has_blocked(ledger, view, one) for one in _inviters(conversation, message))
    view.address, view.active_at = address, now
    view.visible_through = view.last_seen = None
    view.move_to(face.unwanted if is_blocked else face.home)
    if not is_own:
        view.unread, view.last_incoming = True, message.arrival
    if message.arrival > 1:
        ledger.new_readers.add(conversation.id)
    ledger.tell(person.id, conversation, f"{face.noun}.created", notify=not (is_own or is_blocked))


def _inviters(conversation: Conversation, message: Message) -> list[str]:
    """A sponsor's `mailer-daemon` moves an address for one of the sponsor's own people (8.2)."""
    if not (message.change.moved and is_daemon(message.sender)):
        return [message.sender]
    return [one for one in conversation.roster.entries if domain_of(one) == message.key.domain]


def _show(
    ledger: Ledger,
    conversation: Conversation,
    message: Message,
    view: View,
    *,
    history: bool,
    joined: bool,
) -> None:
    is_own = view.account_id == message.author_id
    is_news = not message.notice and not has_blocked(ledger, view, message.sender)
    is_silenced = view.muted or view.folder == conversation.face.unwanted
    surfaces = is_news and not history and not is_silenced
    view.take_in(conversation.summary)
    view.wrote |= is_own and not message.notice
    if is_news and not is_own:
        view.unread, view.last_incoming = True, message.arrival
    if is_news and not history:
        view.active_at = ledger.tx.now
    if surfaces:
        view.move_to(conversation.face.home)
    if conversation.roster.state_of(view.address) != "member":
        view.freeze(conversation)
    ledger.tell(
        view.account_id,
        conversation,
        f"{conversation.face.message_noun}.created",
        message_id=message.public_id,
        arrival=message.arrival,
        history=history,
        notice=message.notice,
        notify=surfaces and not (is_own or joined),
    )


def has_blocked(ledger: Ledger, view: View, sender: str) -> bool:
    blockers = ledger.blockers
    return sender != view.address and (
        view.account_id in blockers[sender] or view.account_id in blockers[domain_of(sender)]
    )
