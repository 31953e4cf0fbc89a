"""Blocking a person or a Domain. They are not told: `threads.readers` quietly files their mail."""

from sqlalchemy import ColumnElement, func, select

from threadpost.accounts.people import addresses_of
from threadpost.changes.record import News, record
from threadpost.core.addresses import daemon_of
from threadpost.core.clock import rfc3339
from threadpost.core.errors import invalid, not_found
from threadpost.core.paging import Page, cut_page, read_cursor
from threadpost.core.transaction import Transaction
from threadpost.mailbox.schemas import Block
from threadpost.threads.tables import blocks

MAX_BLOCKS = 10_000


def _is_block(account_id: int, sender: str) -> ColumnElement[bool]:
    return (blocks.c.account_id == account_id) & (blocks.c.sender == sender)


def block(tx: Transaction, account_id: int, sender: str) -> Block:
    """Blocking again changes nothing."""
    _check_blockable(tx, account_id, sender)
    created_at = tx.scalar(select(blocks.c.created_at).where(_is_block(account_id, sender)))
    if created_at is None:
        if tx.scalar(select(func.count()).where(blocks.c.account_id == account_id)) >= MAX_BLOCKS:
            raise invalid(
                "sender", f"an account has {MAX_BLOCKS} blocks at most", "too_many_blocks"
            )
        tx.insert(blocks, [{"account_id": account_id, "sender": sender, "created_at": tx.now}])
        record(tx, [News(account_id, "block.created", {"sender": sender})])
    return Block(sender=sender, created_at=rfc3339(created_at or tx.now))


def _check_blockable(tx: Transaction, account_id: int, sender: str) -> None:
    if sender in addresses_of(tx, account_id):
        raise invalid("sender", "is your own address")
    if sender in (tx.settings.domain, daemon_of(tx.settings.domain)):
        raise invalid("sender", "tells you when your mail fails, so it cannot be blocked")


def unblock(tx: Transaction, account_id: int, sender: str) -> None:
    if not tx.execute(blocks.delete().where(_is_block(account_id, sender))).rowcount:
        raise not_found("block")
    record(tx, [News(account_id, "block.deleted", {"sender": sender})])


def list_blocks(tx: Transaction, account_id: int, limit: int, cursor: str | None) -> Page[Block]:
    after = read_cursor(cursor, str)[0] if cursor else ""
    query = select(blocks).where(blocks.c.account_id == account_id, blocks.c.sender > after)
    rows = tx.all(query.order_by(blocks.c.sender).limit(limit + 1))
    page, next_cursor = cut_page(rows, limit, lambda row: (row.sender,))
    items = [Block(sender=row.sender, created_at=rfc3339(row.created_at)) for row in page]
    return Page[Block](items=items, next_cursor=next_cursor)
