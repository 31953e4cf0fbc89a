import pytest

from tests.support.machine import eventually
from tests.support.stranger import post
from threadpost.signup.notify import _find_due, _notify

MIA = "mia@real.test"


@pytest.fixture
def max_(mailing):
    return mailing.person("max")


@pytest.fixture
def notices(network, mailing, inbox):
    """What Mia has been told, once the worker has nothing left to look at."""

    def is_idle():
        with mailing.db.snapshot() as tx:
            return not _find_due(tx)

    def read():
        eventually(is_idle)
        network.drain()
        return [one["text"].partition(" has new mail in ")[2].split(".")[0] for one in inbox.emails]

    return read


def test_notifications_are_an_hour_apart_and_hold_no_content(network, inbox, mia, max_, notices):
    max_.write(mia, subject="Zebra", body="Quagga")
    assert notices() == ["1 thread"]
    *_, read = [max_.write(mia) for _ in range(3)]
    mia.patch(read, unread=False)
    assert notices() == ["1 thread"]
    network.pass_time(hours=1)
    assert notices() == ["1 thread", "2 threads"]
    network.pass_time(hours=1)
    assert len(notices()) == 2
    assert not [word for word in ("Zebra", "Quagga", "max@") if word in str(inbox.emails)]


def test_ones_own_and_muted_mail_is_not_announced(mia, max_, notices):
    thread = mia.write(max_)
    mia.patch(thread, muted=True)
    max_.reply(thread)
    assert notices() == []


def test_the_link_turns_them_off_until_they_are_turned_on(
    network, mailing, inbox, mia, max_, notices
):
    max_.write(mia)
    post(mailing, "/notifications/unsubscribe", token=inbox.token(MIA, "unsubscribe"))
    assert mia.get("/me/real-email")["notifications"] is False
    network.pass_time(hours=1)
    max_.write(mia)
    assert len(notices()) == 1
    mia.call("PATCH", "/me/real-email", {"notifications": True})
    max_.write(mia)
    assert notices() == ["1 thread", "1 thread"]


def test_mail_that_came_while_no_worker_ran_is_announced(mailing, mia, max_, notices):
    mailing.restart(worker=False)
    max_.write(mia)
    mailing.restart()
    assert notices() == ["1 thread"]


def test_notifications_do_not_pile_up_during_an_outage(network, mailing, inbox, mia, max_):
    def waiting():
        return [job for job in mailing.admin.get("/queue").json()["items"] if job["error"]]

    inbox.refusal = "451 Later"
    max_.write(mia)
    eventually(waiting)
    network.pass_time(hours=2)
    max_.write(mia)
    with mailing.db.transaction() as tx:
        _notify(tx, [mia.account.id])
    assert len(mailing.admin.get("/queue", params={"address": MIA}).json()["items"]) == 1

    inbox.refusal = None
    mailing.admin.post("/queue/retry")
    eventually(lambda: not waiting())
    network.pass_time(minutes=2)
    inbox.nth(MIA, 2)
