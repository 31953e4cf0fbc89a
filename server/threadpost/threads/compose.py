"""Checking what a person wants to send, so that we never queue what we would ourselves refuse."""

import asyncio
from collections.abc import Sequence

from threadpost.accounts.people import Person
from threadpost.core.addresses import domain_of, is_daemon
from threadpost.core.errors import Problem, invalid
from threadpost.core.html import clean
from threadpost.core.text import check_size
from threadpost.core.transaction import Transaction
from threadpost.files.holds import File
from threadpost.peers.parcels import size_on_the_wire
from threadpost.protocol.envelope import MAX_HTML_BYTES, MAX_MEMBER_DOMAINS, MAX_MEMBERS
from threadpost.threads.gate import find_own_files, normal_id
from threadpost.threads.ledger import Ledger
from threadpost.threads.write import Content


async def clean_html(html: str | None, field: str = "body_html") -> str | None:
    if not html:
        return None
    try:
        cleaned = await asyncio.to_thread(clean, html)
    except ValueError as error:
        raise invalid(field, str(error)) from None
    try:
        return cleaned and check_size(cleaned, MAX_HTML_BYTES)
    except ValueError as error:
        raise invalid(field, f"once sanitized, it {error}") from None


def gather_files(tx: Transaction, author: Person, file_ids: Sequence[str]) -> list[File]:
    found = find_own_files(tx, author, list(file_ids))
    for position, file_id in enumerate(file_ids):
        if normal_id(file_id) not in found:
            reason = "is no upload or attachment of yours"
            raise invalid(f"attachments[{position}]", reason, "unknown_attachment")
    return [found[file_id] for file_id in dict.fromkeys(map(normal_id, file_ids))]


def check_fits(tx: Transaction, content: Content) -> None:
    per_file, in_all = tx.settings.max_attachment_bytes, tx.settings.max_envelope_bytes
    for file in content.files:
        if file.size > per_file:
            detail = f"{file.name} is over the limit of {per_file} bytes."
            raise Problem(413, "too_large", detail, field="attachments")
    size = len(content.body) + len(content.body_html or "") + size_on_the_wire(content.files)
    if size > in_all:
        detail = f"With its files encoded the message is {size} bytes, and the limit is {in_all}."
        raise Problem(413, "too_large", detail, field="attachments" if content.files else "body")


def check_invitees(
    ledger: Ledger, members: Sequence[str], invitees: Sequence[str], field: str
) -> None:
    for position, address in enumerate(invitees):
        is_local = domain_of(address) == ledger.tx.settings.domain
        if is_daemon(address) or (is_local and ledger.people[address] is None):
            raise invalid(f"{field}[{position}]", f"nobody is at {address}", "unknown_recipient")
    everyone = {*members, *invitees}
    if len(everyone) > MAX_MEMBERS or len(set(map(domain_of, everyone))) > MAX_MEMBER_DOMAINS:
        reason = f"a thread holds {MAX_MEMBERS} people, on {MAX_MEMBER_DOMAINS} Domains, at most"
        raise invalid(field, reason, "too_many_members")
