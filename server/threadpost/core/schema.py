"""The metadata that every `tables.py` adds to, and the column types that they share."""

from typing import Any

from pydantic_core import to_json
from sqlalchemy import (
    JSON,
    BigInteger,
    Column,
    ColumnElement,
    Dialect,
    Integer,
    MetaData,
    Text,
    bindparam,
    text,
)
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement
from sqlalchemy.types import NullType, TypeDecorator

metadata = MetaData(
    naming_convention={
        "pk": "%(table_name)s_pkey",
        "fk": "%(table_name)s_%(column_0_name)s_fkey",
        "uq": "%(table_name)s_%(column_0_N_name)s_key",
        "ix": "%(table_name)s_%(column_0_N_name)s_idx",
    }
)

# Only INTEGER becomes SQLite's own row id, and there it has 64 bits.
RowId = BigInteger().with_variant(Integer(), "sqlite")
Moment = BigInteger()
# Text that is a key, and must sort by its bytes on both databases.
Name = Text().with_variant(Text(collation="C"), "postgresql")
Json = JSON(none_as_null=True)


def row_id() -> Column[Any]:
    """A primary key that `new_row_id` fills."""
    return Column("id", RowId, primary_key=True, autoincrement=False)


def only_where(sqlite: str, postgres: str | None = None) -> dict[str, Any]:
    """The options of a partial index. `postgresql_where` would load that dialect, 2 MiB, on SQLite
    too. So it waits in `info` for `migrations/env.py`."""
    return {"sqlite_where": text(sqlite), "info": {"postgresql_where": text(postgres or sqlite)}}


class _List(TypeDecorator[Any]):
    """One value that holds a whole list: an array on PostgreSQL, and JSON on SQLite."""

    impl = NullType
    cache_ok = True

    def process_bind_param(self, value: Any, dialect: Dialect) -> Any:
        return to_json(value).decode() if dialect.name == "sqlite" else list(value)


class _Among(FunctionElement[bool]):
    inherit_cache = True


@compiles(_Among)
def _write_among(element: _Among, compiler: SQLCompiler, **options: Any) -> str:
    column, values = (compiler.process(part, **options) for part in element.clauses)
    if compiler.dialect.name == "sqlite":
        return f"{column} IN (SELECT value FROM json_each({values}))"
    return f"{column} = ANY({values})"


def among(column: ColumnElement[Any], name: str) -> ColumnElement[bool]:
    """`column IN (…)` as one statement for a list of any length, which is given by `name`."""
    return _Among(column, bindparam(name, type_=_List())).as_comparison(1, 2)
