"""Both kinds of claim, and what follows from them."""

import email
import email.policy
import mailbox
import uuid

import pytest

from tests.support.domain import PASSWORD
from tests.support.machine import eventually
from tests.support.person import problem
from tests.support.registrars import DAVE, delivery, kept, post_signed, refusal, stored_bodies
from threadpost.protocol.registrar import hash_of
from threadpost.registrar.release import release_bindings

CLAIM = "/federation/claim-by-real-email"


@pytest.fixture
def account(b):
    """Dave's own, on a Domain that is not the Registrar."""
    return b.person("dave", real_email=DAVE)


def look_up(registrar, address=DAVE):
    asked = {"version": "0.2", "hash": hash_of(address)}
    return registrar.http.post("/api/v1/registrar/lookup", json=asked)


def test_a_password_opens_the_mailbox_and_every_author_learns_of_it(network, r, alice, bob, dave):
    thread = alice.write(bob, DAVE, attachments=[alice.upload("form.txt", b"Name:")["id"]])
    network.drain()
    bob.reply(thread)
    network.drain()
    [guest] = kept(r)
    assert (guest, "invited", None) in delivery(bob, thread)

    opened = dave.set_password(r)
    network.drain()
    assert opened.address == guest and opened.bodies(thread) == ["Due on Friday.", "Noted."]
    assert opened.messages(thread)[0]["attachments"][0]["name"] == "form.txt"
    for author in (alice, bob):
        assert (guest, "delivered", None) in delivery(author, thread)
        assert author.messages(thread)[-1]["body"] == f"{guest} joined."
    again = {"token": dave.token("invitation"), "password": PASSWORD}
    assert problem(r.http.post("/api/v1/claims/password", json=again))[:2] == (410, "link_used")

    later = bob.write(DAVE)
    network.drain()
    assert delivery(bob, later) == [(guest, "delivered", None)]
    assert len(dave.links("invitation")) == 1


def test_a_claim_moves_every_thread_and_later_mail_goes_straight_there(
    network, r, alice, account, dave
):
    rita = r.person("rita")
    threads = [alice.write(DAVE, body="From A."), rita.write(DAVE, body="From R.")]
    network.drain()
    dave.move_to(r, account)
    network.drain()
    [guest] = kept(r)
    threads += [alice.write(DAVE, body="Later."), alice.write(guest, body="To the old address.")]
    network.drain()

    bodies = [account.bodies(thread) for thread in threads]
    assert bodies == [["From A."], ["From R."], ["Later."], ["To the old address."]]
    for author, thread in zip([alice, rita, alice, alice], threads, strict=True):
        assert delivery(author, thread) == [(account.address, "delivered", None)]
        assert account.members(thread) == author.members(thread)
    assert account.thread(threads[0])["members"][1]["known_as"] == DAVE
    assert not r.admin.get("/envelopes", params={"address": alice.address}).json()["items"]


@pytest.mark.parametrize("kind", ["password", "account"])
def test_a_mailbox_is_claimed_before_the_thread_that_resolved_it_arrives(
    network, r, a, alice, bob, account, dave, kind
):
    bob.write(DAVE, subject="First")
    network.drain()
    r.restart(peer_rate_per_day=1)
    alice.write(r.person("rita"), subject="Uses up the day's envelopes")
    network.drain()
    thread = alice.write(DAVE)
    [guest] = kept(r)
    eventually(lambda: delivery(alice, thread) == [(guest, "delayed", "rate_limited")])

    owner = dave.set_password(r) if kind == "password" else dave.move_to(r, account) or account
    assert thread not in [one["id"] for one in owner.threads()]
    r.restart(peer_rate_per_day=0)
    a.admin.post("/queue/retry", json={})
    network.drain()
    assert owner.bodies(thread) == ["Due on Friday."]
    assert owner.members(thread) == alice.members(thread) == [alice.address, owner.address]
    assert delivery(alice, thread) == [(owner.address, "delivered", None)]


def test_an_account_on_the_registrar_takes_over_what_waited(network, r, alice, dave):
    thread = alice.write(DAVE)
    network.drain()
    own = dave.open_account(r)
    network.drain()
    assert own.bodies(thread) == ["Due on Friday."]
    assert delivery(alice, thread) == [(own.address, "delivered", None)]


def test_a_claim_needs_the_second_link_the_named_account_and_its_real_address(
    r, a, b, alice, account, dave
):
    def claim(sender=b, **changes):
        fields = {"claim_id": str(uuid.uuid4()), "token": token, "real_email": DAVE}
        return post_signed(sender, r, CLAIM, **fields | {"canonical": account.address} | changes)

    alice.write(DAVE)
    token = dave.name_account(r, account)
    assert dave.link("claim") == f"https://webmail.b.test/#/claim/r.test/{token}"
    assert refusal(claim(a)) == (401, "bad_sender")
    wrong_id = str(uuid.uuid4())
    for wrong in (
        {"token": dave.token("invitation")},
        {"token": dave.token("opt-out")},
        {"token": token[:-1], "claim_id": wrong_id},
        {"real_email": "dana@gmail.test"},
        {"canonical": "bob@b.test"},
        {"claim_id": wrong_id},
    ):
        assert refusal(claim(**wrong)) == (400, "invalid_token")

    claim_id = str(uuid.uuid4())
    for _ in range(2):
        assert claim(claim_id=claim_id).json() == {"claim_id": claim_id, "status": "accepted"}
    assert refusal(claim()) == (400, "invalid_token")


def test_the_claimant_is_told_what_went_wrong(network, r, b, alice, bob, account, dave):
    def claim(person):
        return problem(person.http.post("/claims", json={"registrar": r.name, "token": token}))[:2]

    alice.write(DAVE)
    mistyped = {"token": dave.token("invitation"), "address": "dave@gmail.test"}
    answer = r.http.post("/api/v1/claims/account", json=mistyped)
    assert problem(answer) == (422, "not_federated", "address")
    token = dave.name_account(r, account)
    assert claim(bob) == (409, "real_email_unconfirmed")
    assert claim(b.person("dana", real_email="dana@gmail.test")) == (422, "invalid_token")
    r.stop()
    assert claim(account) == (503, "registrar_unreachable")
    r.start()
    network.pass_time(minutes=61)
    assert claim(account) == (422, "invalid_token")
    assert list(kept(r).values()) == ["waiting"]


def test_the_waiting_mail_can_be_downloaded_for_90_days_and_is_then_erased(
    network, r, a, account, dave, tmp_path
):
    def download(page="waiting-mail"):
        return r.http.post("/api/v1/claims/download", json={"token": dave.token(page)})

    author = a.person("zoë", name="Zoë\n=?utf-8?q?=0ABcc:_x?=")
    upload = author.upload("報告.pdf", b"\x00\xff")["id"]
    body = "Ahoy.\nFrom here on, 鈴虫.\n"
    thread = author.write(DAVE, subject="Two\nlines", body=body, attachments=[upload])
    author.reply(thread, body_html="<b>Noted.</b>")
    network.drain()
    assert problem(download("invitation"))[:2] == (404, "link_unknown")
    dave.move_to(r, account)
    network.drain()
    author.reply(thread, "After the move.")
    network.drain()

    network.pass_time(days=89)
    (tmp_path / "mbox").write_bytes(download().content)
    box = mailbox.mbox(tmp_path / "mbox")
    first, second = (
        email.message_from_bytes(box.get_bytes(key), policy=email.policy.default)
        for key in box.iterkeys()
    )
    assert (first["Subject"], first["Bcc"]) == ("Two lines", None)
    assert first.get_body().get_content() == body
    [file] = first.iter_attachments()
    assert (file.get_filename(), file.get_content()) == ("報告.pdf", b"\x00\xff")
    assert second.get_body("html").get_content().strip() == "<b>Noted.</b>"
    assert len(stored_bodies(r)) == 2

    network.pass_time(days=2)
    assert problem(download())[:2] == (410, "link_expired")
    eventually(lambda: stored_bodies(r) == [])


def test_a_binding_lasts_90_days_from_its_last_use(network, r, a, alice, account, dave):
    alice.write(DAVE)
    dave.token("invitation")
    assert refusal(look_up(r)) == (404, "not_found")
    dave.move_to(r, account)
    network.drain()
    [guest] = kept(r)
    found = look_up(r).json()
    assert (found["canonical"], found["forward_canonical"]) == (guest, account.address)

    network.pass_time(days=89)
    resolved = post_signed(a, r, "/registrar/resolve", address=DAVE)
    assert resolved.json() == {"canonical": account.address}
    network.pass_time(days=89)
    assert look_up(r).status_code == 200
    network.pass_time(days=2)
    assert look_up(r).status_code == 404


@pytest.mark.parametrize("cause", ["deleted", "real address removed"])
def test_a_binding_ends_with_its_account(network, r, a, b, alice, account, dave, cause):
    def resolved():
        return post_signed(a, r, "/registrar/resolve", address=DAVE).json()

    def release(address):
        return post_signed(a, r, "/registrar/release", hash=hash_of(DAVE), canonical=address)

    alice.write(DAVE)
    dave.move_to(r, account)
    assert refusal(release(account.address)) == (401, "bad_sender")
    assert release(alice.address).status_code == 202
    with b.db.transaction() as tx:
        release_bindings(tx)
    network.drain()
    assert resolved() == {"canonical": account.address}

    if cause == "deleted":
        b.admin.delete(f"/accounts/{account.address}").raise_for_status()
    else:
        account.call("POST", "/me/real-email/remove", {"password": PASSWORD})
    network.pass_time(hours=1)
    eventually(lambda: resolved().get("waiting"))
    alice.write(DAVE)
    assert dave.token("invitation", 2)


def test_lookups_are_rate_limited(network, r):
    rita = r.person("rita", real_email="rita@gmail.test")
    assert look_up(r, "rita@gmail.test").json()["canonical"] == rita.address
    assert {look_up(r).status_code for _ in range(59)} == {404}
    assert refusal(look_up(r, "rita@gmail.test")) == (429, "rate_limited")
