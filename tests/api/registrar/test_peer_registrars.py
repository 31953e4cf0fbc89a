"""Two Registrars that list each other."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.machine import eventually
from tests.support.registrars import DAVE, delivery, kept, post_signed, refusal
from threadpost.protocol.registrar import hash_of
from threadpost.registrar.mailboxes import new_mailbox

PENDING = "/registrar/pending-shadows"


@pytest.fixture
def r(network, inbox):
    registrar = network.add(
        "r.test", registrar=True, registrar_peers=["s.test"], mail_url=inbox.url
    )
    network.add_external("gmail.test")
    return registrar


@pytest.fixture
def s(network, r, inbox):
    return network.add("s.test", registrar=True, registrar_peers=[r.name], mail_url=inbox.url)


@pytest.fixture
def b(network, r, s):
    return network.add("b.test", default_registrar=s.name, fallback_registrars=[r.name])


def waiting(*registrars):
    return [
        (one, at) for one in registrars for at, state in kept(one).items() if state == "waiting"
    ]


def resolve(sender, registrar, address=DAVE):
    return post_signed(sender, registrar, "/registrar/resolve", address=address).json()


def test_two_domains_that_write_at_once_through_two_registrars_fill_one_mailbox(
    network, r, s, alice, bob, dave
):
    with ThreadPoolExecutor() as pool:
        threads = list(pool.map(lambda author: author.write(DAVE), [alice, bob]))
    network.drain()
    [(home, guest)] = waiting(r, s)
    assert len(dave.emails) == 1
    opened = dave.set_password(home)
    assert opened.address == guest
    assert sorted(one["id"] for one in opened.threads()) == sorted(threads)


def test_registrars_that_are_asked_at_the_same_moment_agree(network, r, s, a, b):
    addresses = [f"person{number}@gmail.test" for number in range(8)]
    with ThreadPoolExecutor() as pool:
        for address in addresses:
            list(pool.map(resolve, [a, b], [r, s], [address] * 2))
    network.drain()
    assert len(waiting(r, s)) == len(addresses)
    assert all(resolve(a, r, address) == resolve(b, s, address) for address in addresses)


def test_a_peer_that_never_looked_is_told_to_give_way(network, r, s, a):
    network.pass_time(hours=1)
    with s.db.transaction() as tx:
        tx.now += 60_000  # its clock is ahead, so its mailbox ranks as the younger
        theirs = new_mailbox(tx, DAVE)
    s.stop()
    ours = resolve(a, r)["canonical"]
    s.start()
    eventually(lambda: kept(s) == {theirs.address: "merged"})
    assert waiting(r, s) == [(r, ours)]


def test_the_fallback_takes_over_and_its_mailbox_is_merged_afterwards(
    network, r, s, b, alice, bob, dave
):
    first = bob.write(DAVE, subject="Before")
    network.drain()
    [guest] = kept(s)
    s.stop()
    second = bob.write(DAVE, subject="During")
    eventually(lambda: delivery(bob, second) == [(DAVE, "delayed", "registrar_unreachable")])
    assert kept(r) == {}
    network.pass_time(seconds=30)
    eventually(lambda: delivery(bob, second)[0][1] == "invited")
    dave.token("invitation", 2)

    s.start()
    network.pass_time(minutes=10)
    eventually(lambda: delivery(bob, second) == [(guest, "invited", None)])
    assert waiting(r, s) == [(s, guest)]
    assert sorted(one["id"] for one in dave.set_password(s).threads()) == sorted([first, second])


def test_a_claim_at_one_registrar_moves_what_waits_at_the_other(network, r, s, alice, b, dave):
    with s.db.transaction() as tx:  # as if they had been cut off, and s has yet to look
        stray = new_mailbox(tx, DAVE)
    thread = b.person("bob").write(stray.address)
    dave.token("invitation")
    own = dave.open_account(r)
    eventually(lambda: [one["message_count"] for one in own.threads()] == [1])
    assert own.bodies(thread) == ["Due on Friday."]
    assert kept(s) == {stray.address: "moved"}


def test_a_removed_peer_is_forgotten(network, r, s, a, dave):
    account = dave.open_account(s)
    network.drain()
    s.stop()
    assert resolve(a, r) == {"canonical": account.address}

    s.start()
    r.restart(registrar_peers=[])
    assert resolve(a, r) == {"canonical": waiting(r)[0][1], "waiting": True}
    news = {"hash": hash_of(DAVE), "canonical": account.address}
    assert refusal(post_signed(s, r, "/registrar/claimed", **news)) == (401, "not_registrar")


def test_only_a_peer_hears_of_waiting_mail_and_never_its_subjects(network, r, s, a, alice):
    assert refusal(post_signed(s, r, PENDING, hash=hash_of(DAVE))) == (404, "not_found")
    thread = alice.write(DAVE)
    network.drain()
    sent_at = alice.messages(thread)[0]["sent_at"]
    [record] = post_signed(s, r, PENDING, hash=hash_of(DAVE).upper()).json()
    assert record == {
        "record_id": record["record_id"],
        "message_count": 1,
        "oldest_sent_at": sent_at,
        "newest_sent_at": sent_at,
        "summary": [],
        "canonical": waiting(r)[0][1],
    }
    assert refusal(post_signed(a, r, PENDING, hash=hash_of(DAVE))) == (401, "not_registrar")


def test_an_opt_out_holds_at_the_peer_too(network, r, s, alice, bob, dave):
    alice.write(DAVE)
    r.http.post("/api/v1/opt-outs", json={"token": dave.token("opt-out")})
    thread = bob.write(DAVE)
    network.drain()
    assert delivery(bob, thread) == [(DAVE, "failed", "opted_out")]
    assert len(dave.emails) == 1
