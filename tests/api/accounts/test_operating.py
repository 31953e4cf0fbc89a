import json

import pytest
from sqlalchemy import select
from typer.testing import CliRunner

from tests.support.inbox import token_in
from tests.support.machine import eventually
from tests.support.person import problem
from tests.support.stranger import (
    NEW_PASSWORD,
    api_token,
    dump,
    post,
    sign_in,
    turn_on_totp,
    works,
)
from threadpost.accounts.tables import accounts
from threadpost.core.all_tables import all_tables
from threadpost_cli.commands.account import app
from threadpost_cli.failures import explain


@pytest.fixture
def account(a):
    """Runs `threadpost account …` beside the running Domain, and gives what it says."""
    settings = a.db.settings
    env = {"THREADPOST_DATA_DIR": str(a.data_dir), "THREADPOST_DATABASE_URL": settings.database_url}

    def run(*words, stdin=None):
        result = CliRunner().invoke(app, list(map(str, words)), input=stdin, env=env)
        return explain(result.exception) if result.exception else result.output

    return run


def set_up(domain, text):
    token = token_in(text, "setup")
    return post(domain, "/password-resets/confirm", token=token, password=NEW_PASSWORD)


def test_without_a_password_an_account_gets_a_link_that_works_once(a, account):
    printed = account("add", "Dave@A.test")
    assert sign_in(a, "dave@a.test", "").status_code == 401
    assert [set_up(a, printed).status_code for _ in range(2)] == [201, 410]
    assert sign_in(a, "dave@a.test", NEW_PASSWORD).status_code == 201


def test_a_password_comes_from_standard_input(a, account):
    assert "password" in account("add", "dave@a.test", "--password-stdin", stdin="short\n")
    added = account("add", "dave@a.test", "--password-stdin", stdin=f"{NEW_PASSWORD}\r\n")
    assert added == "Added dave@a.test.\n"
    assert sign_in(a, "dave@a.test", NEW_PASSWORD).status_code == 201


def test_a_file_adds_everyone_or_nobody(a, account, alice, tmp_path):
    file = tmp_path / "people.csv"
    file.write_text("address,name\ndave@a.test,Dave\nalice@a.test,Alice\n")
    assert "line 3: alice@a.test is taken" in account("add", "--csv", file)
    file.write_text("address,name\ndave@a.test,Dave\ndana@a.test,Dana\n")
    added = json.loads(account("add", "--csv", file, "--json"))["items"]
    assert [set_up(a, one["setup_url"]).status_code for one in added] == [201, 201]


def test_a_disabled_account_gets_mail_and_nothing_else(a, account, alice, ann):
    script = api_token(alice, "read")["token"]
    with alice.events() as events:
        account("disable", alice.address)
        assert list(events) == []
    ann.write(alice)
    assert sign_in(a, alice.address).status_code == 401
    account("enable", alice.address)
    assert (works(a, alice.token), works(a, script)) == (False, False)
    alice.http.headers["authorization"] = f"Bearer {sign_in(a, alice.address).json()['token']}"
    assert len(alice.threads()) == 1


def test_a_reset_keeps_the_second_factor_unless_told(a, account, alice):
    turn_on_totp(alice)
    first = a.admin.post(f"/accounts/{alice.address}/reset-password").json()["setup_url"]
    assert not works(a, alice.token)
    assert problem(sign_in(a, alice.address))[1] == "invalid_credentials"
    assert problem(set_up(a, first))[1] == "code_required"
    second = account("reset-password", alice.address, "--remove-totp")
    assert problem(set_up(a, first))[1] == "link_replaced"
    a.admin.post(f"/accounts/{alice.address}/disable")
    assert problem(set_up(a, second))[1] == "account_disabled"
    a.admin.post(f"/accounts/{alice.address}/enable")
    assert set_up(a, second).status_code == 201


def test_an_alias_receives_mail_and_cannot_be_taken(network, a, account, alice, ann, bob):
    account("alias", alice.address, "Sales@a.test")
    thread = bob.write("sales@a.test")
    network.drain()
    assert alice.bodies(thread) == ["Due on Friday."]
    assert alice.get("/me")["aliases"] == ["sales@a.test"]
    assert "is taken" in account("alias", ann.address, "sales@a.test")
    assert "is an alias" in account("delete", "sales@a.test")


def test_a_removed_alias_leaves_its_threads_and_can_go_to_another(network, a, account, alice, bob):
    sales = "sales@a.test"
    account("alias", alice.address, sales)
    alone, first, second = bob.write(sales), bob.write(sales, alice), bob.write(alice)
    bob.invite(second, sales)
    times = {"start": "2999-01-01T09:00:00Z", "end": "2999-01-01T10:00:00Z", "time_zone": "UTC"}
    meeting = bob.call("POST", "/meetings", {"title": "Sales", "attendees": [sales], **times})
    network.drain()
    assert "no alias" in account("alias", alice.address, alice.address, "--remove")
    assert "no longer" in account("alias", alice.address, sales, "--remove")
    network.drain()

    assert alice.get("/me")["aliases"] == []
    assert sign_in(a, sales).status_code == 401
    assert (bob.members(alone), alice.bodies(alone)) == ([bob.address], ["Due on Friday."])
    assert alice.http.post(f"/threads/{alone}/messages", json={"body": "Hi"}).status_code == 403
    for thread in (first, second):
        assert bob.members(thread) == [alice.address, bob.address]
        assert alice.reply(thread)["sender"]["address"] == alice.address
    assert alice.http.get(f"/meetings/{meeting['id']}").status_code == 404
    assert "is taken" in account("add", sales)

    heir = a.person("heir")
    for _ in range(2):
        assert a.admin.post(f"/accounts/{heir.address}/aliases", json={"alias": sales}).is_success
        new = bob.write(sales)
        network.drain()
        assert heir.bodies(new) == ["Due on Friday."]
        assert a.admin.delete(f"/accounts/{heir.address}/aliases/{sales}").status_code == 204
    assert (len(alice.threads()), len(heir.threads())) == (3, 2)


def test_a_deleted_account_leaves_its_threads_and_no_data(network, a, account, bob):
    dave = a.person("dave", real_email="private@real.test")
    turn_on_totp(dave)
    file = dave.upload("plan.txt", b"plan")["id"]
    dave.upload("unsent.txt", b"unsent")
    thread = dave.write(bob, subject="Zebra", body="Quagga", attachments=[file])
    network.drain()
    assert account("delete", dave.address) == "Deleted dave@a.test.\n"
    network.drain()
    assert (bob.members(thread), bob.bodies(thread)) == ([bob.address], ["Quagga"])
    assert not works(a, dave.token)
    assert a.admin.get("/storage").json()["blobs"] == 0
    assert not [word for word in ("Zebra", "Quagga", "private@", "argon2") if word in dump(a)]

    def left():
        with a.db.snapshot() as tx:
            tables = [table for table in all_tables().sorted_tables if "account_id" in table.c]
            return {table.name for table in tables if tx.first(table.select())}

    # The notice that he left is delivered afterwards, which puts its id in a new feed.
    assert left() - {"feeds", "changes"} == {"addresses"}
    network.pass_time(hours=1)
    eventually(lambda: left() == {"addresses"})


def test_a_deleted_address_returns_only_as_an_alias_without_a_past(network, a, alice, ann, bob):
    old = bob.write(alice)
    network.drain()
    assert a.admin.delete(f"/accounts/{alice.address}").status_code == 204
    assert problem(a.admin.post("/accounts", json={"address": alice.address}))[1] == "address_taken"
    a.admin.post(f"/accounts/{ann.address}/aliases", json={"alias": alice.address})
    bob.reply(old)
    new = bob.write(alice)
    network.drain()
    assert [thread["id"] for thread in ann.threads()] == [new]


def test_an_abandoned_sign_up_frees_its_address_unless_it_had_mail(network, mailing, mia):
    for name in ("dave", "dana"):
        post(mailing, "/signups", address=f"{name}@m.test", real_email=f"{name}@real.test")
    mia.write("dana@m.test")
    network.drain()
    network.pass_time(days=8)

    def states():
        with mailing.db.snapshot() as tx:
            return dict(tx.all(select(accounts.c.address, accounts.c.state)))

    eventually(lambda: states() == {"mia@m.test": "active", "dana@m.test": "deleted"})


def test_a_reset_ends_the_calendar_feed_too(a, alice):
    feed = "/api/v1" + alice.call("POST", "/meetings/feed")["url"].partition("/api/v1")[2]
    assert a.http.get(feed).status_code == 200
    a.admin.post(f"/accounts/{alice.address}/reset-password").raise_for_status()
    assert a.http.get(feed).status_code == 404
