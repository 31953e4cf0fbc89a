"""What an action is given: a connection inside a transaction, the settings and the time."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import sqlalchemy
from pydantic_core import to_json
from sqlalchemy import Connection, CursorResult, Executable, Table

from threadpost.core.bulk import Shape, Verb, fits_json, for_each_row, for_json_rows
from threadpost.core.prepared import Prepared, Values
from threadpost.core.settings import Settings

Row: TypeAlias = sqlalchemy.Row[*tuple[Any, ...]]
Statement: TypeAlias = Executable | Prepared


@dataclass(slots=True)
class Transaction:
    connection: Connection
    settings: Settings
    now: int
    topics: set[str] = field(default_factory=set)
    _held: dict[Shape, Sequence[Values]] = field(default_factory=dict)
    _is_holding: bool = False

    @property
    def on_postgres(self) -> bool:
        return self.connection.dialect.name == "postgresql"

    def execute(self, statement: Executable, /, **values: Any) -> CursorResult[*tuple[Any, ...]]:
        self._write_held()
        return self.connection.execute(statement, values)

    def all(self, statement: Statement, /, **values: Any) -> Sequence[Row]:
        self._write_held()
        if isinstance(statement, Prepared):
            return statement.fetch(self.connection, values)
        return self.connection.execute(statement, values).all()

    def first(self, statement: Statement, /, **values: Any) -> Row | None:
        self._write_held()
        if isinstance(statement, Prepared):
            return next(iter(statement.fetch(self.connection, values)), None)
        return self.connection.execute(statement, values).first()

    def scalar(self, statement: Statement, /, **values: Any) -> Any:
        row = self.first(statement, **values)
        return None if row is None else row[0]

    def execute_each(self, statement: Statement, rows: Sequence[Values]) -> int:
        """Once for each set of values, which all have the same names. Counts the rows changed."""
        if not rows:
            return 0
        self._write_held()
        if isinstance(statement, Prepared):
            return statement.run(self.connection, rows)
        return self.connection.execute(statement, rows).rowcount

    def insert(self, table: Table, rows: Sequence[Values]) -> None:
        self._write_rows("insert", table, rows)

    def update(self, table: Table, rows: Sequence[Values]) -> None:
        """Each row has its primary key, and the columns to set."""
        self._write_rows("update", table, rows)

    def put(self, table: Table, rows: Sequence[Values]) -> None:
        """Set each row's columns in the row with its key, or insert it."""
        self._write_rows("put", table, rows)

    def add(self, table: Table, rows: Sequence[Values]) -> None:
        """Add each row's numbers to the row with its key, or insert it. Locks them in order."""
        self._write_rows("add", table, rows)

    @contextmanager
    def together(self) -> Iterator[None]:
        """Within it, a run of the four writes above is one statement on PostgreSQL."""
        self._is_holding = True
        try:
            yield
            self._write_held()
        finally:
            self._is_holding, self._held = False, {}

    def _write_rows(self, verb: Verb, table: Table, rows: Sequence[Values]) -> None:
        if not rows:
            return
        shape = Shape(verb, table, tuple(rows[0]))
        if not (self.on_postgres and fits_json(shape)):
            self.execute_each(for_each_row(shape), rows)
            return
        if any(held.table is table for held in self._held):
            self._write_held()  # the parts of one statement do not see each other's rows
        self._held[shape] = rows
        if not self._is_holding:
            self._write_held()

    def _write_held(self) -> None:
        if self._held:
            held, self._held = self._held, {}
            values = {shape.table.name: to_json(rows).decode() for shape, rows in held.items()}
            for_json_rows(*held).run(self.connection, [values])

    def wake(self, topic: str) -> None:
        """Tell the topic's listeners, in every process, once this transaction has committed."""
        self.topics.add(topic)
