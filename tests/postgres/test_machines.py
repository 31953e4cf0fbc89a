"""Several whole applications, each with a data folder of its own, that are one Domain."""

import base64
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from tests.support.contents import contents
from tests.support.domain import Domain
from tests.support.installation import Installation
from tests.support.network import Network
from tests.support.person import Person
from threadpost.peers.keyring import KEY_FILE, Keyring
from threadpost.peers.succession import rotate_key
from threadpost.protocol.descriptor import DESCRIPTOR_PATH, INBOUND_PATH
from threadpost.protocol.signature import sign


@pytest.fixture
def another_machine(network, tmp_path_factory):
    with ExitStack() as stack:

        def add(first, **settings):
            folder, url = tmp_path_factory.mktemp("machine"), first.db.settings.database_url
            elsewhere = stack.enter_context(Network(folder, network.authority, lambda: url))
            machine = Domain(elsewhere, first.name, settings)
            elsewhere.routes.update(network.routes)
            shutil.copy(first.data_dir / KEY_FILE, machine.data_dir)
            stack.callback(machine.close)
            machine.start(worker=False)
            return machine

        yield add


def statuses(requests):
    with ThreadPoolExecutor(12) as pool:
        return sorted(pool.map(lambda request: request().status_code, requests))


def test_three_applications_share_one_exact_rate_limit(network, another_machine):
    a = network.add("a.test", send_rate_per_day=25)
    alice, ann = a.person("alice"), a.person("ann")
    machines = [a, *(another_machine(a, send_rate_per_day=25) for _ in range(2))]
    clients = [Person(machine, alice.account, alice.token).http for machine in machines]
    new = {"to": [ann.address], "subject": "Hello", "body": "Hello."}

    sends = [lambda one=one: one.post("/threads", json=new) for one in clients * 20]
    assert statuses(sends) == [201] * 25 + [429] * 35
    assert len(ann.threads()) == 25


def test_a_nonce_is_good_once_on_all_of_them(a, b, another_machine):
    headers = sign(Keyring(b.data_dir).signing_key(), "0.2", "b.test", b.db.clock.now(), b"{}")
    clients = [a.http, another_machine(a).http] * 4

    posts = [lambda c=c: c.post(INBOUND_PATH, headers=headers, content=b"{}") for c in clients]
    assert statuses(posts) == [400] + [401] * 7


def test_a_key_rotated_on_one_machine_is_shown_at_once_by_another(
    network, a, alice, bob, another_machine
):
    alice.write(bob, subject="Before")
    network.drain()
    other = another_machine(a)
    first = a.http.get(DESCRIPTOR_PATH).json()["public_key"]

    second, third = rotate_key(other.db), rotate_key(other.db)
    shown = a.http.get(DESCRIPTOR_PATH).json()
    assert (shown["public_key"], shown["previous_public_keys"]) == (third, [first, second])
    assert other.http.get(DESCRIPTOR_PATH).json() == shown
    alice.write(bob, subject="After")
    network.drain()
    assert [thread["subject"] for thread in bob.threads()] == ["After", "Before"]
    seed = base64.b64decode((a.data_dir / KEY_FILE).read_bytes())
    assert repr(seed)[2:-1] not in "".join(contents(a.db)["own_keys"])


def test_a_machine_with_a_key_of_its_own_refuses_to_start(a, tmp_path):
    rotate_key(a.db)
    stranger = Installation(tmp_path / "stranger", database_url=a.db.settings.database_url)
    stranger.run("init", "a.test")

    assert "Copy it from its other machine" in stranger.failure("worker")
