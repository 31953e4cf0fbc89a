"""What people do and see in chats. A chat is `the group "Crew"` or `the chat with Bob`."""

import parse
from behave import register_type

from features.world.phrases import WHO, action, outcome
from features.world.tables import assert_table
from features.world.views import message_row


@parse.with_pattern(rf'the group "[^"]+"|the chat with {WHO}')
def _title(text):
    """A group's name, or "with Bob"."""
    return text.removeprefix("the group ").removeprefix("the chat ").strip('"')


register_type(Chat=_title)


@action('{name:Name} starts the group "{title:Text}" with {others:People}')
def start_group(context, name, title, others):
    context.cast[name].post("/chats", to=context.cast.addresses(others), name=title)


@action('{name:Name} says to {other:Who}: "{body:Text}"')
def say_to(context, name, other, body):
    person = context.cast[name]
    chat = person.post("/chats", to=[context.cast.address(other)])
    person.post(f"/chats/{chat['id']}/messages", body=body)


@action('{name:Name} says in {title:Chat}: "{body:Text}"{files:Attaching}')
def say_in(context, name, title, body, files):
    person = context.cast[name]
    uploads = [person.upload(file, context.files.make(file, size)) for file, size in files]
    person.post(f"{_path(context, name, title)}/messages", body=body, attachments=uploads)


@action("{name:Name} adds {guests:People} to {title:Chat}")
def add(context, name, guests, title):
    addresses = context.cast.addresses(guests)
    context.cast[name].post(f"{_path(context, name, title)}/members", addresses=addresses)


@action("{name:Name} leaves {title:Chat}")
def leave(context, name, title):
    person = context.cast[name]
    person.delete(f"{_path(context, name, title)}/members/{person.address}")


@action("{name:Name} hides {title:Chat}")
def hide(context, name, title):
    context.cast[name].delete(_path(context, name, title))


@action("{name:Name} catches up on {title:Chat}")
def catch_up(context, name, title):
    person, path = context.cast[name], _path(context, name, title)
    person.patch(path, read_through=max(one["arrival"] for one in person.items(f"{path}/messages")))


@outcome("everyone's chats are:")
def everyones_chats(context):
    """Whoever has no row must be shown no chat."""
    cast = context.cast
    seen = [_row(cast, person, one) for person in cast.present for one in person.items("/chats")]
    assert_table(context.table, seen, one_row_each="person")


@outcome("for {names:People} {title:Chat} reads:")
def chat_reads(context, names, title):
    for name in names:
        messages = context.cast[name].items(f"{_path(context, name, title)}/messages")
        seen = [_message_row(context.cast, one) for one in messages]
        assert_table(context.table, seen, ordered=True, title=f"{title}, as {name} sees it:")


def _path(context, name, title):
    person = context.cast[name]
    chats = [_row(context.cast, person, one) for one in person.items("/chats")]
    found = [one for one in chats if one["chat"] == title]
    assert len(found) == 1, f"{name} should have one chat {title}: {[c['chat'] for c in chats]}"
    return f"/chats/{found[0]['id']}"


def _row(cast, person, chat):
    members = [member["address"] for member in chat["members"]]
    others = cast.shorts(address for address in members if address != person.address)
    return {
        "id": chat["id"],
        "person": person.name,
        "chat": chat["name"] or f"with {others}",
        "members": cast.shorts(members),
        "messages": chat["message_count"],
        "unread": chat["unread_count"],
    }


def _message_row(cast, message):
    if failure := message["failure"]:
        text = f"({failure['error']}: {cast.shorts(failure['addresses'])})"
        return {"from": "", "text": text, "files": "", "delivered": "", "read": ""}
    counts = message["receipts"] or {"delivered": "", "read": ""}
    return message_row(cast, message) | counts
