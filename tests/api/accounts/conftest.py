import pytest

from tests.support.inbox import Inbox


@pytest.fixture
def inbox():
    with Inbox() as inbox:
        yield inbox


@pytest.fixture
def mailing(inbox, network):
    """A Domain that sends ordinary email, and is open to sign-ups."""
    return network.add("m.test", mail_url=inbox.url, signup="open")


@pytest.fixture
def mia(mailing):
    return mailing.person("mia", real_email="mia@real.test")
