"""An Origin without `resolve` names External addresses in `recipients`."""

from tests.support.machine import eventually
from tests.support.peer import verdict
from tests.support.registrars import DAVE, delivery, kept


def refused(answer):
    return {one["address"]: one["error"] for one in answer.json().get("refused_recipients", [])}


def test_each_message_reaches_the_one_mailbox_and_the_reply_goes_back(network, r, peer, dave):
    first = peer.envelope(DAVE, body="One")
    thread = first["thread"]["federation_id"]
    for envelope in (first, first, peer.envelope(DAVE, body="Two", thread_id=thread)):
        answer = peer.post(r, envelope)
        assert (verdict(answer), refused(answer)) == ((202, None), {})

    opened = dave.set_password(r)
    assert opened.bodies(thread) == ["One", "Two"]
    assert opened.thread(thread)["members"][0]["known_as"] == DAVE
    opened.reply(thread, "Three")
    network.drain()
    assert peer.received[-1]["thread"]["members"] == [opened.address, "pat@peer.test"]
    assert peer.bodies()[-1] == "Three" and len(dave.links("invitation")) == 1


def test_a_message_that_is_held_already_reaches_the_mailbox_too(r, peer, dave):
    rita = r.person("rita")
    both = peer.envelope(rita, DAVE)
    peer.post(r, both | {"recipients": [rita.address]})
    peer.post(r, both | {"recipients": [DAVE], "envelope_id": peer.envelope(DAVE)["envelope_id"]})
    assert dave.set_password(r).bodies(both["thread"]["federation_id"]) == ["Hello"]


def test_those_who_live_elsewhere_are_refused_and_nothing_is_relayed(
    network, r, alice, b, peer, dave
):
    account = dave.open_account(b)
    alice.write(DAVE)
    dave.move_to(r, account)
    network.drain()

    answer = peer.post(r, peer.envelope(DAVE, alice))
    assert refused(answer) == {DAVE: "moved", alice.address: "unknown_recipient"}
    network.drain()
    assert len(account.threads()) == len(alice.threads()) == len(kept(r)) == 1


def test_the_quota_for_new_mailboxes_holds_here_too(r, peer):
    r.restart(resolve_rate_per_day=1)
    assert verdict(peer.post(r, peer.envelope(DAVE))) == (202, None)
    assert verdict(peer.post(r, peer.envelope("dana@gmail.test"))) == (429, "rate_limited")
    assert len(kept(r)) == 1


def test_a_third_domain_does_not_wait_for_a_sponsor_that_sends_no_notices(
    network, r, a, alice, peer, dave
):
    first = peer.envelope(alice, DAVE, body="One")
    thread = first["thread"]["federation_id"]
    peer.post(r, first | {"recipients": [DAVE]})
    peer.post(a, first | {"recipients": [alice.address]})
    alice.reply(thread, "Two")
    eventually(lambda: "invited" in [state for _, state, _ in delivery(alice, thread)])
    alice.reply(thread, "Three")
    opened = dave.set_password(r)
    opened.reply(thread, "Four")
    network.drain()

    assert alice.bodies(thread) == opened.bodies(thread) == ["One", "Two", "Three", "Four"]
    assert alice.members(thread) == opened.members(thread)
    assert (len(kept(r)), len(dave.emails), len(alice.threads())) == (1, 1, 1)


def test_without_a_registrar_that_third_domain_bounces_at_once(network, r, peer):
    carol = network.add("c.test").person("carol")
    first = peer.envelope(carol, DAVE)
    thread = first["thread"]["federation_id"]
    peer.post(carol.domain, first | {"recipients": [carol.address]})
    carol.reply(thread)
    eventually(lambda: (DAVE, "failed", "not_federated") in delivery(carol, thread))
    assert carol.threads()[0]["subject"] == "Delivery failed: Hi"
    assert DAVE in carol.members(thread)
