"""Printing a list, for people or for programs."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import typer
from pydantic_core import to_json

from threadpost.core.paging import Page

_PAGE = 1000


def print_list(
    fetch: Callable[[int, str | None], Page[Any]], columns: Sequence[str], *, as_json: bool
) -> None:
    """`fetch` takes a limit and a cursor."""
    items = list(_every_item(fetch))
    if as_json:
        typer.echo(to_json({"items": items, "next_cursor": None}, indent=2))
        return
    rows = [[column.replace("_", " ").upper() for column in columns]]
    rows += [[_as_cell(getattr(item, column)) for column in columns] for item in items]
    widths = [max(map(len, cells)) for cells in zip(*rows, strict=True)]
    for row in rows:
        typer.echo("  ".join(map(str.ljust, row, widths)).rstrip())


def _every_item(fetch: Callable[[int, str | None], Page[Any]]) -> Iterator[Any]:
    page = fetch(_PAGE, None)
    yield from page.items
    while page.next_cursor:
        page = fetch(_PAGE, page.next_cursor)
        yield from page.items


def _as_cell(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    text = ", ".join(map(str, value)) if isinstance(value, list) else str(value or "-")
    return printable(text) or "-"


def printable(text: str) -> str:
    """People's text must not steer the terminal."""
    return "".join(letter if letter.isprintable() else "\ufffd" for letter in text)
