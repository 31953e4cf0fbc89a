"""Filing, searching, drafting and catching up."""

from features.world.phrases import action, outcome
from features.world.tables import assert_rows, assert_table


@action('{name:Name} labels "{subject:Text}" as "{label:Text}"')
def label_thread(context, name, subject, label):
    person = context.cast[name]
    person.patch(person.thread_path(subject), add_labels=[label])


@action('{name:Name} mutes "{subject:Text}"')
def mute(context, name, subject):
    person = context.cast[name]
    person.patch(person.thread_path(subject), muted=True)


@action("{name:Name} empties the trash")
def empty_trash(context, name):
    context.cast[name].post("/folders/trash/empty")


@action('{names:People} delete "{subject:Text}" for good')
def delete(context, names, subject):
    for person in map(context.cast.__getitem__, names):
        person.delete(person.thread_path(subject))


@outcome("these searches find:")
def searches_find(context):
    seen = []
    for name, search, _ in context.table:
        found = ", ".join(one["subject"] for one in context.cast[name].items("/threads", q=search))
        seen.append({"person": name, "search": search, "subjects": found})
    assert_table(context.table, seen, ordered=True)


@action("{name:Name}'s client goes offline")
def go_offline(context, name):
    context.cursor = context.cast[name].get("/changes")["cursor"]


@outcome("{name:Name}'s client comes back and learns:")
def catch_up(context, name):
    person = context.cast[name]
    subjects = {thread["id"]: thread["subject"] for thread in person.threads()}
    items = person.get("/changes", since=context.cursor)["items"]
    seen = [item | {"about": item.get("label_id") or subjects[item["thread_id"]]} for item in items]
    assert_table(context.table, seen, ordered=True)


@action('{name:Name} drafts to {to:People}: "{subject:Text}"{files:Attaching}')
def draft(context, name, to, subject, files):
    person = context.cast[name]
    uploads = [person.upload(file, context.files.make(file, size)) for file, size in files]
    fields = {"to": context.cast.addresses(to), "subject": subject, "attachments": uploads}
    context.first_etag = person.post("/drafts", **fields)["etag"]


@action('{name:Name} changes the draft "{subject:Text}" on her phone: "{body:Text}"')
def change_draft(context, name, subject, body):
    person = context.cast[name]
    person.patch(_draft_path(person, subject), body=body)


@action('{name:Name} sends the draft "{subject:Text}" from her stale laptop')
def send_stale(context, name, subject):
    person = context.cast[name]
    person.request("POST", f"{_draft_path(person, subject)}/send", {"If-Match": context.first_etag})


@action('{name:Name} sends the draft "{subject:Text}", loses the answer, and sends it again')
def send_twice(context, name, subject):
    person = context.cast[name]
    request = "POST", f"{_draft_path(person, subject)}/send", {"Idempotency-Key": subject}
    first, second = (person.request(*request).json() for _ in range(2))
    assert first == second, f"The repeat was answered {second}, and the first send {first}."


@action('{name:Name} has the draft "{subject:Text}" sent in {seconds:Duration}')
def schedule(context, name, subject, seconds):
    person = context.cast[name]
    person.patch(_draft_path(person, subject), send_in_seconds=seconds)


@action('{name:Name} takes back the draft "{subject:Text}"')
def take_back(context, name, subject):
    person = context.cast[name]
    person.patch(_draft_path(person, subject), send_at=None)


@outcome("{name:Name} has no drafts")
@outcome('{name:Name} has only the draft "{subject:Text}"')
def has_drafts(context, name, subject=None):
    expected = [{"subject": subject, "send_at": None}] if subject else []
    assert_rows(["subject", "send_at"], expected, context.cast[name].items("/drafts"))


def _draft_path(person, subject):
    [found] = [one for one in person.items("/drafts") if one["subject"] == subject]
    return f"/drafts/{found['id']}"
