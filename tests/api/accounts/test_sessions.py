from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.domain import PASSWORD
from tests.support.person import problem
from tests.support.stranger import NEW_PASSWORD, api_token, dump, holding, sign_in, works
from threadpost.accounts import sign_in as signing_in
from threadpost.accounts.client import Client


def test_signing_in_takes_the_address_as_typed_and_stores_no_token(a, alice):
    token = sign_in(a, " Alice <ALICE@A.test> ").json()["token"]
    assert holding(a, token).get("/me").json()["address"] == alice.address
    assert token not in dump(a)
    assert PASSWORD not in dump(a)


def test_a_wrong_password_and_an_unknown_address_get_one_answer(a, alice):
    wrong, unknown = sign_in(a, alice.address, "not the one"), sign_in(a, "nobody@a.test")
    assert problem(wrong) == (401, "invalid_credentials", None)
    assert wrong.content == unknown.content


def test_a_session_ends_on_signing_out_or_after_30_days(network, a, alice):
    token = sign_in(a, alice.address).json()["token"]
    alice.call("DELETE", "/sessions/current")
    network.pass_time(days=29)
    assert (works(a, alice.token), works(a, token)) == (False, True)
    network.pass_time(days=1)
    assert not works(a, token)


def test_guesses_are_throttled_even_in_parallel_and_for_unknown_addresses(network, a, alice, ann):
    for address in (alice.address, "nobody@a.test"):
        with ThreadPoolExecutor(4) as pool:
            answers = pool.map(lambda to: sign_in(a, to, "a guess").status_code, [address] * 12)
        assert sorted(answers) == [401] * 10 + [429] * 2
    refused = sign_in(a, alice.address)
    assert problem(refused) == (429, "rate_limited", None)
    assert 0 < int(refused.headers["retry-after"]) <= 900
    assert sign_in(a, ann.address).status_code == 201
    network.pass_time(minutes=15)
    assert sign_in(a, alice.address).status_code == 201


@pytest.fixture
def guess(network, monkeypatch):
    """Signs in as Pia from a client behind a proxy. Hundreds of real hashes would take long."""
    monkeypatch.setattr(signing_in, "password_matches", lambda _, typed: typed == PASSWORD)
    domain = network.add("p.test", trusted_proxies=["127.0.0.1"])
    pia = domain.person("pia")

    def guess(ip, password="a guess"):
        body, headers = {"address": pia.address, "password": password}, {"X-Forwarded-For": ip}
        return domain.http.post("/api/v1/sessions", json=body, headers=headers).status_code

    return guess


def test_strangers_cannot_lock_someone_out_of_where_they_have_signed_in(network, guess):
    assert guess("2001:db8::1", PASSWORD) == 201
    network.pass_time(days=60)
    assert {guess(f"192.0.2.{n % 10}") for n in range(100)} == {401}
    assert guess("192.0.2.200", PASSWORD) == 429
    assert guess("2001:db8::2", PASSWORD) == 201
    assert [guess("2001:db8::2") for _ in range(11)] == [401] * 10 + [429]


def test_a_new_client_has_20_guesses_a_day_at_one_address(network, guess):
    for status in (401, 401, 429):
        assert {guess("192.0.2.1") for _ in range(10)} == {status}
        network.pass_time(minutes=15)
    network.pass_time(days=1)
    assert guess("192.0.2.1", PASSWORD) == 201


def test_right_passwords_are_not_throttled(a, alice):
    assert {sign_in(a, alice.address).status_code for _ in range(11)} == {201}


def test_one_ipv6_subscriber_counts_as_one_client():
    assert Client("2001:db8::1").network == Client("2001:db8::2:3").network
    assert Client("2001:db8::1").network != Client("2001:db8:0:1::1").network
    assert Client("::ffff:192.0.2.1").network == Client("192.0.2.1").network == "192.0.2.1"


def test_people_list_and_end_only_their_own_sessions(a, alice, ann):
    second, third = (sign_in(a, alice.address).json()["token"] for _ in range(2))
    script = api_token(alice, "read")
    newest, *_ = listed = alice.items("/sessions", limit=2)
    assert [one["current"] for one in listed] == [False, False, True]
    assert (newest["ip"], newest["user_agent"][:12]) == ("127.0.0.1", "python-httpx")
    for wrong in (newest["id"], "9" * 30, "%00"):
        assert ann.http.delete(f"/sessions/{wrong}").status_code == 404
    assert alice.http.delete(f"/sessions/{script['id']}").status_code == 404
    alice.call("DELETE", f"/sessions/{newest['id']}")
    assert (works(a, second), works(a, third)) == (True, False)
    alice.call("DELETE", "/sessions")
    tokens = (second, alice.token, script["token"], ann.token)
    assert [works(a, token) for token in tokens] == [False, True, True, True]


def test_a_new_password_ends_other_sessions_and_tokens(a, alice):
    others = [sign_in(a, alice.address).json()["token"], api_token(alice, "read")["token"]]
    alice.call("PUT", "/me/password", {"password": PASSWORD, "new_password": NEW_PASSWORD})
    assert [works(a, token) for token in (alice.token, *others)] == [True, False, False]
    assert sign_in(a, alice.address).status_code == 401
    assert sign_in(a, alice.address, NEW_PASSWORD).status_code == 201


def test_changing_the_password_takes_the_old_one_and_cannot_be_used_to_guess_it(alice):
    def change(old, new=NEW_PASSWORD):
        return problem(alice.http.put("/me/password", json={"password": old, "new_password": new}))

    assert change(PASSWORD, "short") == (422, "invalid_request", "new_password")
    assert {change("a guess") for _ in range(10)} == {(403, "wrong_password", "password")}
    assert change(PASSWORD) == (429, "rate_limited", None)


def test_a_new_name_goes_out_with_new_messages(alice, ann):
    assert alice.call("PATCH", "/me", {"name": "Alice Ångström"})["name"] == "Alice Ångström"
    assert ann.messages(alice.write(ann))[0]["sender"]["name"] == "Alice Ångström"


def test_the_audit_log_shows_only_ones_own_security(a, alice, ann):
    sign_in(a, alice.address, "a guess")
    sign_in(a, alice.address)
    alice.call("DELETE", f"/tokens/{api_token(alice, 'read')['id']}")
    alice.write(ann)
    log = alice.items("/audit", limit=3)
    events = ["token.revoked", "token.created", "session.started", "sign_in.failed"]
    assert [(one["event"], one["ip"]) for one in log] == [(one, "127.0.0.1") for one in events]
    assert ann.items("/audit") == []
