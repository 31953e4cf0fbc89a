"""A draft as it is stored, and the writing of each change to it."""

from dataclasses import asdict, dataclass, field

from sqlalchemy import select

from threadpost.changes.record import News, record
from threadpost.core.errors import Problem, not_found
from threadpost.core.idempotency import forget_answers
from threadpost.core.transaction import Transaction
from threadpost.files.holds import release
from threadpost.files.tables import files
from threadpost.mailbox.tables import drafts
from threadpost.mailbox.timers import cancel_timer
from threadpost.threads.counts import DRAFTS, add_to_counts
from threadpost.threads.gate import normal_id


@dataclass(slots=True)
class StoredDraft:
    id: str
    account_id: int
    version: int = 0
    updated_at: int = 0
    thread_id: str | None = None
    send_at: int | None = None
    timer_id: int | None = None
    error: dict[str, str] | None = None
    size: int = 0
    file_ids: list[str] = field(default_factory=list)
    recipients: list[str] = field(default_factory=list)
    subject: str = ""
    body: str = ""
    body_html: str | None = None

    @property
    def etag(self) -> str:
        return f'"{self.version}"'


def find_draft(
    tx: Transaction, account_id: int, draft_id: str, *, lock: bool = False
) -> StoredDraft | None:
    query = select(drafts).where(
        drafts.c.id == normal_id(draft_id), drafts.c.account_id == account_id
    )
    row = tx.first(query.with_for_update() if lock else query)
    return StoredDraft(**row._asdict()) if row else None


def take_draft(
    tx: Transaction, account_id: int, draft_id: str, if_match: str | None
) -> StoredDraft:
    """For changing. A proxy that compresses may have made the tag weak, so that is overlooked."""
    draft = find_draft(tx, account_id, draft_id, lock=True)
    if draft is None:
        raise not_found("draft")
    tags = {tag.strip().removeprefix("W/").strip('"') for tag in (if_match or "").split(",")}
    if if_match is not None and tags.isdisjoint({"*", str(draft.version)}):
        detail = "The draft has changed since you fetched it. Fetch it again."
        raise Problem(412, "draft_changed", detail, field="If-Match")
    return draft


def write_draft(tx: Transaction, draft: StoredDraft, growth: int = 0) -> None:
    is_new = draft.version == 0
    draft.version, draft.updated_at = draft.version + 1, tx.now
    (tx.insert if is_new else tx.update)(drafts, [asdict(draft)])
    kind = "draft.created" if is_new else "draft.updated"
    record(tx, [News(draft.account_id, kind, {"draft_id": draft.id})])
    add_to_counts(tx, {(draft.account_id, DRAFTS): (int(is_new), 0, growth)})


def remove_draft(tx: Transaction, draft: StoredDraft, **about: str | bool) -> None:
    cancel_timer(tx, draft.timer_id)
    tx.execute(drafts.delete().where(drafts.c.id == draft.id))
    release(tx, files.c.id.in_(draft.file_ids))
    forget_answers(tx, draft.account_id, [draft.id])
    record(tx, [News(draft.account_id, "draft.deleted", {"draft_id": draft.id, **about})])
    add_to_counts(tx, {(draft.account_id, DRAFTS): (-1, 0, -draft.size)})
