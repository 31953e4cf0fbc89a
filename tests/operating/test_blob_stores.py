"""One suite on both stores, so that they cannot drift apart."""

import hashlib
import io

import pytest

from tests.support.contents import PLAN
from tests.support.machine import eventually, free_port
from tests.support.person import problem
from threadpost.admin.verify import list_blobs
from threadpost.core.errors import SetupError
from threadpost.core.settings import Settings
from threadpost.files.store import open_blob_store


@pytest.fixture(params=["folder", "s3"])
def blob_url(request):
    return request.getfixturevalue("s3_url") if request.param == "s3" else None


@pytest.fixture
def store(blob_url, tmp_path):
    return store_at(blob_url, tmp_path)


def store_at(url, folder):
    return open_blob_store(Settings(domain="a.test", data_dir=folder, blob_url=url))


def read(store, key, start=0, length=1):
    return b"".join(store.read(key, start, length))


def test_bytes_come_back_whole_and_by_range(store):
    store.put("abc", io.BytesIO(PLAN))
    store.put("abc", io.BytesIO(PLAN))
    store.put("nothing", io.BytesIO())

    for start, length in [(0, len(PLAN)), (0, 1), (7, 270_000), (len(PLAN) - 1, 1), (5, 0)]:
        assert read(store, "abc", start, length) == PLAN[start : start + length]
    assert read(store, "nothing", 0, 0) == b""


def test_a_deleted_key_is_not_found_and_may_be_deleted_again(store):
    store.put("abc", io.BytesIO(b"one"))
    store.put("abd", io.BytesIO(b"two"))
    store.delete("abc")
    store.delete("abc")

    with pytest.raises(FileNotFoundError):
        read(store, "abc")
    assert read(store, "abd", 0, 3) == b"two"


def test_a_file_is_sent_downloaded_and_at_last_erased(network, blob_url):
    a, b = network.add("a.test", blob_url=blob_url), network.add("b.test")
    alice, bob, store = a.person("alice"), b.person("bob"), open_blob_store(a.db.settings)
    upload = alice.upload("plan.pdf", PLAN)
    thread = alice.write(bob, attachments=[upload["id"]])
    network.drain()
    bob.reply(thread, attachments=[bob.upload("back.pdf", PLAN[::-1])["id"]])
    network.drain()

    [sent], [answer] = (
        bob.messages(thread)[0]["attachments"],
        alice.messages(thread)[1]["attachments"],
    )
    assert bob.http.get(f"/attachments/{sent['id']}").content == PLAN
    part = alice.http.get(f"/attachments/{answer['id']}", headers={"Range": "bytes=10-19"})
    assert part.content == PLAN[::-1][10:20]

    alice.upload("unsent.txt", b"x")
    with a.db.snapshot() as tx:
        [unsent] = set(list_blobs(tx, uploads_too=True)) - set(list_blobs(tx))
    assert read(store, unsent.key) == b"x"

    def is_erased():
        try:
            return not read(store, unsent.key)
        except FileNotFoundError:
            return True

    network.pass_time(days=2)
    eventually(is_erased)


def test_a_missing_bucket_is_named_and_is_not_taken_for_a_missing_file(s3_endpoint, tmp_path):
    with pytest.raises(OSError, match=r"bucket typo failed.*NoSuchBucket.*blob_url") as failure:
        read(store_at(f"s3://typo?endpoint={s3_endpoint}", tmp_path), "abc")
    assert not isinstance(failure.value, FileNotFoundError)


def test_keys_that_were_not_to_be_had_at_the_start_are_looked_for_again(
    s3_url, tmp_path, monkeypatch
):
    with monkeypatch.context() as without_keys:
        without_keys.delenv("AWS_ACCESS_KEY_ID")
        without_keys.setenv("AWS_SHARED_CREDENTIALS_FILE", str(tmp_path / "none"))
        store = store_at(s3_url, tmp_path)
    with pytest.raises(OSError, match="locate credentials"):
        store.put("abc", io.BytesIO(b"a"))
    store.put("abc", io.BytesIO(b"a"))
    assert read(store, "abc") == b"a"


def test_over_tls_a_file_goes_as_it_is_under_a_signed_hash(tmp_path):
    """Not in the chunks with a trailer that boto3 prefers, which not every S3 server reads."""
    store, sent = store_at(f"s3://mail?endpoint=https://127.0.0.1:{free_port()}", tmp_path), []

    def intercept(request, **_):
        sent.append((dict(request.headers), request.body.read()))
        raise InterruptedError

    store._s3.meta.events.register("before-send", intercept)
    with pytest.raises(InterruptedError):
        store.put("abc", io.BytesIO(b"plan"))
    [(headers, body)] = sent
    assert body == b"plan"
    assert headers["X-Amz-Content-SHA256"].decode() == hashlib.sha256(body).hexdigest()


def test_without_its_bucket_a_domain_refuses_files_and_still_carries_text(network):
    a = network.add("a.test", blob_url=f"s3://mail?endpoint=http://127.0.0.1:{free_port()}")
    alice, ann = a.person("alice"), a.person("ann")

    answer = alice.http.post("/uploads", params={"name": "a.txt"}, content=b"a")
    assert problem(answer) == (503, "unavailable", None)
    assert ann.bodies(alice.write(ann, body="Text")) == ["Text"]


@pytest.mark.parametrize(
    "url", ["s3://", "s3:/mail", "gs://mail", "s3://key:secret@mail", "s3://mail?endpoint=nonsense"]
)
def test_a_wrong_url_is_refused_without_repeating_a_secret(url, tmp_path):
    with pytest.raises(SetupError, match="s3://bucket/prefix") as failure:
        store_at(url, tmp_path)
    assert "secret" not in str(failure.value)
