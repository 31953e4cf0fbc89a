"""Statements that write many rows, named by their columns and found by their primary key.

SQLite runs one for each row. PostgreSQL takes each table's rows as one JSON value, and several
tables in one statement, since every statement is a trip through the driver and the server.
"""

from functools import cache
from typing import Literal, NamedTuple

from sqlalchemy import LargeBinary, Table, bindparam, text

from threadpost.core.prepared import Prepared

Verb = Literal["insert", "update", "put", "add"]


class Shape(NamedTuple):
    """What is done to which columns."""

    verb: Verb
    table: Table
    names: tuple[str, ...]


@cache
def fits_json(shape: Shape) -> bool:
    return not any(isinstance(shape.table.c[name].type, LargeBinary) for name in shape.names)


@cache
def for_each_row(shape: Shape) -> Prepared:
    values = {name: f":{name}" for name in shape.names}
    sql = _write(shape, values, f"VALUES ({', '.join(values.values())})", "")
    typed = (bindparam(name, type_=shape.table.c[name].type) for name in shape.names)
    return Prepared(text(sql).bindparams(*typed))


@cache
def for_json_rows(*shapes: Shape) -> Prepared:
    """Takes each table's rows by the table's name. Counting the parts runs them in their order."""
    parts = (f"w{at} AS ({_from_json(shape)} RETURNING 1)" for at, shape in enumerate(shapes))
    counts = (f"(SELECT count(*) FROM w{at})" for at in range(len(shapes)))
    whole = f"WITH {', '.join(parts)} SELECT {', '.join(counts)}"
    return Prepared(text(whole if len(shapes) > 1 else _from_json(shapes[0])))


def _from_json(shape: Shape) -> str:
    table, values = shape.table.name, {name: f'g."{name}"' for name in shape.names}
    given = f"FROM json_populate_recordset(CAST(NULL AS {table}), CAST(:{table} AS json)) g"
    return _write(shape, values, f"SELECT {', '.join(values.values())} {given}", given)


def _write(shape: Shape, values: dict[str, str], rows: str, source: str) -> str:
    verb, table, names = shape
    assert all(column.default is None for column in table.columns), "give every value yourself"
    keys = table.primary_key.columns.keys()
    others = [name for name in names if name not in keys]
    if verb == "update":
        changes = ", ".join(f'"{name}" = {values[name]}' for name in others)
        same = " AND ".join(f'{table.name}."{name}" = {values[name]}' for name in keys)
        return f"UPDATE {table.name} SET {changes} {source} WHERE {same}"
    columns = ", ".join(f'"{name}"' for name in names)
    insert = f"INSERT INTO {table.name} ({columns}) {rows}"
    if verb == "insert":
        return insert
    old = {name: f'{table.name}."{name}" + ' if verb == "add" else "" for name in others}
    changes = ", ".join(f'"{name}" = {old[name]}excluded."{name}"' for name in others)
    action = f"UPDATE SET {changes}" if others else "NOTHING"
    return f"{insert} ON CONFLICT ({', '.join(keys)}) DO {action}"
