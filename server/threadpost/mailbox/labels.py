"""A person's labels. Lock a label before any thread, so that none is given one that is going."""

from collections.abc import Iterable

from sqlalchemy import ColumnElement, func, select

from threadpost.changes.record import News, record
from threadpost.core.errors import Problem, invalid, not_found
from threadpost.core.paging import Page, cut_page, read_cursor
from threadpost.core.schema import among
from threadpost.core.transaction import Row, Transaction
from threadpost.mailbox.folders import find_counts
from threadpost.mailbox.schemas import Label, NewLabel
from threadpost.mailbox.tables import labels
from threadpost.threads.shelves import label_shelf

MAX_LABELS = 1000
NO_ROOM = f"an account has {MAX_LABELS} labels at most"


def is_label(account_id: int, name: str) -> ColumnElement[bool]:
    return (labels.c.account_id == account_id) & (labels.c.shelf == label_shelf(name))


def in_order(names: Iterable[str]) -> list[str]:
    """Each label once, under the last spelling given."""
    by_shelf = {label_shelf(name): name for name in names}
    return [by_shelf[shelf] for shelf in sorted(by_shelf)]


def ensure_labels(tx: Transaction, account_id: int, names: Iterable[str]) -> list[str]:
    """The names as they are stored, in order. Unknown ones are created."""
    stored, left_out = ensure_what_fits(tx, account_id, names)
    if left_out:
        raise _too_many()
    return stored


def ensure_what_fits(
    tx: Transaction, account_id: int, names: Iterable[str]
) -> tuple[list[str], list[str]]:
    """The same, and then the names that there was no room for."""
    wanted = {label_shelf(name): name for name in names}
    if not wanted:
        return [], []
    query = select(labels).where(labels.c.account_id == account_id, among(labels.c.shelf, "wanted"))
    known = tx.all(query.with_for_update(read=True), wanted=list(wanted))
    for row in known:
        del wanted[row.shelf]
    new = list(wanted.values())
    room = _room(tx, account_id) if new else 0
    _insert(tx, account_id, dict.fromkeys(new[:room]))
    return in_order([*(row.name for row in known), *new[:room]]), new[room:]


def create_label(tx: Transaction, account_id: int, new: NewLabel) -> Label:
    if taken := tx.first(select(labels).where(is_label(account_id, new.name))):
        raise Problem(409, "label_exists", f"You have a label {taken.name} already.", field="name")
    if not _room(tx, account_id):
        raise _too_many()
    _insert(tx, account_id, {new.name: new.color})
    return get_label(tx, account_id, new.name)


def _room(tx: Transaction, account_id: int) -> int:
    held: int = tx.scalar(select(func.count()).where(labels.c.account_id == account_id))
    return max(0, MAX_LABELS - held)


def _too_many() -> Problem:
    return invalid("labels", NO_ROOM, "too_many_labels")


def _insert(tx: Transaction, account_id: int, colors: dict[str, str | None]) -> None:
    rows = [
        {"account_id": account_id, "shelf": label_shelf(name), "name": name, "color": color}
        for name, color in colors.items()
    ]
    tx.insert(labels, rows)
    record(tx, [News(account_id, "label.created", {"label_id": name}) for name in colors])


def get_label(tx: Transaction, account_id: int, name: str) -> Label:
    row = tx.first(select(labels).where(is_label(account_id, name)))
    if row is None:
        raise not_found("label")
    return _show(tx, account_id, [row])[0]


def list_labels(tx: Transaction, account_id: int, limit: int, cursor: str | None) -> Page[Label]:
    after = read_cursor(cursor, str)[0] if cursor else ""
    query = select(labels).where(labels.c.account_id == account_id, labels.c.shelf > after)
    rows = tx.all(query.order_by(labels.c.shelf).limit(limit + 1))
    page, next_cursor = cut_page(rows, limit, lambda row: (row.shelf,))
    return Page[Label](items=_show(tx, account_id, list(page)), next_cursor=next_cursor)


def _show(tx: Transaction, account_id: int, rows: list[Row]) -> list[Label]:
    counts = find_counts(tx, account_id, [row.shelf for row in rows])
    return [Label(id=row.name, name=row.name, color=row.color, **counts[row.shelf]) for row in rows]
