"""What people do in threads."""

from features.world.phrases import action

WRITES = '{name:Name} writes to {to:People}: "{subject:Text}"'


@action(WRITES + "{files:Attaching}")
@action(WRITES + ' with the body "{body:Text}"{files:Attaching}')
def write(context, name, to, subject, files, body="Hello."):
    cast = context.cast
    content = _content(context, name, body, files)
    cast.thread_ids.add(cast[name].write(cast.addresses(to), subject, **content)["thread_id"])


@action('{name:Name} replies to "{subject:Text}": "{body:Text}"{files:Attaching}')
def reply(context, name, subject, body, files):
    person = context.cast[name]
    person.post(f"{person.thread_path(subject)}/messages", **_content(context, name, body, files))


@action('{name:Name} replies to the "{subject:Text}" from {author:Name}: "{body:Text}"')
def reply_to_one_of_several(context, name, subject, author, body):
    person = context.cast[name]
    [thread] = [
        thread
        for thread in person.threads()
        if thread["subject"] == subject
        and thread["last_sender"]["address"] == context.cast.address(author)
    ]
    person.post(f"/threads/{thread['id']}/messages", body=body)


@action('{name:Name} invites {guests:People} to "{subject:Text}"')
def invite(context, name, guests, subject):
    person = context.cast[name]
    person.post(f"{person.thread_path(subject)}/members", addresses=context.cast.addresses(guests))


@action('{name:Name} leaves "{subject:Text}"')
@action('{name:Name} removes {other:Who} from "{subject:Text}"')
def remove(context, name, subject, other=None):
    person = context.cast[name]
    person.delete(f"{person.thread_path(subject)}/members/{context.cast.address(other or name)}")


@action('{names:People} read "{subject:Text}"')
@action('{names:People} reads "{subject:Text}"')
def read(context, names, subject):
    for person in map(context.cast.__getitem__, names):
        person.patch(person.thread_path(subject), unread=False)


@action('{name:Name} moves "{subject:Text}" to the {folder:w}')
def move(context, name, subject, folder):
    person = context.cast[name]
    person.patch(person.thread_path(subject), folder=folder)


def _content(context, name, body, files):
    person = context.cast[name]
    uploads = [person.upload(file, context.files.make(file, size)) for file, size in files]
    return {"body": body, "attachments": uploads}
