"""Sending a draft, now or at its time. It becomes a message and ceases to be in one commit."""

from collections.abc import Sequence

from sqlalchemy import select

from threadpost.accounts.mandates import MANDATE
from threadpost.accounts.people import PERSON, Person
from threadpost.accounts.tables import accounts
from threadpost.core.addresses import typed_address
from threadpost.core.errors import Problem, invalid
from threadpost.core.transaction import Transaction
from threadpost.mailbox.drafts.stored import (
    StoredDraft,
    find_draft,
    remove_draft,
    take_draft,
    write_draft,
)
from threadpost.outbox.outcomes import Report, Verdict
from threadpost.threads.bounce import send_from_daemon
from threadpost.threads.ledger import open_ledger
from threadpost.threads.schemas import Message
from threadpost.threads.send import Send, send_one
from threadpost.threads.write import Content

SEND_DRAFT = "send_draft"

_HELD_BACK = (
    "Since it was scheduled, your password changed, an API token that wrote it was revoked, or "
    "this Domain was restored from a backup. If it is yours and is still to be sent, schedule it "
    "again."
)


def send_draft(tx: Transaction, author: Person, draft_id: str, if_match: str | None) -> Message:
    return _send(tx, author, take_draft(tx, author.id, draft_id, if_match))


def rehearse(tx: Transaction, author: Person, draft: StoredDraft) -> None:
    """Raises what sending would, while the author is still there to mend it."""
    with tx.connection.begin_nested() as savepoint:
        send_one(tx, _as_send(author, draft))
        savepoint.rollback()


def _send(tx: Transaction, author: Person, draft: StoredDraft) -> Message:
    message = send_one(tx, _as_send(author, draft))
    remove_draft(tx, draft, sent=True, thread_id=message.thread_id, message_id=message.id)
    return message


def _as_send(author: Person, draft: StoredDraft) -> Send:
    content, to = Content(draft.body, draft.body_html), _addresses(draft)
    return Send(
        author, content, draft.file_ids, draft.thread_id, to, draft.subject, frees=draft.size
    )


def _addresses(draft: StoredDraft) -> list[str]:
    addresses = []
    for position, text in enumerate(draft.recipients):
        try:
            addresses += [typed_address(text)] if text.strip() else []
        except ValueError as error:
            raise invalid(f"to[{position}]", str(error)) from None
    if draft.thread_id is None and not addresses:
        raise invalid("to", "names nobody")
    return addresses


def send_due_drafts(tx: Transaction, reports: Sequence[Report]) -> None:
    for report in reports:
        job = report.job
        draft = find_draft(tx, job.payload["account"], job.payload["draft"], lock=True)
        if draft is not None and draft.timer_id == job.id:
            _send_on_time(tx, draft, report)


def _send_on_time(tx: Transaction, draft: StoredDraft, report: Report) -> None:
    account = select(accounts.c.state, *PERSON).where(accounts.c.id == draft.account_id)
    [(state, *person)] = tx.all(account)
    author = Person(*person)
    try:
        if report.outcome.verdict is not Verdict.DONE:
            raise Problem(409, "dropped", "The operator of this Domain removed it from the queue.")
        if not report.job.payload[MANDATE]:
            raise Problem(409, "held_back", _HELD_BACK)
        if state != "active":
            raise Problem(403, "account_disabled", "Your account was disabled at the time.")
        with tx.connection.begin_nested():
            _send(tx, author, draft)
    except Problem as problem:
        _keep_and_tell(tx, author, draft, problem)


def _keep_and_tell(tx: Transaction, author: Person, draft: StoredDraft, problem: Problem) -> None:
    draft.send_at = draft.timer_id = None
    draft.error = {"code": problem.code, "detail": problem.detail}
    write_draft(tx, draft)
    subject = f"Not sent: {draft.subject or 'your scheduled message'}"
    body = (
        f"Your scheduled message was not sent, and is still in your drafts. {problem.detail}\n\n"
        f"Error: {problem.code}\nDraft: {draft.id}"
    )
    with open_ledger(tx) as ledger:
        send_from_daemon(ledger, author.address, subject, body)
