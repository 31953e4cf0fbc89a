"""The metadata that every `tables.py` adds to, and the column types that they share."""

from typing import Any

from sqlalchemy import JSON, BigInteger, Column, ColumnElement, Integer, MetaData, Text, bindparam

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


def among(column: ColumnElement[Any], name: str) -> ColumnElement[bool]:
    """`column IN (…)` for a statement that is built once, and gets its list by `name`."""
    return column.in_(bindparam(name, expanding=True))
