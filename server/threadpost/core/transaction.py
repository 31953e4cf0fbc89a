"""What an action is given: a connection inside a transaction, the settings and the time."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import sqlalchemy
from pydantic_core import to_json
from sqlalchemy import Connection, CursorResult, Executable, Table

from threadpost.core.bulk import Verb, for_each_row, for_json_rows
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

    @property
    def on_postgres(self) -> bool:
        return self.connection.dialect.name == "postgresql"

    def execute(self, statement: Executable, /, **values: Any) -> CursorResult[*tuple[Any, ...]]:
        return self.connection.execute(statement, values)

    def all(self, statement: Statement, /, **values: Any) -> Sequence[Row]:
        if isinstance(statement, Prepared):
            return statement.fetch(self.connection, values)
        return self.connection.execute(statement, values).all()

    def first(self, statement: Statement, /, **values: Any) -> Row | None:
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
        if isinstance(statement, Prepared):
            return statement.run(self.connection, rows)
        return self.connection.execute(statement, rows).rowcount

    def insert(self, table: Table, rows: Sequence[Values]) -> None:
        self._write_rows("insert", table, rows)

    def update(self, table: Table, rows: Sequence[Values]) -> None:
        """Each row has its primary key, and the columns to set."""
        self._write_rows("update", table, rows)

    def add(self, table: Table, rows: Sequence[Values]) -> None:
        """Add each row's numbers to the row with its key, or insert it. Locks them in order."""
        self._write_rows("add", table, rows)

    def _write_rows(self, verb: Verb, table: Table, rows: Sequence[Values]) -> None:
        if not rows:
            return
        names = tuple(rows[0])
        if len(rows) > 1 and self.on_postgres and (at_once := for_json_rows(verb, table, names)):
            at_once.run(self.connection, [{"rows": to_json(rows).decode()}])
        else:
            for_each_row(verb, table, names).run(self.connection, rows)

    def wake(self, topic: str) -> None:
        """Tell the topic's listeners, in every process, once this transaction has committed."""
        self.topics.add(topic)
