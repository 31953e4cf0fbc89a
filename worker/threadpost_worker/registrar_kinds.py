"""The jobs that reach people who have no Domain (8)."""

from functools import partial

from threadpost.accounts.real_email import REAL_EMAIL_CONFIRMED
from threadpost.core.clock import DAY
from threadpost.core.database import Database
from threadpost.mailbox.erase_content import then_erase
from threadpost.peers.directory import Directory
from threadpost.registrar.announce import ANNOUNCE_CLAIM, tell_peer
from threadpost.registrar.claim import follow_real_emails
from threadpost.registrar.compare import COMPARE_MAILBOXES, compare
from threadpost.registrar.redirect import redirect
from threadpost.registrar.release import RELEASE_BINDING, tell_registrar
from threadpost.registrar.sponsor import Sponsor
from threadpost.registrar.tend import tend
from threadpost.threads.guests import TEND_MAILBOX
from threadpost.threads.settle import RESOLVE
from threadpost_worker.job_kind import JobKind

_PATIENCE_WITH_A_PEER = 30 * DAY


def registrar_kinds(db: Database, directory: Directory, budget: int) -> dict[str, JobKind]:
    return {
        RESOLVE: JobKind(budget, perform=Sponsor(db, directory).find, settle=then_erase(redirect)),
        TEND_MAILBOX: JobKind(budget, settle=tend),
        REAL_EMAIL_CONFIRMED: JobKind(budget, settle=follow_real_emails),
        COMPARE_MAILBOXES: JobKind(_PATIENCE_WITH_A_PEER, perform=partial(compare, db, directory)),
        ANNOUNCE_CLAIM: JobKind(_PATIENCE_WITH_A_PEER, perform=partial(tell_peer, db, directory)),
        RELEASE_BINDING: JobKind(_PATIENCE_WITH_A_PEER, perform=partial(tell_registrar, directory)),
    }
