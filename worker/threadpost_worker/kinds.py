"""Every kind of job, and the feature that owns it."""

import asyncio
from functools import partial

from threadpost.accounts.emails import EMAIL
from threadpost.chat.failures import settle_chat
from threadpost.chat.marks import CHAT_READ, settle_receipts
from threadpost.chat.pack import pack_chat, pack_receipts
from threadpost.core.clock import DAY, HOUR, SECOND
from threadpost.core.database import Database
from threadpost.files.holds import ERASE_BLOB
from threadpost.files.store import BlobStore
from threadpost.mailbox.drafts.send import SEND_DRAFT, send_due_drafts
from threadpost.mailbox.erase_content import then_erase
from threadpost.mailbox.snooze import END_SNOOZE, end_snoozes
from threadpost.meetings.deliveries import MEETING, RSVP
from threadpost.meetings.pack import pack_answers, pack_revisions
from threadpost.meetings.settle import settle_answers, settle_revisions
from threadpost.outbox.jobs import Job
from threadpost.outbox.outcomes import DONE, Outcome
from threadpost.peers.client import PeerClient
from threadpost.peers.directory import Directory
from threadpost.threads.conversation import CHAT, MAIL
from threadpost.threads.pack import pack_mail
from threadpost.threads.settle import settle
from threadpost_worker.job_kind import JobKind, JobKinds
from threadpost_worker.mailer import Mailer
from threadpost_worker.registrar_kinds import registrar_kinds


def job_kinds(db: Database, store: BlobStore, client: PeerClient, directory: Directory) -> JobKinds:
    budget = db.settings.retry_budget_seconds * SECOND
    return {
        MAIL: JobKind(budget, pack=pack_mail, settle=then_erase(settle)),
        CHAT: JobKind(min(budget, HOUR), pack=pack_chat, settle=then_erase(settle_chat)),
        CHAT_READ: JobKind(min(budget, HOUR), pack=pack_receipts, settle=settle_receipts),
        SEND_DRAFT: JobKind(budget, settle=send_due_drafts),
        END_SNOOZE: JobKind(budget, settle=end_snoozes),
        MEETING: JobKind(budget, pack=pack_revisions, settle=settle_revisions),
        RSVP: JobKind(budget, pack=pack_answers, settle=settle_answers),
        EMAIL: JobKind(30 * DAY, perform=Mailer(db).send),  # no bounce would tell of its loss
        **registrar_kinds(db, directory, budget),
        ERASE_BLOB: JobKind(365 * DAY, perform=partial(_erase_blob, store)),
    }


async def _erase_blob(store: BlobStore, job: Job) -> Outcome:
    await asyncio.to_thread(store.delete, job.payload["key"])
    return DONE
