"""Drafts as the API shows them."""

from sqlalchemy import select, tuple_

from threadpost.core.clock import rfc3339
from threadpost.core.errors import not_found
from threadpost.core.paging import Page, cut_page, read_cursor
from threadpost.core.settings import MIB
from threadpost.core.transaction import Transaction
from threadpost.files.holds import find_files
from threadpost.files.schemas import Attachment
from threadpost.mailbox.drafts.schemas import Draft
from threadpost.mailbox.drafts.stored import StoredDraft, find_draft
from threadpost.mailbox.tables import drafts
from threadpost.threads.gate import normal_id

_MOST_TEXT_ON_A_PAGE = 16 * MIB
_KEY = (drafts.c.updated_at, drafts.c.id)


def read_draft(tx: Transaction, account_id: int, draft_id: str) -> Draft:
    if draft := find_draft(tx, account_id, draft_id):
        return show_draft(tx, draft)
    raise not_found("draft")


def list_drafts(
    tx: Transaction, account_id: int, thread_id: str | None, limit: int, cursor: str | None
) -> Page[Draft]:
    query = select(*_KEY).where(drafts.c.account_id == account_id)
    if thread_id is not None:
        query = query.where(drafts.c.thread_id == normal_id(thread_id))
    if cursor:
        before = tuple_(*read_cursor(cursor, int, str), types=[part.type for part in _KEY])
        query = query.where(tuple_(*_KEY) < before)
    keys = tx.all(query.order_by(*(part.desc() for part in _KEY)).limit(limit + 1))
    items, text = [], 0
    for key in keys[:limit]:
        items.append(draft := read_draft(tx, account_id, key.id))
        text += len(draft.body) + len(draft.body_html or "")
        if text > _MOST_TEXT_ON_A_PAGE:
            break
    return Page[Draft](items=items, next_cursor=cut_page(keys, len(items), tuple)[1])


def show_draft(tx: Transaction, draft: StoredDraft) -> Draft:
    files = find_files(tx, draft.file_ids)
    return Draft(
        id=draft.id,
        etag=draft.etag,
        thread_id=draft.thread_id,
        to=draft.recipients,
        subject=draft.subject,
        body=draft.body,
        body_html=draft.body_html,
        attachments=[Attachment.of(files[file_id]) for file_id in draft.file_ids],
        send_at=None if draft.send_at is None else rfc3339(draft.send_at),
        error=draft.error,
        updated_at=rfc3339(draft.updated_at),
    )
