"""The Registrar's answer to "where does this External address get its mail?" (8.2)."""

from collections.abc import Sequence

from threadpost.core.addresses import domain_of
from threadpost.core.clock import DAY
from threadpost.core.database import Database
from threadpost.core.rates import Limit, Meter
from threadpost.core.transaction import Transaction
from threadpost.peers.directory import Directory
from threadpost.peers.pins import find_peer
from threadpost.protocol.answers import refusal
from threadpost.protocol.registrar import Canonical, hash_of
from threadpost.registrar.ask_peers import Word, ask_peers, first_binding, oldest_shadow
from threadpost.registrar.bindings import bind, find_binding, find_own_record, unbind
from threadpost.registrar.compare import compare_later, give_way
from threadpost.registrar.mailboxes import find_waiting, new_mailbox
from threadpost.registrar.opt_out import check_not_opted_out, opt_out_hashes
from threadpost.signup.quotas import inbox_of


async def resolve(db: Database, directory: Directory, address: str, asker: str) -> Canonical:
    """`asker` names the quota that a new mailbox counts against."""
    if known := await db.write(_answer_unaided, address, asker):
        return known
    peers, email_hash = db.settings.registrar_peers, hash_of(address)
    words = await ask_peers(directory, peers, email_hash)
    answer, is_new = await db.write(_choose, address, asker, words)
    if is_new and (answered := [word.peer for word in words if word.silence is None]):
        # A peer may have made one in the same moment. Finding out now saves a second invitation.
        words = await ask_peers(directory, answered, email_hash)
        return await db.write(give_way, email_hash, words) or answer
    return answer


def _quota(tx: Transaction, asker: str) -> Limit:
    most = tx.settings.resolve_rate_per_day
    return Limit(f"resolve {asker}", most, DAY, "people invited in a day")


def _inbox_limits(address: str, asker: str) -> list[Limit]:
    """The tighter is per asker, so that one stranger cannot hold up everyone's invitations."""
    key, what = f"mailbox {hash_of(inbox_of(address))}", "invitations to that inbox in a day"
    return [Limit(f"{key} {asker}", 3, DAY, what), Limit(key, 10, DAY, what)]


def _answer_unaided(tx: Transaction, address: str, asker: str) -> Canonical | None:
    """A spent quota stops every answer, or guessing at addresses would be free from then on."""
    name = domain_of(address)
    if name == tx.settings.domain or find_peer(tx, name).pinned:
        raise refusal("not_external", f"{name} runs a Domain.")
    Meter(tx, [_quota(tx, asker)]).check([_quota(tx, asker)])
    record = find_own_record(tx, hash_of(address))
    return Canonical(canonical=record.address) if record else None


def _choose(
    tx: Transaction, address: str, asker: str, words: Sequence[Word]
) -> tuple[Canonical, bool]:
    """Also says whether it made a mailbox. The inbox's window is a lock on the address."""
    limits = [_quota(tx, asker), *_inbox_limits(address, asker)]
    meter = Meter(tx, limits)
    if existing := _find_existing(tx, address, words):
        return existing, False
    meter.check(limits)
    meter.count(limits)
    meter.save()
    mailbox = new_mailbox(tx, address)
    compare_later(tx, mailbox)
    return mailbox.destination, True


def _find_existing(tx: Transaction, address: str, words: Sequence[Word]) -> Canonical | None:
    email_hash = hash_of(address)
    words = [_with_memory(tx, email_hash, word) for word in words]
    find_waiting(tx, email_hash)  # waits for a claim that is under way
    if record := find_own_record(tx, email_hash):
        return Canonical(canonical=record.address)
    if ours := give_way(tx, email_hash, words):
        return ours
    if bound := first_binding(words):
        return bound[1]
    check_not_opted_out(tx, opt_out_hashes(address), elsewhere=any(one.opted_out for one in words))
    rival = oldest_shadow(words)
    return rival[1].destination if rival else None


def _with_memory(tx: Transaction, email_hash: str, word: Word) -> Word:
    """For a peer that is silent, what it said last stands in."""
    if word.binding:
        bind(tx, email_hash, word.peer, word.binding)
    elif word.silence:
        return Word(word.peer, find_binding(tx, email_hash, word.peer, use=False), word.shadow)
    else:
        unbind(tx, email_hash, word.peer)
    return word
