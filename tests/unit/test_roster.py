from hypothesis import given
from hypothesis import strategies as st

from threadpost.core.addresses import domain_of
from threadpost.protocol.order import Key, stamp
from threadpost.protocol.roster import Change, Roster

ADDRESSES = [f"{letter}{number}@{letter}.test" for letter in "abc" for number in (1, 2)]

addresses = st.sampled_from(ADDRESSES)
some = st.lists(addresses, max_size=2).map(tuple)
ids = st.uuids().map(str)
messages = st.tuples(addresses, st.integers(0, 3), ids, st.builds(Change, some, some, some))


def states_after(sent):
    roster = Roster()
    for sender, second, federation_id, change in sent:
        roster.apply(sender, Key(second, federation_id, domain_of(sender)), change)
    return [roster.state_of(address) for address in ADDRESSES]


@given(st.lists(messages, max_size=8), st.randoms())
def test_rosters_agree_in_any_order_of_arrival_and_with_repeats(sent, random):
    assert states_after(random.sample(sent * 2, 2 * len(sent))) == states_after(sent)


def test_a_refusal_waits_until_its_domain_is_known_as_a_sponsor():
    roster, first, second = Roster(), Key(1, "1", "a.test"), Key(2, "2", "a.test")
    roster.fill_in(["b9@b.test"], {})
    roster.apply("mailer-daemon@a.test", second, Change(refused=("b9@b.test",)))
    assert roster.state_of("b9@b.test") == "member"
    roster.apply("a1@a.test", first, Change(added=("b9@b.test",)))
    assert roster.state_of("b9@b.test") == "refused"


@given(st.integers(0, 5000), st.integers(0, 5), ids, st.sampled_from(["a.test", "z.test"]))
def test_a_new_key_follows_the_greatest_whatever_the_clock_says(now, second, its_id, domain):
    greatest = Key(second, its_id, domain)
    sent_at, key = stamp(now, greatest, "m.test")

    assert key > greatest
    assert now <= sent_at == key.moment <= max(now, (second + 1) * 1000)
