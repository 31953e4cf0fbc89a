"""Compares a story's table with what was seen, and shows both side by side when they differ."""

from difflib import SequenceMatcher
from itertools import zip_longest

from .phrases import listed

Row = tuple[str, ...]


def assert_table(table, seen: list[dict], *, ordered=False, one_row_each="", title="") -> None:
    """Only the table's columns are compared, so a story names those that it cares about.

    In the column `one_row_each`, "Bob, Carol" stands for one row for each of them.
    """
    expected = [dict(row.items()) for row in table]
    if one_row_each in table.headings:
        expected = [
            row | {one_row_each: each} for row in expected for each in listed(row[one_row_each])
        ]
    assert_rows(table.headings, expected, seen, ordered=ordered, title=title)


def assert_rows(columns, expected: list[dict], seen: list[dict], *, ordered=False, title=""):
    arrange = list if ordered else sorted
    left, right = (
        arrange(tuple(_cell(row[column]) for column in columns) for row in rows)
        for rows in (expected, seen)
    )
    assert left == right, f"{title}\n{_side_by_side(tuple(columns), left, right)}"


def first_column(table) -> list[str]:
    """A table without a heading, read as a list."""
    return [table.headings[0], *(row[0] for row in table)]


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "" if value is None else str(value)


def _side_by_side(columns: Row, expected: list[Row], seen: list[Row]) -> str:
    widths = [max(map(len, cells)) for cells in zip(columns, *expected, *seen, strict=True)]
    width = sum(widths) + 3 * len(widths) + 1

    def line(row: Row | None) -> str:
        return f"| {' | '.join(map(str.ljust, row, widths))} |" if row else " " * width

    lines = [f"  {'expected':{width}}   seen", f"  {line(columns)}   {line(columns)}"]
    for verdict, a, b, c, d in SequenceMatcher(None, expected, seen, autojunk=False).get_opcodes():
        mark = " " if verdict == "equal" else "!"
        for left, right in zip_longest(expected[a:b], seen[c:d]):
            lines.append(f"{mark} {line(left)}   {line(right)}".rstrip())
    return "\n".join(lines)
