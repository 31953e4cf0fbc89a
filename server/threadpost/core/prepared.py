"""Hot statements, compiled once for each database and then handed straight to its driver.

SQLAlchemy takes several times longer to run a small statement than SQLite does. That matters
only on the paths that every message takes, and only their statements are wrapped in `Prepared`.
"""

from collections import namedtuple
from collections.abc import Callable, Iterable, Mapping, Sequence
from operator import itemgetter
from typing import Any

from sqlalchemy import ClauseElement, Connection, Dialect
from sqlalchemy.exc import DBAPIError
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.types import Boolean, TypeEngine

Values = Mapping[str, Any]
_Convert = Callable[[Any], Any]


class Prepared:
    """Its values come by `bindparam`. An INSERT or UPDATE sets the columns that they name."""

    def __init__(self, statement: ClauseElement) -> None:
        self._statement = statement
        self._plans: dict[tuple[str, ...], _Plan] = {}

    def fetch(self, connection: Connection, values: Values) -> list[Any]:
        plan = self._plan(connection.dialect, values)
        return plan.read(_run(connection, plan.sql, [plan.bind(values)]).fetchall())

    def run(self, connection: Connection, rows: Sequence[Values]) -> int:
        """Once for each set of values. Returns how many rows that changed."""
        plan = self._plan(connection.dialect, rows[0])
        return int(_run(connection, plan.sql, [plan.bind(values) for values in rows]).rowcount)

    def _plan(self, dialect: Dialect, names: Iterable[str]) -> "_Plan":
        key = (dialect.name, *names)
        if key not in self._plans:
            self._plans[key] = _Plan(self._statement, dialect, list(names))
        return self._plans[key]


class _Plan:
    def __init__(self, statement: ClauseElement, dialect: Dialect, names: list[str]) -> None:
        compiled = statement.compile(dialect=dialect, column_keys=names)
        assert isinstance(compiled, SQLCompiler)
        self.sql = str(compiled)
        self._is_positional = compiled.positional
        self._names = compiled.positiontup or list(compiled.bind_names.values())
        binds = [compiled.binds[name] for name in self._names]
        self._constants = {
            name: bind.value
            for name, bind in zip(self._names, binds, strict=True)
            if name not in names and not bind.required
        }
        self._pick = _picker(self._names)
        self._writers = _places(_writer(bind.type, dialect) for bind in binds)
        columns = getattr(statement, "selected_columns", {})
        self._readers = _places(_reader(column.type, dialect) for column in columns)
        self._row = _row_type(list(columns.keys()))

    def bind(self, values: Values) -> Sequence[Any] | Values:
        given = {**self._constants, **values} if self._constants else values
        bound = _converted(self._pick(given), self._writers)
        return bound if self._is_positional else dict(zip(self._names, bound, strict=True))

    def read(self, rows: list[Any]) -> list[Any]:
        return [tuple.__new__(self._row, _converted(row, self._readers)) for row in rows]


def _picker(names: Sequence[str]) -> Callable[[Values], Sequence[Any]]:
    return itemgetter(*names) if len(names) > 1 else lambda values: [values[one] for one in names]


def _row_type(names: list[str]) -> type[tuple[Any, ...]]:
    fields: Any = namedtuple("Row", names)  # type: ignore[misc]
    return type("Row", (fields,), {"__slots__": (), "_mapping": property(fields._asdict)})


def _writer(kind: TypeEngine[Any], dialect: Dialect) -> _Convert | None:
    return None if isinstance(kind, Boolean) else kind.dialect_impl(dialect).bind_processor(dialect)


def _reader(kind: TypeEngine[Any], dialect: Dialect) -> _Convert | None:
    return kind.dialect_impl(dialect).result_processor(dialect, None)


def _places(converters: Iterable[_Convert | None]) -> list[tuple[int, _Convert]]:
    return [(place, convert) for place, convert in enumerate(converters) if convert]


def _converted(given: Sequence[Any], converters: list[tuple[int, _Convert]]) -> Sequence[Any]:
    if not converters:
        return given
    values = list(given)
    for place, convert in converters:
        if values[place] is not None:
            values[place] = convert(values[place])
    return values


def _run(connection: Connection, sql: str, rows: list[Any]) -> Any:
    """Fails as SQLAlchemy would, so that callers need not know which way a statement went."""
    driver, dialect = connection.connection.dbapi_connection, connection.dialect
    assert driver is not None
    try:
        cursor = driver.cursor()
        if len(rows) == 1:
            cursor.execute(sql, rows[0])
        else:
            cursor.executemany(sql, rows)
    except dialect.loaded_dbapi.Error as error:
        if is_lost := dialect.is_disconnect(error, driver, None):
            connection.invalidate(error)
            connection.engine.dispose()  # its other connections have probably died too
        base = dialect.loaded_dbapi.Error
        raise DBAPIError.instance(sql, None, error, base, connection_invalidated=is_lost) from error
    return cursor
