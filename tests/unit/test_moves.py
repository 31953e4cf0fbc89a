"""A person is moved twice, and every Domain must end with the same picture of it (8.2, 8.5)."""

from itertools import permutations

from threadpost.protocol.order import Key
from threadpost.protocol.registrar import Canonical, move_of
from threadpost.protocol.roster import Change, Roster

REAL, GUEST, OWN = "dave@gmail.test", "guest-1@r.test", "dave@b.test"

WRITTEN_TO = "alice@a.test", Change(added=("alice@a.test", REAL))
RESOLVED = "mailer-daemon@a.test", move_of({REAL: Canonical(canonical=GUEST, waiting=True)})
OPENED = GUEST, Change(added=(GUEST,))
MOVED = GUEST, Change(added=(OWN,), left=(GUEST,), moved=((GUEST, OWN),))


def rosters(*events):
    """One for each order in which the events can arrive."""
    for order in permutations(enumerate(events)):
        roster = Roster()
        for second, (sender, change) in order:
            roster.apply(sender, Key(second, "id", sender.partition("@")[2]), change)
        yield roster


def test_a_mailbox_waits_until_it_has_added_itself():
    assert all(one.entries[GUEST].is_waiting for one in rosters(WRITTEN_TO, RESOLVED))
    assert not any(one.entries[GUEST].is_waiting for one in rosters(WRITTEN_TO, RESOLVED, OPENED))


def test_the_first_address_leads_to_the_last_and_labels_it():
    for roster in rosters(WRITTEN_TO, RESOLVED, MOVED):
        assert (roster.follow(REAL), roster.entries[OWN].known_as) == (OWN, REAL)


def test_moves_in_a_circle_come_to_an_end():
    back = OWN, Change(added=(GUEST,), left=(OWN,), moved=((OWN, GUEST),))
    for roster in rosters(MOVED, back, (GUEST, Change(left=(GUEST,)))):
        assert roster.follow(GUEST) == GUEST


def test_only_an_address_that_is_moved_to_can_be_called_waiting():
    [roster] = rosters(("alice@a.test", Change(added=(OWN,), waiting=(OWN,))))
    assert not roster.entries[OWN].is_waiting
