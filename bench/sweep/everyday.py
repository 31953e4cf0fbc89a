"""What people and their clients do all day. Each errand mostly undoes what it did."""

from datetime import UTC, datetime, timedelta

from threadpost.threads.conversation import CHAT, MAIL

from . import cast
from .caller import Caller, Errands, dice
from .cast import new_name

ERRANDS = Errands()


def words(count: int) -> str:
    return cast.prose(dice, count)


def new_thread(me: Caller) -> str:
    new = {"to": me.others(1), "subject": words(4), "body": words(25)}
    return me("POST /threads", body=new)["thread_id"]


def _from_now(days: float) -> str:
    return f"{datetime.now(UTC) + timedelta(days):%Y-%m-%dT%H:00:00Z}"


@ERRANDS.add
def list_mail(me: Caller) -> None:
    me("GET /threads inbox")
    cursor = me("GET /threads first 10", folder="archive", limit=10)["next_cursor"] or ""
    me("GET /threads next 10", folder="archive", limit=10, cursor=cursor)
    me("GET /threads folder", folder=dice.choice(["archive", "sent"]))
    me("GET /threads small folder", folder=dice.choice(["starred", "spam", "snoozed"]), limit=10)
    me("GET /threads label", label=dice.choice(cast.LABELS[:2]))
    me("GET /threads label in a folder", label=dice.choice(cast.LABELS), folder="inbox")
    me("GET /folders")
    me("GET /folders/{}", dice.choice(["inbox", "starred", "drafts"]))


@ERRANDS.add
def search(me: Caller) -> None:
    """A page of 10, so that both sets have enough matches to fill it, or neither."""
    common, middling = dice.choice(cast.WORDS[:20]), dice.choice(cast.WORDS[50:200])
    cases = {
        "common word": common,
        "rare word": dice.choice(cast.WORDS[-5000:]),
        "two words": f"{common} {middling}",
        "phrase": f'"{common} {dice.choice(cast.WORDS[:3])}"',
        "prefix": f"{middling[:4]}*",
        "from": f"from:friend{dice.randrange(20)}",
        "has:attachment": "has:attachment",
        "is:unread": "is:unread",
        "is:starred": "is:starred",
        "word in the inbox": f"in:inbox {common}",
        "word with a label": f"label:work {common}",
        "word before a date": f"before:{_from_now(-dice.randint(30, 300))[:10]} {common}",
    }
    for case, text in cases.items():
        page = me(f"GET /threads search: {case}", q=text, limit=10)
        if case == "common word" and page["next_cursor"]:
            me("GET /threads search: next page", q=text, limit=10, cursor=page["next_cursor"])
    me("GET /threads search: 50 of a common word", q=dice.choice(cast.WORDS[:20]))


@ERRANDS.add
def read_mail(me: Caller) -> None:
    thread = dice.choice(me.threads)
    me("GET /threads/{}", thread)
    me("GET /threads/{}/messages", thread)
    if me.is_big:
        me("GET /threads/{}/messages long", me.long[MAIL], order=dice.choice(["asc", "desc"]))


@ERRANDS.add
def file_mail(me: Caller) -> None:
    thread, some = dice.choice(me.threads), dice.sample(me.threads, 10)
    label = [dice.choice(cast.LABELS)]
    for patch in ({"add_labels": label, "unread": True}, {"remove_labels": label, "unread": False}):
        me("PATCH /threads/{}", thread, body=patch)
    for muted in (True, False):
        me("POST /threads/batch", body={"ids": some, "patch": {"muted": muted}})


@ERRANDS.add
def reply(me: Caller) -> None:
    """The long thread has a remote member, and so have these."""
    me("POST /threads/{}/messages", dice.choice(me.threads), body={"body": words(25)})
    if me.is_big:
        me("POST /threads/{}/messages long", me.long[MAIL], body={"body": words(25)})


@ERRANDS.add
def write_and_delete(me: Caller) -> None:
    thread = new_thread(me)
    me("POST /threads/{}/members", thread, body={"addresses": me.others(1)})
    me("DELETE /threads/{}/members/{}", thread, me.address)
    me("DELETE /threads/{}", thread)
    me("POST /threads/batch/delete", body={"ids": [new_thread(me)]})


@ERRANDS.add
def draft_with_a_file(me: Caller) -> None:
    file = me("POST /uploads", body=dice.randbytes(20_000), name="notes.pdf")["id"]
    me("GET /attachments/{}", file)
    me("POST /tickets", body={"path": f"/attachments/{file}"})
    draft = me("POST /drafts", body={"to": me.others(1), "attachments": [file]})["id"]
    me("PATCH /drafts/{}", draft, body={"body": words(25), "body_html": f"<p>{words(25)}</p>"})
    me("GET /drafts/{}", draft)
    me("GET /drafts", limit=10)
    me("GET /drafts of a thread", thread_id=dice.choice(me.threads))
    me("DELETE /threads/{}", me("POST /drafts/{}/send", draft)["thread_id"])
    me("DELETE /drafts/{}", me("POST /drafts", body={"body": words(5)})["id"])
    me("GET /storage")


@ERRANDS.add
def keep_labels(me: Caller) -> None:
    name = me("POST /labels", body={"name": new_name()})["id"]
    me("PATCH /labels/{}", name, body={"color": "#2a7f62"})
    me("GET /labels/{}", name)
    me("GET /labels")
    me("DELETE /labels/{}", name)


@ERRANDS.add
def find_people(me: Caller) -> None:
    known = me("GET /contacts", limit=10)["items"]
    me("GET /contacts two letters", q=dice.choice(cast.WORDS)[:2], limit=10)
    me("GET /contacts a whole name", q=cast.name(dice.randrange(150)), limit=10)
    me("DELETE /contacts/{}", dice.choice(known)["address"])
    me("GET /addresses/{}", dice.choice([*me.others(1), f"friend@{dice.choice(cast.PEERS)}"]))
    sender = me("POST /blocks", body={"sender": f"{new_name()}.test"})["sender"]
    me("GET /blocks")
    me("DELETE /blocks/{}", sender)


@ERRANDS.add
def follow(me: Caller) -> None:
    cursor = me("GET /changes")["cursor"]
    me("POST /threads/batch", body={"ids": dice.sample(me.threads, 10), "patch": {"unread": False}})
    me("GET /changes since", since=cursor)
    me("GET /events")


@ERRANDS.add
def chat(me: Caller) -> None:
    one = dice.choice(me.chats)
    me("GET /chats", limit=10)
    me("GET /chats search", q=dice.choice(cast.WORDS[:200]), limit=10)
    me("GET /chats/counts")
    for case, key in [("", one), *([(" long", me.long[CHAT])] if me.is_big else [])]:
        me("GET /chats/{}" + case, key)
        me("GET /chats/{}/messages" + case, key, order="desc")
        said = me("POST /chats/{}/messages" + case, key, body={"body": words(8)})
        me("PATCH /chats/{}" + case, key, body={"read_through": said["arrival"]})


@ERRANDS.add
def start_a_group(me: Caller) -> None:
    first, second = me.others(2)
    group = me("POST /chats", body={"to": [first], "name": words(2)})["id"]
    me("POST /chats/{}/members", group, body={"addresses": [second]})
    me("DELETE /chats/{}/members/{}", group, me.address)
    me("DELETE /chats/{}", group, erase=True)


@ERRANDS.add
def look_at_meetings(me: Caller) -> None:
    day = dice.randint(-300, 20)
    me("GET /meetings", **{"from": _from_now(day), "to": _from_now(day + 7)}, limit=10)
    me("GET /meetings/invitations", limit=10)
    me("GET /meetings/feed")
    me("GET /meetings/counts")


@ERRANDS.add
def call_a_meeting(me: Caller) -> None:
    day, guest = dice.randint(400, 700), me.site.guest
    new = {"title": words(3), "start": _from_now(day), "end": _from_now(day + 0.1)}
    new |= {"attendees": [guest.address], "repeat": {"frequency": "weekly", "count": 4}}
    meeting = me("POST /meetings", body=new)
    key = meeting["id"]
    me("GET /meetings/{}", key)
    me("GET /meetings/{}.ics", key)
    me("PATCH /meetings/{}", key, body={"title": words(4)})
    me("PATCH /meetings/{}/occurrences/{}", key, meeting["start"], body={"title": words(5)})
    me("POST /meetings/{}/attendees", key, body={"addresses": [cast.address(3)]})
    me("DELETE /meetings/{}/attendees/{}", key, cast.address(3))
    guest("POST /meetings/{}/answers", key, body={"answer": "yes"})
    me("GET /meetings/{}/revisions", key)
    me("POST /meetings/{}/cancel", key)
    me("DELETE /meetings/{}", key)
    me("POST /meetings/{}/unhide", key)


@ERRANDS.add
def look_at_settings(me: Caller) -> None:
    me("PATCH /me", body={"name": me("GET /me")["name"]})
    me("PATCH /me/real-email", body={"notifications": dice.random() < 0.5})
    for path in ("/me/real-email", "/me/totp", "/sessions", "/tokens", "/audit", "/domain"):
        me(f"GET {path}")


@ERRANDS.add
def watch_the_domain(me: Caller) -> None:
    operator = me.as_operator()
    operator("GET /admin/accounts")
    operator("GET /admin/queue", limit=10)
    operator("GET /admin/envelopes", address=me.address, limit=10)
    operator("GET /admin/peers")
    me.as_operator("metrics.token")("GET /metrics")
