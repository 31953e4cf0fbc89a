"""Saving and discarding a draft."""

from threadpost.accounts.mandates import MANDATE, join_mandate
from threadpost.accounts.people import Person
from threadpost.accounts.sessions import Session
from threadpost.accounts.set_password import lock_signed_in
from threadpost.core.clock import SECOND
from threadpost.core.errors import Problem, invalid
from threadpost.core.ids import new_uuid
from threadpost.core.transaction import Transaction
from threadpost.files.holds import DRAFT, attach, find_files, release
from threadpost.files.tables import files
from threadpost.mailbox.drafts.read import show_draft
from threadpost.mailbox.drafts.schemas import Draft, DraftFields
from threadpost.mailbox.drafts.send import SEND_DRAFT, rehearse
from threadpost.mailbox.drafts.stored import StoredDraft, remove_draft, take_draft, write_draft
from threadpost.mailbox.timers import cancel_timer, chosen_moment, set_timer
from threadpost.threads.compose import gather_files
from threadpost.threads.gate import check_may_write, find_seat
from threadpost.threads.quota import Quota

_LEAST_SIZE = 256  # so that the quota also bounds how many empty drafts there are


def create_draft(tx: Transaction, session: Session, fields: DraftFields) -> Draft:
    return _save(tx, session, StoredDraft(new_uuid(tx.now), session.person.id), fields)


def update_draft(
    tx: Transaction, session: Session, draft_id: str, if_match: str | None, fields: DraftFields
) -> Draft:
    return _save(tx, session, _take(tx, session, draft_id, if_match), fields)


def discard_draft(tx: Transaction, session: Session, draft_id: str, if_match: str | None) -> None:
    remove_draft(tx, _take(tx, session, draft_id, if_match))


def _take(tx: Transaction, session: Session, draft_id: str, if_match: str | None) -> StoredDraft:
    draft = take_draft(tx, session.person.id, draft_id, if_match)
    _check_may_schedule(session, draft)
    return draft


def _check_may_schedule(session: Session, draft: StoredDraft) -> None:
    """Whoever can change a draft that is waiting to be sent can send anything."""
    if draft.send_at is not None and session.scopes is not None and "send" not in session.scopes:
        detail = "A draft with a send_at takes the scope send, as well as draft."
        raise Problem(403, "insufficient_scope", detail)


def _save(tx: Transaction, session: Session, draft: StoredDraft, fields: DraftFields) -> Draft:
    author, old_size = session.person, draft.size
    _set_text(tx, author, draft, fields)
    if "attachments" in fields.model_fields_set:
        _set_files(tx, author, draft, fields.attachments)
    draft.size, draft.error = _measure(tx, draft), None
    Quota(tx, [author.id]).spend(author.id, draft.size - old_size)
    if not fields.model_fields_set.isdisjoint({"send_at", "send_in_seconds"}):
        lock_signed_in(tx, session)
        _set_time(tx, session, draft, fields)
    elif draft.timer_id is not None:
        lock_signed_in(tx, session)
        join_mandate(tx, draft.timer_id, session.id)
    _check_may_schedule(session, draft)
    if draft.send_at is not None:
        rehearse(tx, author, draft)
    write_draft(tx, draft, draft.size - old_size)
    return show_draft(tx, draft)


def _set_text(tx: Transaction, author: Person, draft: StoredDraft, fields: DraftFields) -> None:
    given = fields.model_fields_set
    for name in given & {"subject", "body", "body_html"}:
        setattr(draft, name, getattr(fields, name))
    if "to" in given:
        draft.recipients = fields.to
    if "thread_id" in given and fields.thread_id != draft.thread_id:
        draft.thread_id = (
            None if fields.thread_id is None else _thread(tx, author, fields.thread_id)
        )
    if draft.thread_id is not None and draft.recipients:
        raise invalid("to", "a reply goes to the thread's members. Invite anyone else first")


def _thread(tx: Transaction, author: Person, thread_id: str) -> str:
    seat = find_seat(tx, author, thread_id)
    check_may_write(seat)
    return seat.conversation.federation_id


def _set_files(tx: Transaction, author: Person, draft: StoredDraft, file_ids: list[str]) -> None:
    """Those that it holds already keep their ids."""
    wanted = gather_files(tx, author, file_ids)
    new = [file for file in wanted if file.id not in draft.file_ids]
    held = dict(zip(new, attach(tx, new, DRAFT, author.id), strict=True))
    release(tx, files.c.id.in_({*draft.file_ids} - {file.id for file in wanted}))
    draft.file_ids = [held.get(file, file).id for file in wanted]


def _measure(tx: Transaction, draft: StoredDraft) -> int:
    texts = [*draft.recipients, draft.subject, draft.body, draft.body_html or ""]
    attached = sum(file.size for file in find_files(tx, draft.file_ids).values())
    return max(_LEAST_SIZE, sum(map(len, texts)) + attached)


def _set_time(tx: Transaction, session: Session, draft: StoredDraft, fields: DraftFields) -> None:
    cancel_timer(tx, draft.timer_id)
    draft.send_at = draft.timer_id = None
    if fields.send_in_seconds is not None:
        draft.send_at = tx.now + fields.send_in_seconds * SECOND
    elif fields.send_at is not None:
        draft.send_at = chosen_moment(tx, fields.send_at, "send_at")
    if draft.send_at is not None:
        payload = {"draft": draft.id, MANDATE: [session.id]}
        draft.timer_id = set_timer(tx, SEND_DRAFT, session.person, draft.send_at, **payload)
