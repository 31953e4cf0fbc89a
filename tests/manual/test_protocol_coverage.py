"""Ties docs/protocol.md to the stories: a section is cited by a story's tag `@rfc-x.y`."""

import re
from pathlib import Path

import pytest
from behave.parser import parse_file

ROOT = Path(__file__).parents[2]

# A heading, or a bold number that opens a paragraph or a list item.
SECTION = re.compile(r"^(?:#+ (\d[\d.]*?)\.? .*|(?:- )?\*\*(\d[\d.]*\d)\b)", re.MULTILINE)


def sections(document):
    """The numbers of those with text of their own, not only sections beneath them."""
    parts = SECTION.split(document)[1:]
    triples = zip(parts[::3], parts[1::3], parts[2::3], strict=True)
    return [heading or bold for heading, bold, text in triples if text.strip()]


def citations():
    """Each section cited, with the tags of the scenario that cites it."""
    for file in sorted(ROOT.glob("features/**/*.feature")):
        for scenario in parse_file(str(file)).walk_scenarios():
            tags = set(scenario.effective_tags)
            yield from ((tag.removeprefix("rfc-"), tags) for tag in tags if tag.startswith("rfc-"))


SECTIONS = sections((ROOT / "docs/protocol.md").read_text(encoding="utf-8"))
CITATIONS = list(citations())
PROVEN = {section for section, tags in CITATIONS if tags.isdisjoint({"wip", "live"})}


def test_sections_are_found_in_each_form_that_the_document_uses():
    document = "## 4. A\n### 4.1 B\nText\n**4.1.1** Text\n## 7. C\nText\n- **7.2 D.** Text 8.1"
    assert sections(document) == ["4.1", "4.1.1", "7", "7.2"]


@pytest.mark.parametrize("section", SECTIONS)
def test_each_section_has_a_story_that_runs(section):
    assert section in PROVEN, f"No story outside @wip and @live is tagged @rfc-{section}."


def test_stories_cite_only_sections_that_exist():
    assert not {section for section, _ in CITATIONS} - set(SECTIONS)
