"""Adding accounts from a CSV file, as a spreadsheet saves one: all of them, or none."""

import csv
import io
import re
from pathlib import Path
from typing import NamedTuple

from pydantic import ValidationError

from threadpost.accounts.manage import add_account
from threadpost.accounts.schemas import AccountToSetUp, NewAccount
from threadpost.core.errors import Problem, SetupError
from threadpost.core.problems import name_field, name_reason
from threadpost.core.transaction import Transaction

_SEPARATORS = ",;\t|"
_FIELDS = {
    "address": "address",
    "name": "name",
    "fullname": "name",
    "displayname": "name",
    "email": "real_email",
    "emailaddress": "real_email",
    "realemail": "real_email",
    "realemailaddress": "real_email",
    "realaddress": "real_email",
}


class Spreadsheet(NamedTuple):
    path: Path
    people: dict[int, NewAccount]
    """By line."""
    unused_columns: list[str]


def read_spreadsheet(path: Path) -> Spreadsheet:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise SetupError(f"{path} is not UTF-8 text. Save it as CSV UTF-8.") from None
    lines = io.StringIO(text).readlines()
    for number, line in enumerate(lines):
        for separator in _SEPARATORS:
            if "address" in map(_field_of, line.split(separator)):
                return _read_table(path, _rows(path, lines, number, separator))
        if "@" in line and not line.startswith("#"):
            break  # a person, who must not be skipped as if they were a title
    raise SetupError(f"{path} needs a header above its people, such as: address,name,real_email")


def add_accounts(tx: Transaction, sheet: Spreadsheet) -> list[AccountToSetUp]:
    added = []
    for line, new in sheet.people.items():
        try:
            added.append(add_account(tx, new, None))
        except Problem as problem:
            raise _fault(sheet.path, line, problem.detail) from None
    return added


def _field_of(heading: str) -> str | None:
    return _FIELDS.get(re.sub(r"[\W_]", "", heading).lower())


def _rows(path: Path, lines: list[str], start: int, separator: str) -> dict[int, list[str]]:
    """Those that are not empty, by the line on which they end."""
    trimmed = (line.rstrip(" \n") + "\n" for line in lines[start:])
    reader = csv.reader(trimmed, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        rows = [(start + reader.line_num, [" ".join(one.split()) for one in row]) for row in reader]
    except csv.Error as error:
        raise _fault(path, start + reader.line_num, f"check its quotes ({error})") from None
    return {line: cells for line, cells in rows if any(cells)}


def _read_table(path: Path, rows: dict[int, list[str]]) -> Spreadsheet:
    (header_line, header), *body = rows.items()
    fields = [_field_of(heading) for heading in header]
    if twice := [field for field in fields if field and fields.count(field) > 1]:
        raise _fault(path, header_line, f"two columns give the {twice[0]}")
    people: dict[int, NewAccount] = {}
    first_lines: dict[str, int] = {}
    for line, cells in body:
        if any(cells[len(header) :]):
            raise _fault(path, line, "it has more cells than the header; quote any with a comma")
        person = people[line] = _read_person(path, line, fields, cells)
        if (first := first_lines.setdefault(person.address, line)) != line:
            raise _fault(path, line, f"{person.address} is also on line {first}")
    if not people:
        raise _fault(path, header_line, "there is nobody below the header")
    return Spreadsheet(path, people, [one for one in header if one and not _field_of(one)])


def _read_person(path: Path, line: int, fields: list[str | None], cells: list[str]) -> NewAccount:
    values = {field: cell for field, cell in zip(fields, cells, strict=False) if field and cell}
    try:
        return NewAccount.model_validate(values)
    except ValidationError as error:
        first = error.errors()[0]
        raise _fault(path, line, f"{name_field(first['loc'])}: {name_reason(first)}") from None


def _fault(path: Path, line: int, reason: str) -> SetupError:
    return SetupError(f"{path}, line {line}: {reason.rstrip('.')}. Nobody was added.")
