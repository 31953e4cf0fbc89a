"""The manual stays true. `pytest tests/unit --snapshot-update` rewrites the generated pages."""

import json
import re
from pathlib import Path

import pytest
import typer

from threadpost.core.settings import Settings
from threadpost_cli.main import app

ROOT = Path(__file__).parents[2]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
GENERATED = "<!-- Generated from the code by tests/unit/test_docs.py. -->"

SETTINGS_INTRODUCTION = """\
Settings live in `threadpost.toml` in the data folder. A variable overrides each: `THREADPOST_`
and the name in capitals, with lists and tables as JSON. An unknown key is an error that names the
nearest real one.
"""


def settings_page():
    lines = ["# Settings", "", GENERATED, "", SETTINGS_INTRODUCTION]
    lines += ["| Setting | Default | Meaning |", "| --- | --- | --- |"]
    for name, field in Settings.model_fields.items():
        has_default = not field.is_required() and field.default is not None
        default = f"`{json.dumps(field.default)}`" if has_default else ""
        lines.append(f"| `{name}` | {default} | {' '.join(field.description.split())} |")
    return "\n".join([*lines, ""])


def help_of(command, name, parent=None):
    context = typer.Context(command, info_name=name, parent=parent, terminal_width=100)
    if hasattr(command, "commands"):
        for inner_name, inner in command.commands.items():
            yield from help_of(inner, inner_name, context)
    else:
        yield f"## {context.command_path}\n\n```\n{command.get_help(context)}\n```\n"


def commands_page():
    sections = help_of(typer.main.get_command(app), "threadpost")
    return "\n".join([f"# Commands\n\n{GENERATED}\n", *sections])


@pytest.mark.parametrize(
    ("name", "make"), [("settings", settings_page), ("commands", commands_page)]
)
def test_a_generated_page_is_current(request, name, make):
    page = ROOT / "docs" / f"{name}.md"
    if request.config.getoption("--snapshot-update"):
        page.write_text(make())
    assert page.read_text() == make()


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors_of(target), anchor


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text()
    assert [page.name for page in ROOT.glob("docs/*.md") if f"docs/{page.name}" not in readme] == []
