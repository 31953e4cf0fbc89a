"""Adding people to a thread. They will see all of it."""

from collections.abc import Collection, Sequence

from threadpost.accounts.people import Person
from threadpost.core.transaction import Transaction
from threadpost.protocol.roster import Change
from threadpost.threads.compose import check_invitees
from threadpost.threads.gate import MAILBOX_KINDS, Seat, check_may_write, take_seat
from threadpost.threads.ledger import open_ledger
from threadpost.threads.write import count_sends, write


def invite(
    tx: Transaction,
    inviter: Person,
    thread_id: str,
    addresses: Sequence[str],
    kinds: Collection[str] = MAILBOX_KINDS,
) -> Seat:
    count_sends(tx, [inviter])
    with open_ledger(tx) as ledger:
        seat = take_seat(ledger, inviter, thread_id, kinds)
        check_may_write(seat)
        roster = seat.conversation.roster
        ledger.expect([seat.view.address], addresses)
        check_invitees(ledger, roster.members(), addresses, "addresses")
        if new := [one for one in dict.fromkeys(addresses) if roster.state_of(one) != "member"]:
            write(ledger, seat.conversation, inviter, None, Change(added=tuple(new)))
        return seat
