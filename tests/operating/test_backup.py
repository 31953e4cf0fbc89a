import hashlib
import random
from contextlib import closing
from zipfile import ZipFile

import pytest
from sqlalchemy import select, text

from tests.support.contents import PLAN, contents, fill
from tests.support.installation import Installation
from tests.support.person import Person, problem
from threadpost.accounts.sessions import start_session
from threadpost.admin.verify import verify
from threadpost.core.database import Database
from threadpost.core.errors import SetupError
from threadpost.core.settings import load_settings
from threadpost.files.holds import release
from threadpost.files.store import open_blob_store
from threadpost.files.tables import files
from threadpost.transfer.backup import back_up
from threadpost.transfer.restore import restore

ENDED = {"sessions", "changes", "feeds", "own_keys", "milestones", "calendar_feeds", "link_tokens"}
PLAN_HASH = hashlib.sha256(PLAN).hexdigest()


def quietly(*_):
    pass


def save(domain, path, progress=quietly):
    return back_up(domain.db, open_blob_store(domain.db.settings), path, progress)


def restored(path, folder, **overrides):
    restore(path, folder, overrides, quietly)
    return closing(Database(load_settings(folder)))


def faults(db):
    return list(verify(db, open_blob_store(db.settings), quietly))


def kept(db):
    return {table: rows for table, rows in contents(db).items() if table not in ENDED}


def plan_file(domain):
    [file] = domain.data_dir.glob(f"blobs/*/{PLAN_HASH}-*")
    return file


def test_the_commands_back_up_a_running_domain_and_restore_it(a, site, tmp_path):
    fill(a)
    (a.data_dir / "templates").mkdir()
    (a.data_dir / "templates/own.txt").write_text("Ours")
    (tmp_path / "backups").mkdir()
    site.run("backup", tmp_path / "backups")
    [file] = (tmp_path / "backups").iterdir()
    assert file.name.startswith("a.test-2") and file.stat().st_mode & 0o777 == 0o600
    assert "overwrites nothing" in site.failure("restore", file)

    new = Installation(tmp_path / "new")
    assert "Restored a.test" in new.run("restore", file)
    assert new.run("verify") == "No faults.\n"
    for name in ("signing.key", "admin.token", "threadpost.toml", "templates/own.txt"):
        assert (new.data_dir / name).read_bytes() == (a.data_dir / name).read_bytes()


def test_a_backup_crosses_from_postgres_and_s3_to_sqlite_and_back(
    new_postgres_database, s3_url, network, tmp_path
):
    a = network.add("a.test", database_url=new_postgres_database(), blob_url=s3_url)
    fill(a)
    a.stop()
    save(a, tmp_path / "one.zip")
    with restored(tmp_path / "one.zip", tmp_path / "small") as small:
        assert (kept(small), faults(small)) == (kept(a.db), [])
        back_up(small, open_blob_store(small.settings), tmp_path / "two.zip", quietly)

    places = {"database_url": new_postgres_database(), "blob_url": s3_url.replace("?", "/two?")}
    with restored(tmp_path / "two.zip", tmp_path / "big", **places) as big:
        assert not big.backend.is_embedded and not (tmp_path / "big" / "blobs").exists()
        assert (kept(big), faults(big)) == (kept(a.db), [])
    with pytest.raises(SetupError, match="holds data"):
        restore(tmp_path / "two.zip", tmp_path / "again", places, quietly)


def test_no_session_or_cursor_outlives_a_restore_even_a_second_one(a, tmp_path):
    alice, ann, thread = fill(a)
    cursors = ["0", alice.get("/changes")["cursor"]]
    save(a, tmp_path / "old.zip")

    for attempt in ("first", "second"):
        ann.reply(thread, "Lost")
        cursors.append(alice.get("/changes")["cursor"])
        restore(tmp_path / "old.zip", tmp_path / attempt, {}, quietly)
        a.restart(database_url=f"sqlite:///{tmp_path / attempt / 'threadpost.db'}")
        assert alice.http.get("/me").status_code == 401
        with a.db.transaction() as tx:
            alice, ann = (
                Person(a, one.account, start_session(tx, one.account.id).token)
                for one in (alice, ann)
            )
        fresh = alice.get("/changes")["cursor"]
        for _ in range(3):
            ann.reply(thread, "New")

        for cursor in cursors:
            answer = alice.http.get("/changes", params={"since": cursor})
            assert problem(answer) == (410, "cursor_expired", None)
        assert alice.get("/changes", since=fresh)["items"]
        assert alice.bodies(thread)[1:] == ["Noted.", "New", "New", "New"]
        assert [one["id"] for one in alice.items("/threads", q="鈴虫")] == [thread]


def test_files_that_vanish_or_have_not_arrived_leave_a_backup_consistent(a, alice, ann, tmp_path):
    contents_by_hash = sorted([PLAN, b"a", b"b", b"c"], key=lambda c: hashlib.sha256(c).digest())
    doomed = alice.upload("doomed", contents_by_hash[-1])
    alice.upload("kept", contents_by_hash[0])
    arriving = alice.upload("arriving", contents_by_hash[1])
    next(a.data_dir.glob(f"blobs/*/{arriving['sha256']}-*")).unlink()
    is_doomed = files.c.sha256 == doomed["sha256"]
    with a.db.transaction() as tx:
        tx.execute(files.update().where(is_doomed).values(holder="draft"))

    def delete_meanwhile(stage, *_):
        if stage == "Saving files":
            with a.db.transaction() as tx:
                release(tx, is_doomed)
            for file in a.data_dir.glob(f"blobs/*/{doomed['sha256']}-*"):
                file.unlink(missing_ok=True)

    assert save(a, tmp_path / "busy.zip", delete_meanwhile).lost_files == []
    with restored(tmp_path / "busy.zip", tmp_path / "new") as db, db.snapshot() as tx:
        assert tx.all(select(files.c.name)) == [("kept",)]


def test_a_damaged_backup_is_refused_or_restores_the_same(a, tmp_path):
    fill(a)
    a.stop()
    save(a, tmp_path / "good.zip")
    good, chance = (tmp_path / "good.zip").read_bytes(), random.Random(1)
    places = [*chance.sample(range(len(good)), 10), *range(len(good) - 700, len(good), 92)]
    flipped = [good[:at] + bytes([good[at] ^ 0x55]) + good[at + 1 :] for at in places]
    refused = 0

    for number, content in enumerate([b"", b"mail", good[:-30], good[100:], *flipped]):
        (tmp_path / "bad.zip").write_bytes(content)
        folder = tmp_path / f"new-{number}"
        try:
            with restored(tmp_path / "bad.zip", folder) as db:
                assert (kept(db), faults(db)) == (kept(a.db), [])
        except SetupError as error:
            assert "is damaged, or is no backup" in str(error)
            assert not list(folder.glob("*.*"))
            refused += 1
    assert refused >= 14


def test_a_backup_writes_nothing_outside_the_data_folder(a, tmp_path):
    save(a, tmp_path / "odd.zip")
    with ZipFile(tmp_path / "odd.zip", "a") as archive:
        archive.writestr("data/../../outside.key", "x")

    with pytest.raises(SetupError, match="no usable"):
        restore(tmp_path / "odd.zip", tmp_path / "new", {}, quietly)
    assert not (tmp_path / "outside.key").exists()


def test_a_backup_that_fails_leaves_nothing_and_none_is_overwritten(a, site, tmp_path):
    fill(a)
    (folder := tmp_path / "backups").mkdir()
    small_disk = ["sh", "-c", 'ulimit -f 100; exec "$@"', "sh", *site.program]

    site.failure("backup", folder / "one.zip", program=small_disk)
    assert list(folder.iterdir()) == []
    save(a, folder / "one.zip")
    with pytest.raises(SetupError, match="exists"):
        save(a, folder / "one.zip")


def test_verify_and_backup_name_what_is_damaged_and_the_rest_is_saved(a, site, tmp_path):
    fill(a)
    file = plan_file(a)
    file.write_bytes(PLAN[:-1] + b"?")
    assert site.attempt("verify").stdout == f"file {file.name}: it is damaged\n"
    file.unlink()
    assert faults(a.db) == [f"file {file.name}: it is missing"]

    assert "missing or damaged: 1" in site.failure("backup", tmp_path / "most.zip")
    with restored(tmp_path / "most.zip", tmp_path / "new") as db:
        with db.transaction() as tx:
            tx.execute(text("UPDATE folder_counts SET total = 7 WHERE folder = 'inbox'"))
        *counts, missing = faults(db)
    assert len(counts) == 2 and "inbox is counted as" in counts[0] and "missing" in missing


def test_no_link_that_opens_an_account_outlives_a_restore(a, alice, tmp_path):
    url = a.admin.post("/accounts", json={"address": "dave@a.test"}).json()["setup_url"]
    chosen = {"token": url.rpartition("/")[2], "password": "a long password"}
    feed = alice.call("POST", "/meetings/feed")["url"].partition("/api/v1")[2]
    save(a, tmp_path / "old.zip")
    assert a.http.post("/api/v1/password-resets/confirm", json=chosen).status_code == 201
    alice.call("DELETE", "/meetings/feed")

    restore(tmp_path / "old.zip", tmp_path / "new", {}, quietly)
    a.restart(database_url=f"sqlite:///{tmp_path / 'new' / 'threadpost.db'}")
    again = a.http.post("/api/v1/password-resets/confirm", json=chosen)
    assert (again.status_code, a.http.get(f"/api/v1{feed}").status_code) == (410, 404)
