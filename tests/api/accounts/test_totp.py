from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import pyotp
import pytest

from tests.support.domain import PASSWORD
from tests.support.person import problem
from tests.support.stranger import dump, sign_in, turn_on_totp, works
from threadpost.accounts.client import Client
from threadpost.accounts.sessions import find_session, hash_token
from threadpost.accounts.totp import confirm_totp
from threadpost.core.errors import Problem
from threadpost.peers.succession import rotate_key

PROOF = {"password": PASSWORD}


def test_a_secret_guards_nothing_until_a_code_confirms_it(a, alice):
    begun = alice.call("POST", "/me/totp", PROOF)
    assert pyotp.parse_uri(begun["uri"]).secret == begun["secret"]
    assert ElementTree.fromstring(begun["qr_svg"]).tag == "{http://www.w3.org/2000/svg}svg"
    wrong = alice.http.post("/me/totp/confirm", json={"code": "12345"})
    assert problem(wrong) == (403, "invalid_code", "code")
    assert sign_in(a, alice.address).status_code == 201


def test_turning_it_on_ends_other_sessions_and_cannot_be_overwritten(a, alice):
    earlier = sign_in(a, alice.address).json()["token"]
    turn_on_totp(alice)
    assert not works(a, earlier)
    assert problem(alice.http.post("/me/totp", json=PROOF)) == (409, "totp_enabled", None)


def test_a_code_is_asked_for_only_after_the_password_and_works_once(network, a, alice):
    code, _ = turn_on_totp(alice)
    assert problem(sign_in(a, alice.address, "a guess"))[1] == "invalid_credentials"
    assert problem(sign_in(a, alice.address)) == (401, "code_required", "code")
    typed = f"{(now := code())[:3]} {now[3:]}"
    with ThreadPoolExecutor(3) as pool:
        answers = pool.map(lambda _: sign_in(a, alice.address, code=typed).status_code, range(3))
    assert sorted(answers) == [201, 401, 401]
    network.pass_time(minutes=1)
    stale = code()
    network.pass_time(minutes=2)
    assert problem(sign_in(a, alice.address, code=stale)) == (401, "invalid_code", "code")


def test_a_recovery_code_works_once_and_until_it_is_replaced(a, alice):
    _, (first, second, *_) = turn_on_totp(alice)
    assert first.replace("-", "") not in dump(a)
    assert [sign_in(a, alice.address, code=first.upper()).status_code for _ in "12"] == [201, 401]
    assert alice.get("/me/totp") == {"enabled": True, "recovery_codes_left": 9}
    new, *_ = alice.call("POST", "/me/totp/recovery-codes", PROOF)["recovery_codes"]
    assert [sign_in(a, alice.address, code=it).status_code for it in (second, new)] == [401, 201]


def test_codes_cannot_be_guessed(network, a, alice):
    code, _ = turn_on_totp(alice)
    assert {sign_in(a, alice.address, code="é").status_code for _ in range(10)} == {401}
    assert problem(sign_in(a, alice.address, code=code())) == (429, "rate_limited", None)
    network.pass_time(hours=1)
    assert sign_in(a, alice.address, code=code()).status_code == 201


def test_turning_it_off_takes_the_password(a, alice):
    turn_on_totp(alice)
    assert alice.http.post("/me/totp/disable", json={"password": "a guess"}).status_code == 403
    assert sign_in(a, alice.address).status_code == 401
    alice.call("POST", "/me/totp/disable", PROOF)
    assert sign_in(a, alice.address).status_code == 201


def test_the_database_alone_gives_no_code_and_a_new_signing_key_changes_nothing(a, alice):
    assert alice.call("POST", "/me/totp", PROOF)["secret"] not in dump(a)
    code, (recovery, *_) = turn_on_totp(alice)
    file = a.data_dir / "sealing.key"
    key = file.read_bytes()
    for spoil in (lambda: file.write_text("another"), file.unlink):
        spoil()
        assert problem(sign_in(a, alice.address, code=code()))[:2] == (503, "unavailable")
    assert sign_in(a, alice.address, code=recovery).status_code == 201
    file.write_bytes(key)
    rotate_key(a.db)
    assert sign_in(a, alice.address, code=code()).status_code == 201


def test_a_request_under_way_cannot_turn_it_on_after_a_reset(a, alice):
    app = pyotp.TOTP(alice.call("POST", "/me/totp", PROOF)["secret"])
    with a.db.snapshot() as tx:
        admitted = find_session(tx, hash_token(alice.token))
    a.admin.post(f"/accounts/{alice.address}/reset-password").raise_for_status()
    with pytest.raises(Problem, match="valid token"), a.db.transaction() as tx:
        confirm_totp(tx, admitted, app.now(), Client())
