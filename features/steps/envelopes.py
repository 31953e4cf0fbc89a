"""What travelled between Domains, and what became of it."""

from itertools import groupby

from behave import step

from features.world import queues
from features.world.phrases import outcome
from features.world.tables import assert_rows, assert_table, first_column
from features.world.waiting import eventually


@step("the queues have drained")
def drained(context):
    """Comes before every "never". A job that is owed may wait for weeks, so it does not count."""

    def check():
        # Twice, since a delivery can make a job on a Domain that was just found idle.
        for _ in range(2):
            jobs = [job for _, job in queues.unfinished_jobs(context) if job["state"] != "owed"]
            seen = [_job_row(context.cast, job) for job in jobs]
            assert_rows(["from", "to", "carries", "state", "answers"], [], seen)

    eventually(context, 15 * 60 if context.is_serial else 90, check)


@outcome("the queues hold:")
def queues_hold(context):
    seen = [_job_row(context.cast, job) for _, job in queues.unfinished_jobs(context)]
    assert_table(context.table, seen)


@outcome("the envelopes from {names:People} are:")
def envelopes_are(context, names):
    seen = [_job_row(context.cast, job) for name in names for job in _jobs(context, name)]
    assert_table(context.table, seen, one_row_each="to")


@outcome('{name:Name}\'s bounce for "{subject:Text}" names its envelope and:')
def bounce_names(context, name, subject):
    cast, person = context.cast, context.cast[name]
    [bounce] = person.messages(f"Delivery failed: {subject}")
    text, thread_id = cast.short(bounce["body"]), person.thread(subject)["id"]
    ids = [job["envelope_id"] for job in _jobs(context, name) if job["thread_id"] == thread_id]
    missing = [words for words in first_column(context.table) if words not in text]
    assert not missing, f"The bounce does not name {missing}:\n{text}"
    assert any(each in text for each in ids), f"The bounce names none of {ids}:\n{text}"


@outcome("no request to {domain:Domain} has contained:")
def never_sent(context, domain):
    cast = context.cast
    requests = context.stack.proxy.exchanges(cast.domain(domain), containing=cast.token)
    for text in first_column(context.table):
        senders = [request.sender for request in requests if text in request.body]
        assert not senders, f'"{text}" was sent to {domain} by {senders}.'


@outcome("{domain:Domain} has accepted a batch")
def accepted_batch(context, domain):
    requests = context.stack.proxy.exchanges(domain, containing=context.cast.token)
    seen = [(request.path, request.status) for request in requests]
    assert ("/api/v1/federation/batch", 200) in seen, f"Its requests and answers were {seen}."


@outcome("no email has left any Domain containing:")
def never_emailed(context):
    for text in first_column(context.table):
        emails = context.stack.mail.messages(containing=text)
        leaks = [email.raw for email in emails if context.cast.token in "".join(email.to)]
        assert not leaks, f'"{text}" left by ordinary email:\n{leaks[0]}'


def _jobs(context, name):
    person = context.cast[name]
    jobs = context.cast.admin(person.domain).items("/envelopes", address=person.address)
    return [job for job in jobs if job["envelope_id"]]


def _job_row(cast, job):
    """A run of equal answers is shown once, since their number depends on the jitter."""
    answers = [str(attempt["status"] or "none") for attempt in job["attempts"]]
    return job | {
        "from": cast.short(job["address"] or ""),
        "to": cast.short(job["peer"] or ""),
        "recipients": cast.shorts(job["recipients"] or []),
        "carries": "history" if job["history"] else "notice" if job["notice"] else "message",
        "answers": ", ".join(answer for answer, _ in groupby(answers)),
    }
