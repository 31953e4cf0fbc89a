"""Renaming and deleting a label, a few threads to a transaction so that mail keeps moving.

The old label goes last. So every name on a thread is a label at each step, and a crash half-way
leaves two labels that hold all the threads between them.
"""

from sqlalchemy import select

from threadpost.changes.record import News, record
from threadpost.core.database import Database
from threadpost.core.transaction import Transaction
from threadpost.mailbox.labels import create_label, get_label, in_order, is_label
from threadpost.mailbox.schemas import MAX_BATCH, Label, LabelPatch, NewLabel
from threadpost.mailbox.seats import seats_still_held
from threadpost.mailbox.tables import labels
from threadpost.threads.ledger import open_ledger
from threadpost.threads.shelves import label_shelf
from threadpost.threads.tables import shelves


async def update_label(db: Database, account_id: int, name: str, patch: LabelPatch) -> Label:
    old, new = await db.write(_prepare, account_id, name, patch)
    if new != old:
        await _replace(db, account_id, old, new)
    return await db.read(get_label, account_id, new)


async def delete_label(db: Database, account_id: int, name: str) -> None:
    label = await db.read(get_label, account_id, name)
    await _replace(db, account_id, label.name, None)


def _prepare(tx: Transaction, account_id: int, name: str, patch: LabelPatch) -> tuple[str, str]:
    old = get_label(tx, account_id, name)
    new_name = patch.name or old.name
    color = patch.color if "color" in patch.model_fields_set else old.color
    if label_shelf(new_name) != label_shelf(old.name):
        create_label(tx, account_id, NewLabel(name=new_name, color=color))
    else:
        tx.execute(labels.update().where(is_label(account_id, name)), name=new_name, color=color)
        news = [News(account_id, "label.deleted", {"label_id": old.name})] * (new_name != old.name)
        record(tx, [*news, News(account_id, "label.updated", {"label_id": new_name})])
    return old.name, new_name


async def _replace(db: Database, account_id: int, old: str, new: str | None) -> None:
    thread_ids = await db.read_at_length(_threads_with, account_id, old)
    for start in range(0, len(thread_ids), MAX_BATCH):
        await db.write(_relabel, account_id, thread_ids[start : start + MAX_BATCH], old, new)
    if new is None or label_shelf(new) != label_shelf(old):
        await db.write(_remove, account_id, old, new)


def _threads_with(tx: Transaction, account_id: int, name: str) -> list[int]:
    on_shelf = (shelves.c.account_id == account_id) & (shelves.c.shelf == label_shelf(name))
    return list(tx.execute(select(shelves.c.thread_id).where(on_shelf)).scalars())


def _relabel(tx: Transaction, account_id: int, ids: list[int], old: str, new: str | None) -> None:
    query = select(labels.c.name).where(is_label(account_id, new or ""))
    successor = tx.execute(query.with_for_update(read=True)).scalars().all()  # unless it went too
    with open_ledger(tx) as ledger:
        for conversation, view in seats_still_held(ledger, account_id, ids):
            names = view.labels or []
            others = [name for name in names if label_shelf(name) != label_shelf(old)]
            if others != names:
                view.labels = in_order([*others, *successor]) or None
                ledger.tell(account_id, conversation, "thread.updated")


def _remove(tx: Transaction, account_id: int, old: str, new: str | None) -> None:
    tx.execute(labels.delete().where(is_label(account_id, old)))
    _relabel(tx, account_id, _threads_with(tx, account_id, old), old, new)  # labelled meanwhile
    record(tx, [News(account_id, "label.deleted", {"label_id": old})])
