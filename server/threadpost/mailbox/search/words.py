"""The table `search_words`, which each database has in its own form."""

from collections.abc import Generator, Hashable, Mapping, Sequence
from typing import Any, Protocol

from sqlalchemy import ColumnElement

from threadpost.core.transaction import Transaction
from threadpost.mailbox.search.fts5 import Fts5
from threadpost.mailbox.search.query import Query
from threadpost.mailbox.search.sought import Sought
from threadpost.mailbox.search.tsvector import Tsvector


class Words(Hashable, Protocol):
    """A document is a row of `search_entries`, with its folded `body`."""

    id: ColumnElement[int]

    def lock(self, tx: Transaction) -> None:
        """One transaction at a time changes the index."""

    def add(self, tx: Transaction, documents: Sequence[Mapping[str, Any]]) -> None: ...

    def remove(self, tx: Transaction, documents: Sequence[Mapping[str, Any]]) -> None: ...

    def clear(self, tx: Transaction) -> None: ...

    def compact(self, tx: Transaction, is_first_step: bool) -> bool:
        """A short step of merging the index's parts. Says whether more remain."""

    def begin_search(self, tx: Transaction, parts: Sequence[Query]) -> Sequence[Query]:
        """Once, before `newest`. Gives the parts as it would like to be asked for them."""

    def newest(self, tx: Transaction, sought: Sought) -> Generator[list[int], None, None]:
        """The ids of the entries that match, newest first, a portion at a time."""

    def express(self, reader: str, parts: Sequence[Query]) -> str:
        """In its own language: a reader's mark and all of `parts`, made of phrases alone."""

    def match(self, expression: ColumnElement[str], parts: Sequence[Query]) -> ColumnElement[bool]:
        """The rows that match the expression of `parts`."""


_FTS5, _TSVECTOR = Fts5(), Tsvector()


def words_of(tx: Transaction) -> Words:
    return _TSVECTOR if tx.on_postgres else _FTS5
