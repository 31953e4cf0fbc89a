from concurrent.futures import ThreadPoolExecutor

from tests.support.person import problem
from tests.support.stranger import NEW_PASSWORD, dump, holding, post, sign_in

DAVE = "dave@real.test"


def sign_up(domain, address="dave@m.test", real_email=DAVE):
    return post(domain, "/signups", address=address, name="Dave", real_email=real_email)


def confirm(domain, token):
    return post(domain, "/signups/confirm", token=token, password=NEW_PASSWORD)


def test_sign_up_and_reset_are_offered_only_where_they_work(network, mailing):
    unmailed = network.add("a.test", signup="open")
    closed = network.add("b.test", mail_url=mailing.db.settings.mail_url)
    offers = [one.http.get("/api/v1/domain").json() for one in (mailing, unmailed, closed)]
    seen = [(one["signup"], one["password_reset"]) for one in offers]
    assert seen == [(True, True), (False, False), (False, True)]
    assert problem(sign_up(unmailed, "dave@a.test"))[:2] == (403, "email_unavailable")
    assert problem(sign_up(closed, "dave@b.test"))[:2] == (403, "signup_closed")


def test_a_link_survives_being_looked_at_and_works_once(mailing, inbox):
    sign_up(mailing)
    token = inbox.token(DAVE, "signup")
    for _ in range(2):
        seen = post(mailing, "/links/inspect", token=token).json()
        assert seen == {"purpose": "signup", "address": "dave@m.test", "needs_code": False}
    with ThreadPoolExecutor(3) as pool:
        answers = sorted(pool.map(lambda _: confirm(mailing, token), range(3)), key=str)
    assert [problem(one) for one in answers[1:]] == [(410, "link_used", "token")] * 2
    assert holding(mailing, answers[0].json()["token"]).get("/me").json()["name"] == "Dave"
    assert sign_in(mailing, "dave@m.test", NEW_PASSWORD).status_code == 201
    assert token not in dump(mailing)


def test_expired_mistyped_and_misused_links_are_told_apart(network, mailing, inbox):
    sign_up(mailing)
    token = inbox.token(DAVE, "signup")
    assert problem(confirm(mailing, token[:-1])) == (404, "link_unknown", "token")
    as_reset = post(mailing, "/password-resets/confirm", token=token, password=NEW_PASSWORD)
    assert problem(as_reset) == (404, "link_unknown", "token")
    network.pass_time(hours=24)
    assert problem(confirm(mailing, token)) == (410, "link_expired", "token")


def test_only_the_email_says_that_an_address_is_taken(mailing, inbox, mia):
    answers = [
        sign_up(mailing),
        sign_up(mailing, mia.address, "dana@real.test"),
        sign_up(mailing, "second@m.test", "mia@real.test"),
    ]
    assert {(one.status_code, one.content) for one in answers} == {(202, b"")}
    taken, known = inbox.nth("dana@real.test")["text"], inbox.nth("mia@real.test")["text"]
    assert "is taken" in taken
    assert "you have one: mia@m.test" in known
    assert "/#/" not in taken + known
    mia.write("dave@m.test", "second@m.test")  # both are reserved, so this tells nothing either


def test_a_mistyped_real_address_can_be_mended_until_mail_waits(mailing, inbox, mia):
    sign_up(mailing, real_email="dvae@real.test")
    stray = inbox.token("dvae@real.test", "signup")
    sign_up(mailing)
    assert problem(confirm(mailing, stray)) == (410, "link_replaced", "token")
    mia.write("dave@m.test")
    sign_up(mailing, real_email="dana@real.test")
    assert "is taken" in inbox.nth("dana@real.test")["text"]
    session = confirm(mailing, inbox.token(DAVE, "signup")).json()["token"]
    assert len(holding(mailing, session).get("/threads").json()["items"]) == 1


def test_one_real_address_opens_one_account(mailing, inbox):
    sign_up(mailing)
    sign_up(mailing, "david@m.test")
    assert confirm(mailing, inbox.token(DAVE, "signup")).status_code == 201
    assert problem(confirm(mailing, inbox.token(DAVE, "signup", 2)))[1] == "real_email_taken"


def test_addresses_that_could_mislead_are_refused(mailing):
    for address in ("postmaster@m.test", "mailer-daemon@m.test", "miа@m.test", "dave@b.test"):
        assert problem(sign_up(mailing, address)) == (422, "invalid_request", "address")
    assert problem(sign_up(mailing, real_email="dave@m.test"))[2] == "real_email"


def test_an_inbox_cannot_be_flooded_under_any_spelling(network, mailing, inbox):
    for hour in range(5):
        for number in range(5):
            answer = sign_up(mailing, f"dave{number}@m.test", f"da.ve+{number}@real.test")
            assert answer.status_code == 202
        network.drain()
        assert len(inbox.emails) == min(3 * (hour + 1), 10)
        network.pass_time(hours=1)


def test_one_client_cannot_ask_without_end(mailing):
    answers = [post(mailing, "/password-resets", address=DAVE).status_code for _ in range(101)]
    assert answers == [202] * 100 + [429]
