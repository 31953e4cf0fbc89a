import random
from base64 import b64decode

from tests.support.deliveries import delivery
from tests.support.machine import eventually
from tests.support.peer import ACCEPTED
from threadpost.core.settings import MIB

PAT = "pat@peer.test"


def test_a_peer_that_hangs_on_large_files_delays_no_others(alice, bob, peer):
    peer.descriptor["max_envelope_bytes"] = 64 * MIB
    peer.answer = lambda _: peer.closing.wait() and ACCEPTED
    content = random.Random(1).randbytes(19 * MIB + 1)
    thread = alice.write(PAT, attachments=[alice.upload(name, content)["id"] for name in "ab"])
    eventually(lambda: peer.received)
    alice.write(bob, attachments=[one["id"] for one in alice.messages(thread)[0]["attachments"]])

    [arrived] = eventually(bob.threads)
    last = bob.messages(arrived["id"])[0]["attachments"][1]
    assert bob.http.get(f"/attachments/{last['id']}").content == content
    assert b64decode(peer.received[0]["attachments"][0]["data"]) == content


def test_a_damaged_file_waits_to_be_mended_and_spoils_no_batch(network, a, alice, bob):
    a.restart(worker=False)
    contents = [b"", b"damaged" * 100_000, b"whole" * 200_000]
    threads = [alice.write(bob, attachments=[alice.upload("f", one)["id"]]) for one in contents]
    [blob] = [one for one in a.data_dir.glob("blobs/*/*") if one.read_bytes() == contents[1]]
    blob.write_bytes(b"dam")
    a.restart()

    expected = [("delivered", None), ("delayed", "file_unreadable"), ("delivered", None)]
    eventually(lambda: [delivery(alice, one) for one in threads] == expected)
    blob.write_bytes(contents[1])
    network.pass_time(minutes=1)
    network.drain()
    files = [bob.messages(one)[0]["attachments"][0] for one in threads]
    assert [bob.http.get(f"/attachments/{one['id']}").content for one in files] == contents
