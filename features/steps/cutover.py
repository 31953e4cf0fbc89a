"""Moving a Domain to another database, and bringing one back from a backup."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

from behave import given, step

from features.world.api import Refused
from features.world.phrases import outcome
from features.world.waiting import require_serial

STREAM = "Stream"
MOST_IN_A_STREAM = 600


@given("{domain:Domain} runs on an SQLite database of its own")
def on_own_sqlite(context, domain):
    require_serial(context)
    # Entered first, so that it is dropped only after the Domain has let go of it.
    context.scratch = context.exit_stack.enter_context(ExitStack())
    context.exit_stack.enter_context(context.stack.domain(domain).on_new_sqlite())


@step("the worker of {domain:Domain} stops")
def stop_worker(context, domain):
    require_serial(context)
    context.stack.domain(domain).stop("worker")


@step("the worker of {domain:Domain} starts")
def start_worker(context, domain):
    context.stack.domain(domain).start("worker")


@step("{domain:Domain} is back, with nobody signing in again")
def is_back(context, domain):
    context.stack.domain(domain).start()
    context.cast.stopped.discard(domain)


@step("the operator of {domain:Domain} moves it to PostgreSQL")
def move(context, domain):
    context.stack.domain(domain).run("move-database", _empty_database(context))


@step('the operator of {domain:Domain} cannot move it to PostgreSQL, being told "{cause:Text}"')
def cannot_move(context, domain, cause):
    server = context.stack.domain(domain)
    _assert_refused(server.run("move-database", _empty_database(context), check=False), cause)


@step("{domain:Domain} refuses to start on its old database")
def refuses_old_database(context, domain):
    command = ["env", "THREADPOST_DATABASE_URL=sqlite:///threadpost.db", "threadpost", "migrate"]
    _assert_refused(context.stack.domain(domain).execute(command), "has left this database")


@step("the operator of {domain:Domain} makes a backup")
def back_up(context, domain):
    server = context.stack.domain(domain)
    context.backup = str(server.home / f"{context.cast.token}.zip")
    context.exit_stack.callback(server.execute, ["rm", "-f", context.backup])
    server.run("backup", context.backup)


@step("the data folder of {domain:Domain} is lost")
def lose_data(context, domain):
    assert hasattr(context, "scratch"), "Give the Domain a database of its own first."
    server = context.stack.domain(domain)
    assert server.execute(["rm", "-r", str(server.data_dir)]).status == 0


@step("the operator of {domain:Domain} restores the backup")
def restore(context, domain):
    context.stack.domain(domain).run("restore", context.backup)


@step('the operator of {domain:Domain} cannot restore over its data, being told "{cause:Text}"')
def cannot_restore(context, domain, cause):
    _assert_refused(context.stack.domain(domain).run("restore", context.backup, check=False), cause)


@step("the operator of {domain:Domain} finds no fault in its storage")
def verify(context, domain):
    assert context.stack.domain(domain).run("verify").stdout == "No faults.\n"


@step("{name:Name} starts writing to {other:Name} without a pause")
def start_stream(context, name, other):
    author, context.stream_ends = context.cast[name], threading.Event()
    thread = author.write([context.cast.address(other)], STREAM, body="0")["thread_id"]
    context.cast.thread_ids.add(thread)

    def write(ends):
        sent = ["0"]
        while len(sent) < MOST_IN_A_STREAM and not ends.wait(0.2):
            sent.append(author.post(f"/threads/{thread}/messages", body=str(len(sent)))["body"])
        return sent

    pool = context.exit_stack.enter_context(ThreadPoolExecutor(1))
    context.exit_stack.callback(context.stream_ends.set)
    context.stream = pool.submit(write, context.stream_ends)


@step("{name:Name} stops writing")
def stop_stream(context, name):
    context.stream_ends.set()
    assert len(context.stream.result()) > 1, f"{name} wrote nothing meanwhile."


@outcome("{name:Name} has each of those messages once")
def has_stream(context, name):
    seen = [message["body"] for message in context.cast[name].messages(STREAM)]
    assert seen == context.stream.result(), f"Sent {context.stream.result()}, and got {seen}."


@step("{names:People} sign in with their old passwords")
def sign_in_again(context, names):
    for name in names:
        context.cast[name].sign_in()


@step("the old session of {name:Name} has ended")
def session_has_ended(context, name):
    _assert_answer("401 unauthorized", lambda: context.cast[name].get("/me"))


@step("{name:Name} notes where his change feed stands")
def note_cursor(context, name):
    context.noted_cursor = context.cast[name].get("/changes")["cursor"]


@step('{name:Name}\'s change feed goes on from there, and names "{subject:Text}"')
def feed_goes_on(context, name, subject):
    person = context.cast[name]
    changes = person.get("/changes", since=context.noted_cursor)["items"]
    assert person.thread(subject)["id"] in [change["thread_id"] for change in changes], changes


@step("{name:Name}'s change feed tells him to fetch everything again")
def feed_has_expired(context, name):
    person = context.cast[name]
    _assert_answer("410 cursor_expired", lambda: person.get("/changes", since=context.noted_cursor))


def _empty_database(context):
    return context.scratch.enter_context(context.stack.empty_postgres_database())


def _assert_refused(outcome, cause):
    assert outcome.status == 1 and cause in outcome.stderr, outcome


def _assert_answer(expected, request):
    try:
        request()
    except Refused as refusal:
        assert refusal.answer == expected, refusal
    else:
        raise AssertionError(f"Expected {expected}, but it was allowed.")
