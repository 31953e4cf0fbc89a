from tests.support.domain import PASSWORD
from tests.support.person import problem
from tests.support.stranger import NEW_PASSWORD, api_token, post, sign_in, turn_on_totp, works

OLD, NEW = "mia@real.test", "mia@new.test"


def ask(domain, address=OLD):
    return post(domain, "/password-resets", address=address)


def reset(domain, token, **more):
    return post(domain, "/password-resets/confirm", token=token, password=NEW_PASSWORD, **more)


def propose(person, real_email=NEW):
    person.call("PUT", "/me/real-email", {"real_email": real_email, "password": PASSWORD})


def confirm(domain, token, password=PASSWORD):
    return post(domain, "/real-email/confirm", token=token, password=password)


def test_a_reset_ends_every_session_token_and_other_link(mailing, inbox, mia):
    script = api_token(mia, "read")["token"]
    ask(mailing, mia.address)
    ask(mailing, "MIA@real.test")
    propose(mia)
    first, second = inbox.token(OLD, "reset"), inbox.token(OLD, "reset", 2)
    change = inbox.token(NEW, "real-email")
    assert works(mailing, mia.token)
    session = reset(mailing, first).json()["token"]
    assert [works(mailing, one) for one in (session, mia.token, script)] == [True, False, False]
    assert problem(reset(mailing, second))[1] == "link_replaced"
    assert problem(confirm(mailing, change))[1] == "link_replaced"
    assert sign_in(mailing, mia.address).status_code == 401
    assert sign_in(mailing, mia.address, NEW_PASSWORD).status_code == 201


def test_asking_for_a_reset_shows_nothing_even_past_the_quota(network, mailing, inbox, mia):
    asked = [mailing.person("max").address, "nobody@m.test", "nobody@real.test", *[OLD] * 5]
    answers = [ask(mailing, address) for address in asked]
    assert {(one.status_code, one.content) for one in answers} == {(202, b"")}
    network.drain()
    assert [one["to"] for one in inbox.emails] == [[OLD]] * 3


def test_strangers_cannot_use_up_the_resets_of_a_client_that_has_signed_in(mailing, inbox, mia):
    for _ in range(3):
        ask(mailing)
    sign_in(mailing, mia.address)
    ask(mailing)
    assert inbox.token(OLD, "reset", 4)


def test_a_reset_does_not_stand_in_for_the_second_factor(mailing, inbox, mia):
    code, _ = turn_on_totp(mia)
    ask(mailing)
    token = inbox.token(OLD, "reset")
    assert post(mailing, "/links/inspect", token=token).json()["needs_code"]
    assert problem(reset(mailing, token))[1] == "code_required"
    assert problem(reset(mailing, token, code="1"))[1] == "invalid_code"
    assert reset(mailing, token, code=code()).status_code == 201


def test_the_old_address_holds_until_the_new_is_confirmed_and_is_then_told(mailing, inbox, mia):
    propose(mia)
    assert mia.get("/me/real-email") == {"real_email": OLD, "pending": NEW, "notifications": True}
    ask(mailing, mia.address)
    old_link = inbox.token(OLD, "reset")
    confirm(mailing, inbox.token(NEW, "real-email"))
    assert mia.get("/me/real-email") == {"real_email": NEW, "pending": None, "notifications": True}
    assert "no longer" in inbox.nth(OLD, 2)["text"]
    assert problem(reset(mailing, old_link))[1] == "link_replaced"


def test_a_stranger_at_a_mistyped_address_cannot_confirm_it(mailing, inbox, mia):
    propose(mia)
    token = inbox.token(NEW, "real-email")
    assert post(mailing, "/real-email/confirm", token=token).status_code == 422
    assert problem(confirm(mailing, token, "a guess")) == (403, "wrong_password", "password")
    assert mia.get("/me/real-email")["real_email"] == OLD
    assert confirm(mailing, token).status_code == 204


def test_only_the_link_shows_that_a_real_address_is_anothers(mailing, inbox, mia):
    propose(mailing.person("max"), OLD)
    refused = confirm(mailing, inbox.token(OLD, "real-email"))
    assert problem(refused) == (409, "real_email_taken", "real_email")


def test_a_removed_address_gets_no_more_links(network, mailing, inbox, mia):
    mia.call("POST", "/me/real-email/remove", {"password": PASSWORD})
    ask(mailing)
    network.drain()
    assert [one["subject"] for one in inbox.emails] == ["Your email address was changed at m.test"]
    assert mia.get("/me/real-email")["real_email"] is None
