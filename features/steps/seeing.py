"""What people see in their mailboxes."""

from features.world.phrases import outcome
from features.world.tables import assert_rows, assert_table
from features.world.views import message_row, thread_row


@outcome("everyone sees:")
def everyone_sees(context):
    """Every thread of everyone whose Domain is up: whoever has no row must hold nothing."""
    assert_table(context.table, _thread_rows(context), one_row_each="person")


@outcome("nobody sees anything")
def nobody_sees_anything(context):
    assert_rows(["person", "folder", "subject"], [], _thread_rows(context))


@outcome("{name:Name}'s {folder:w} lists, from the top:")
def folder_lists(context, name, folder):
    person = context.cast[name]
    threads = person.items("/threads", folder=folder)
    assert_table(
        context.table, [thread_row(context.cast, person, t) for t in threads], ordered=True
    )


@outcome('for {names:People} the thread "{subject:Text}" reads:')
def thread_reads(context, names, subject):
    for name in names:
        seen = _message_rows(context, name, subject)
        assert_table(context.table, seen, ordered=True, title=f'"{subject}" as {name} sees it:')


@outcome('{names:People} find in "{subject:Text}", in any order:')
def thread_holds(context, names, subject):
    for name in names:
        seen = _message_rows(context, name, subject)
        assert_table(context.table, seen, title=f'"{subject}" as {name} sees it:')


@outcome('the thread "{subject:Text}" reads the same for everyone')
@outcome('the thread "{subject:Text}" reads the same for {names:People}')
def thread_reads_the_same(context, subject, names=None):
    cast = context.cast
    first, *others = names or [person.name for person in cast.present]
    messages = _message_rows(context, first, subject)
    thread = thread_row(cast, cast[first], cast[first].thread(subject))
    for name in others:
        title = f'"{subject}" as {first} sees it, and as {name} does:'
        seen = _message_rows(context, name, subject)
        assert_rows(["sent_at", "from", "text", "files"], messages, seen, ordered=True, title=title)
        seen_thread = thread_row(cast, cast[name], cast[name].thread(subject))
        assert_rows(["id", "members"], [thread], [seen_thread], title=title)


@outcome('{name:Name} sees the delivery of "{subject:Text}" as:')
def delivery(context, name, subject):
    """Of the last message that this person wrote on the thread."""
    rows = _message_rows(context, name, subject)
    *_, last = (row for row in rows if row["from"] == name and row["kind"] == "message")
    seen = [each | {"to": context.cast.short(each["address"])} for each in last["delivery"]]
    assert_table(context.table, seen, one_row_each="to")


def _thread_rows(context):
    cast = context.cast
    return [thread_row(cast, person, each) for person in cast.present for each in person.threads()]


def _message_rows(context, name, subject):
    return [message_row(context.cast, each) for each in context.cast[name].messages(subject)]
