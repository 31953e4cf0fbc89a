"""Statements that write many rows, named by their columns and found by their primary key.

SQLite runs one for each row. PostgreSQL takes them all as one JSON value, which is far cheaper
than a statement each.
"""

from functools import cache
from typing import Literal

from sqlalchemy import LargeBinary, Table, bindparam, text

from threadpost.core.prepared import Prepared

Verb = Literal["insert", "update", "add"]


@cache
def for_each_row(verb: Verb, table: Table, names: tuple[str, ...]) -> Prepared:
    values = {name: f":{name}" for name in names}
    sql = _write(verb, table, values, f"VALUES ({', '.join(values.values())})", "")
    typed = (bindparam(name, type_=table.c[name].type) for name in names)
    return Prepared(text(sql).bindparams(*typed))


@cache
def for_json_rows(verb: Verb, table: Table, names: tuple[str, ...]) -> Prepared | None:
    """Takes them as `rows`. None for a table whose values JSON cannot hold."""
    if any(isinstance(table.c[name].type, LargeBinary) for name in names):
        return None
    values = {name: f'given."{name}"' for name in names}
    given = f"FROM json_populate_recordset(CAST(NULL AS {table.name}), CAST(:rows AS json)) given"
    sql = _write(verb, table, values, f"SELECT {', '.join(values.values())} {given}", given)
    return Prepared(text(sql))


def _write(verb: Verb, table: Table, values: dict[str, str], rows: str, source: str) -> str:
    assert all(column.default is None for column in table.columns), "give every value yourself"
    keys = table.primary_key.columns.keys()
    others = [name for name in values if name not in keys]
    if verb == "update":
        changes = ", ".join(f'"{name}" = {values[name]}' for name in others)
        same = " AND ".join(f'{table.name}."{name}" = {values[name]}' for name in keys)
        return f"UPDATE {table.name} SET {changes} {source} WHERE {same}"
    columns = ", ".join(f'"{name}"' for name in values)
    insert = f"INSERT INTO {table.name} ({columns}) {rows}"
    if verb == "insert":
        return insert
    sums = ", ".join(f'"{name}" = {table.name}."{name}" + excluded."{name}"' for name in others)
    return f"{insert} ON CONFLICT ({', '.join(keys)}) DO UPDATE SET {sums}"
