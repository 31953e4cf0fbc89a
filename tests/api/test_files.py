from urllib.parse import quote

from tests.support.machine import eventually
from tests.support.person import problem


def test_odd_names_arrive_and_download_under_a_safe_one(network, alice, bob):
    names = {
        "a\x10.png": "a_.png",
        "報告.pdf": "報告.pdf",
        "../../x": "x",
        "..\\..": "file",
        'a\r\nSet-Cookie: "b".txt': 'a__Set-Cookie: "b".txt',
        "\u202efdp.exe": "_fdp.exe",
        "é" * 300 + ".txt": "é" * 125 + ".txt",
    }
    uploads = [alice.upload(name, name.encode())["id"] for name in names]
    thread = alice.write(bob, attachments=uploads)
    network.drain()

    files = bob.messages(thread)[0]["attachments"]
    for file, (typed, safe) in zip(files, names.items(), strict=True):
        answer = bob.http.get(f"/attachments/{file['id']}")
        assert (file["name"], answer.content) == (safe, typed.encode())
        assert answer.headers["content-disposition"].endswith(f"UTF-8''{quote(safe, safe='')}")
        assert answer.headers["x-content-type-options"] == "nosniff"
        assert answer.headers["content-security-policy"].startswith("sandbox")
        assert "set-cookie" not in answer.headers


def test_ranges_are_served(alice):
    path = f"/attachments/{alice.upload('digits', b'0123456789')['id']}"

    def fetch(wanted):
        answer = alice.http.get(path, headers={"Range": wanted})
        return answer.status_code, answer.headers.get("content-range"), answer.content

    assert fetch("bytes=2-4") == (206, "bytes 2-4/10", b"234")
    assert (
        fetch("bytes=8-")
        == fetch("bytes=-2")
        == fetch("bytes=8-99")
        == (206, "bytes 8-9/10", b"89")
    )
    assert fetch("bytes=4-2") == fetch("lines=1-2") == (200, None, b"0123456789")
    assert fetch("bytes=10-")[:2] == (416, "bytes */10")


def test_limits_are_kept_at_upload_and_at_compose(network):
    domain = network.add("a.test", max_attachment_bytes=3000, max_envelope_bytes=8000)
    alice = domain.person("alice")
    for content in (b"x" * 3001, iter([b"x" * 2000] * 2)):
        answer = alice.http.post("/uploads?name=big", content=content)
        assert problem(answer)[:2] == (413, "too_large")

    files = [alice.upload("fits", bytes([byte]) * 3000)["id"] for byte in (1, 2)]
    answer = alice.http.post(
        "/threads", json={"to": ["x@b.test"], "body": "", "attachments": files}
    )
    assert problem(answer) == (413, "too_large", "attachments")


def test_a_file_can_be_sent_on_and_is_stored_once(a, alice, ann):
    first = alice.write(ann, attachments=[alice.upload("plan", b"the plan")["id"]])
    [file] = ann.messages(first)[0]["attachments"]
    sam = a.person("sam")
    [copy] = sam.messages(ann.write(sam, attachments=[file["id"]]))[0]["attachments"]

    assert sam.http.get(f"/attachments/{copy['id']}").content == b"the plan"
    assert sam.http.get(f"/attachments/{file['id']}").status_code == 404
    assert a.admin.get("/storage").json() == {"blobs": 1, "bytes": 8}


def test_someone_who_left_cannot_fetch_a_later_file(alice, ann):
    thread = alice.write(ann)
    ann.leave(thread)
    [file] = alice.reply(thread, attachments=[alice.upload("later", b"x")["id"]])["attachments"]

    assert ann.http.get(f"/attachments/{file['id']}").status_code == 404


def test_an_upload_that_is_never_sent_is_erased(network, a, alice):
    alice.upload("forgotten", b"one")
    alice.write(alice, attachments=[alice.upload("sent", b"two")["id"]])
    network.pass_time(hours=25)

    def stored():
        return [path for path in (a.data_dir / "blobs").rglob("*") if path.is_file()]

    eventually(lambda: len(stored()) == 1)
    assert stored()[0].read_bytes() == b"two"
