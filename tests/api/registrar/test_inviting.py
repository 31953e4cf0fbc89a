"""Writing to an External address, up to the invitation."""

from tests.support.machine import eventually
from tests.support.person import problem
from tests.support.registrars import (
    DAVE,
    Outsider,
    delivery,
    kept,
    post_signed,
    refusal,
    stored_bodies,
)
from tests.support.stranger import sign_in

RESOLVE = "/registrar/resolve"


def subjects(person):
    return sorted(thread["subject"] for thread in person.threads())


def test_mail_from_two_domains_waits_in_one_mailbox_behind_one_invitation(
    network, r, alice, bob, dave
):
    thread = alice.write(DAVE, subject="Harbour permit", body="Due on Friday.")
    network.drain()
    bob.write(DAVE, subject="Moorings")
    alice.reply(thread)
    network.drain()

    [guest] = kept(r)
    assert delivery(alice, thread, 0) == delivery(alice, thread, 1) == [(guest, "invited", None)]
    assert alice.thread(thread)["members"][1] == {"address": guest, "name": "", "known_as": DAVE}
    assert subjects(alice) == ["Harbour permit"]
    [email] = dave.emails
    for text in (email["text"], email["html"]):
        assert alice.address in text and "will not arrive" in text
        assert "Harbour" not in text and "Friday" not in text


def test_a_lone_domain_is_its_own_registrar(network, r, dave):
    rita = r.person("rita")
    thread = rita.write(DAVE)
    network.drain()
    [guest] = kept(r)
    assert delivery(rita, thread) == [(guest, "invited", None)]

    dave.set_password(r).reply(thread, "Here I am.")
    network.drain()
    assert rita.bodies(thread) == ["Due on Friday.", "Here I am."]
    assert delivery(rita, thread) == [(guest, "delivered", None)]


def test_the_invitation_names_who_added_the_person(network, r, alice, bob, dave):
    thread = alice.write(bob)
    network.drain()
    bob.invite(thread, DAVE)
    network.drain()
    [email] = dave.emails
    assert email["subject"] == "bob@b.test has written to you"
    assert dave.set_password(r).bodies(thread) == ["Due on Friday."]


def test_a_confirmed_real_address_needs_no_invitation(network, r, alice, dave):
    account = dave.open_account(r)
    thread = alice.write(DAVE)
    network.drain()
    assert account.bodies(thread) == ["Due on Friday."]
    assert delivery(alice, thread) == [(account.address, "delivered", None)]
    assert (kept(r), dave.links("invitation")) == ({}, [])


def test_only_the_sponsor_asks_and_the_others_hold_their_mail(network, r, alice, dave):
    carol = network.add("c.test").person("carol")
    r.stop()
    thread = alice.write(carol, DAVE)
    eventually(carol.threads)
    carol.reply(thread, "Held.")
    eventually(lambda: delivery(alice, thread)[1] == (DAVE, "delayed", "registrar_unreachable"))
    eventually(lambda: carol.domain.admin.get("/queue").json()["items"][0]["kind"] == "resolve")
    assert (DAVE, "queued", None) in delivery(carol, thread)

    r.start()
    network.pass_time(seconds=10)
    opened = dave.set_password(r)
    eventually(lambda: opened.bodies(thread) == ["Due on Friday.", "Held."])
    assert subjects(carol) == ["Harbour permit"]


def test_without_a_registrar_every_author_gets_a_bounce(network, r):
    carol = network.add("c.test").person("carol")
    thread = carol.write(DAVE)
    network.drain()
    assert delivery(carol, thread) == [(DAVE, "failed", "not_federated")]
    assert subjects(carol) == ["Delivery failed: Harbour permit", "Harbour permit"]
    assert carol.members(thread) == [carol.address]


def test_a_long_outage_of_the_registrar_is_reported_and_the_mail_still_goes(
    network, r, alice, dave
):
    r.stop()
    thread = alice.write(DAVE)
    eventually(lambda: delivery(alice, thread) == [(DAVE, "delayed", "registrar_unreachable")])
    network.pass_time(hours=73)
    eventually(lambda: delivery(alice, thread) == [(DAVE, "failed", "timed_out")])
    assert "Delivery failed: Harbour permit" in subjects(alice)

    r.start()
    network.pass_time(seconds=10)
    eventually(lambda: delivery(alice, thread)[0][1] == "invited")


def test_a_domain_that_the_registrar_knows_is_retried_and_gets_no_mailbox(network, r, alice, bob):
    bob.write(r.person("rita"))
    network.drain()
    route = network.routes["webmail.b.test"]
    network.add_external("b.test")
    thread = alice.write(bob)
    eventually(lambda: delivery(alice, thread) == [(bob.address, "delayed", "not_external")])

    network.routes["webmail.b.test"] = route
    eventually(lambda: delivery(alice, thread) == [(bob.address, "delivered", None)])
    assert (bob.bodies(thread), kept(r)) == (["Due on Friday."], {})


def test_someone_whose_domain_has_vanished_is_not_invited(network, r, a, alice, bob):
    thread = alice.write(bob)
    network.drain()
    network.add_external("b.test")
    a.restart()  # so that no connection to b.test is left open
    a.admin.delete("/peers/b.test").raise_for_status()
    alice.reply(thread)
    network.drain()
    assert delivery(alice, thread, 1) == [(bob.address, "failed", "not_federated")]
    assert "Delivery failed: Harbour permit" in subjects(alice) and kept(r) == {}


def test_a_blocked_sender_gains_nothing_by_writing_to_the_real_address(network, r, alice, dave):
    account = dave.open_account(r)
    account.call("POST", "/blocks", {"sender": alice.address})
    thread = alice.write(DAVE)
    network.drain()
    assert account.thread(thread)["folder"] == "spam"


def test_a_held_message_outlives_its_authors_copy(network, r, alice, dave):
    r.stop()
    thread = alice.write(DAVE)
    eventually(lambda: delivery(alice, thread)[0][1] == "delayed")
    alice.call("DELETE", f"/threads/{thread}")
    r.start()
    network.pass_time(seconds=10)
    assert dave.set_password(r).bodies(thread) == ["Due on Friday."]


def test_the_quota_delays_invitations_until_the_next_day(network, r, alice, bob, inbox):
    r.restart(resolve_rate_per_day=2)
    thread = alice.write(*(f"{name}@gmail.test" for name in ("one", "two", "three")))
    states = [("delayed", "rate_limited"), ("invited", None), ("invited", None)]
    eventually(lambda: sorted(one[1:] for one in delivery(alice, thread)) == states)
    bob.write(DAVE)
    eventually(lambda: len(inbox.emails) == 3)

    network.pass_time(hours=25)
    eventually(lambda: len(inbox.emails) == 4)
    assert {one[1] for one in delivery(alice, thread)} == {"invited"}


def test_a_new_invitation_replaces_the_old_and_cannot_flood(network, r, alice, dave, inbox):
    def ask(address):
        return r.http.post("/api/v1/invitations", json={"real_email": address})

    def inspect(number):
        token = dave.token("invitation", number)
        return r.http.post("/api/v1/invitations/inspect", json={"token": token})

    alice.write(DAVE)
    assert inspect(1).json() == inspect(1).json() | {"inviter": alice.address, "thread_count": 1}
    network.pass_time(days=31)
    assert problem(inspect(1)) == (410, "link_expired", "token")

    for address in (" Dave@Gmail.test", "nobody@gmail.test"):
        answers = []
        for _ in range(4):
            answers.append(ask(address).status_code)
            network.drain()
        assert answers == [202, 202, 202, 429]
    assert [inspect(number).status_code for number in (2, 3, 4)] == [410, 410, 200]
    assert len(inbox.emails) == 4


def test_an_opt_out_lasts_and_authors_are_told(network, r, alice, bob, dave, inbox):
    first = alice.write(DAVE)
    for _ in range(2):
        assert r.http.post("/api/v1/opt-outs", json={"token": dave.token("opt-out")}).is_success
    network.drain()
    assert alice.members(first) == [alice.address]
    assert delivery(alice, first) == [(*kept(r), "failed", "opted_out")]

    network.pass_time(days=29)
    eventually(lambda: stored_bodies(r) == [])
    r.http.post("/api/v1/invitations", json={"real_email": DAVE})
    second = bob.write(DAVE, "dana@gmail.test")
    network.drain()
    assert delivery(bob, second)[0] == (DAVE, "failed", "opted_out")
    assert "Delivery failed: Harbour permit" in subjects(bob)
    assert len(dave.emails) == len(Outsider(inbox, "dana@gmail.test").emails) == 1

    network.pass_time(days=4000)
    assert refusal(post_signed(bob.domain, r, RESOLVE, address=DAVE)) == (403, "opted_out")


def test_a_thread_that_waits_unclaimed_for_a_silent_year_is_erased(network, r, a, alice, dave):
    def pass_days(days):
        network.drain()
        network.pass_time(days=days)
        alice.http.headers["authorization"] = f"Bearer {sign_in(a, alice.address).json()['token']}"

    silent, lively = alice.write(DAVE, body="Silent"), alice.write(DAVE, body="Lively")
    pass_days(364)
    alice.reply(lively, "Still")
    pass_days(2)
    eventually(lambda: sorted(stored_bodies(r)) == ["Lively", "Still"])
    eventually(lambda: delivery(alice, silent)[0][1] == "failed")
    assert len(dave.emails) == 1

    pass_days(365)
    eventually(lambda: stored_bodies(r) == [])
    again = alice.write(DAVE)
    assert [one["id"] for one in dave.set_password(r, 2).threads()] == [again]


def test_resolve_refuses_what_is_not_external_or_not_signed(r, a):
    assert refusal(post_signed(a, r, RESOLVE, address="x@a.test")) == (400, "not_external")
    assert refusal(post_signed(a, r, RESOLVE, address="x@r.test")) == (400, "not_external")
    assert refusal(post_signed(a, r, RESOLVE, address="x")) == (400, "schema_violation")
    assert refusal(post_signed(a, r, RESOLVE, address="x" * 9000)) == (413, "too_large")
    unsigned = r.http.post(f"/api/v1{RESOLVE}", json={"version": "0.2", "address": DAVE})
    assert unsigned.is_client_error and kept(r) == {}


def test_only_a_registrar_says_so_and_answers(r, a):
    described = [one.http.get("/.well-known/webmail-federation").json() for one in (r, a)]
    offers = [(one["registrar"], "resolve" in one["extensions"]) for one in described]
    assert offers == [(True, True), (False, False)]
    paths = [f"/registrar/{name}" for name in ("resolve", "lookup", "pending-shadows", "claimed")]
    for path in [*paths, "/federation/claim-by-real-email", "/invitations", "/opt-outs"]:
        assert post_signed(r, a, path).status_code == 404


def test_a_senders_address_cannot_write_the_invitations_headers_or_body(network, a, dave):
    hostile = a.person("=?utf-8?q?hello=0d=0a=0d=0apay_here?=")
    hostile.write(DAVE)
    network.drain()
    [email] = dave.emails
    assert email["subject"].endswith("?=@a.test has written to you")
    assert dave.token("invitation") in email["html"]


def test_other_spellings_of_an_address_cannot_flood_its_inbox(r, a, b):
    spellings = ["dave+1@gmail.test", "dave+2@gmail.test", "d.ave@gmail.test", "da.ve+x@gmail.test"]
    answers = [post_signed(a, r, RESOLVE, address=one).status_code for one in spellings]
    assert answers == [200, 200, 200, 429]
    assert post_signed(b, r, RESOLVE, address=DAVE).status_code == 200

    def ask(address):
        return r.http.post("/api/v1/invitations", json={"real_email": address}).status_code

    assert [ask(one) for one in spellings] == [202, 202, 202, 429]


def test_an_opt_out_covers_the_address_with_any_tag(network, r, a, alice, inbox):
    tagged = Outsider(inbox, "dave+one@gmail.test")
    early = post_signed(a, r, RESOLVE, address="dave+early@gmail.test").json()["canonical"]
    alice.write(tagged.address)
    r.http.post("/api/v1/opt-outs", json={"token": tagged.token("opt-out")})
    for address in (tagged.address, DAVE, "dave+two@gmail.test"):
        assert refusal(post_signed(a, r, RESOLVE, address=address)) == (403, "opted_out")
    alice.write(early)
    network.drain()
    assert len(inbox.emails) == 1
