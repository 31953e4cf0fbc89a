import pytest

from tests.support.inbox import Inbox
from tests.support.registrars import Outsider


@pytest.fixture
def inbox():
    with Inbox() as inbox:
        yield inbox


@pytest.fixture
def r(network, inbox):
    registrar = network.add("r.test", registrar=True, mail_url=inbox.url)
    network.add_external("gmail.test")
    return registrar


@pytest.fixture
def a(network, r):
    domain = network.add("a.test", default_registrar=r.name)
    network.routes["webmail.gmail.test"] = network.routes["webmail.a.test"]  # also while r is down
    return domain


@pytest.fixture
def b(network, r):
    return network.add("b.test", default_registrar=r.name)


@pytest.fixture
def dave(inbox):
    return Outsider(inbox)
