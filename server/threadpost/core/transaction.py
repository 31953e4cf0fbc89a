"""What an action is given: a connection inside a transaction, the settings and the time."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, TypeAlias

import sqlalchemy
from pydantic_core import to_json
from sqlalchemy import Connection, CursorResult, Executable, LargeBinary, Table, text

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
        if len(rows) > 1 and self.on_postgres and (at_once := _insert_json(table, tuple(rows[0]))):
            self.execute_each(at_once, [{"rows": to_json(rows).decode()}])
        else:
            self.execute_each(_insert_into(table), rows)

    def wake(self, topic: str) -> None:
        """Tell the topic's listeners, in every process, once this transaction has committed."""
        self.topics.add(topic)


@cache
def _insert_into(table: Table) -> Prepared:
    assert all(column.default is None for column in table.columns), "give every value yourself"
    return Prepared(table.insert().inline())


@cache
def _insert_json(table: Table, names: tuple[str, ...]) -> Prepared | None:
    """PostgreSQL takes many rows far more cheaply as one value than as a statement each."""
    if any(isinstance(table.c[name].type, LargeBinary) for name in names):
        return None
    columns = ", ".join(f'"{name}"' for name in names)
    rows = f"json_populate_recordset(CAST(NULL AS {table.name}), CAST(:rows AS json))"
    return Prepared(text(f"INSERT INTO {table.name} ({columns}) SELECT {columns} FROM {rows}"))
