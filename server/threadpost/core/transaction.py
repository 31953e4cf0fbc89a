"""What an action is given: a connection inside a transaction, the settings and the time."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, TypeAlias

import sqlalchemy
from sqlalchemy import Connection, CursorResult, Executable, Insert, Table

from threadpost.core.settings import Settings

Row: TypeAlias = sqlalchemy.Row[*tuple[Any, ...]]


@dataclass(slots=True)
class Transaction:
    """Hot statements are built once, at module level, and get their values by `bindparam`."""

    connection: Connection
    settings: Settings
    now: int
    topics: set[str] = field(default_factory=set)

    @property
    def on_postgres(self) -> bool:
        return self.connection.dialect.name == "postgresql"

    def execute(self, statement: Executable, /, **values: Any) -> CursorResult[*tuple[Any, ...]]:
        return self.connection.execute(statement, values)

    def all(self, statement: Executable, /, **values: Any) -> Sequence[Row]:
        return self.connection.execute(statement, values).all()

    def first(self, statement: Executable, /, **values: Any) -> Row | None:
        return self.connection.execute(statement, values).first()

    def scalar(self, statement: Executable, /, **values: Any) -> Any:
        return self.connection.execute(statement, values).scalar()

    def execute_each(self, statement: Executable, rows: Sequence[Mapping[str, Any]]) -> None:
        if rows:
            self.connection.execute(statement, rows)

    def insert(self, table: Table, rows: Sequence[Mapping[str, Any]]) -> None:
        self.execute_each(_insert_into(table), rows)

    def wake(self, topic: str) -> None:
        """Tell the topic's listeners, in every process, once this transaction has committed."""
        self.topics.add(topic)


@cache
def _insert_into(table: Table) -> Insert:
    return table.insert()
