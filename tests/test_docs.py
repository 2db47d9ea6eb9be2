"""The manual's links lead somewhere, and its command lines are real. Each game runs its own."""

import re
import shlex

import pytest

from tests.support.manual import PAGES, code_blocks
from tests.test_api import commands

COMMANDS = dict(commands())


def anchors(page):
    headings = re.findall("^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!https?:)([^)]+)\)", page.read_text(encoding="utf-8")):
        name, _, anchor = target.partition("#")
        path = page.parent / name if name else page
        assert path.exists(), target
        assert not anchor or anchor in anchors(path), target


def test_the_readme_lists_every_page():
    readme, *pages = PAGES
    text = readme.read_text(encoding="utf-8")
    assert [page.name for page in pages if f"](docs/{page.name})" not in text] == []


def command_lines():
    for page in PAGES:
        for block in code_blocks(page, ""):
            yield from re.findall("^longgame .*", re.sub(r"\\?\n +", " ", block), re.MULTILINE)


@pytest.mark.parametrize("line", list(command_lines()))
def test_a_command_line_uses_real_commands_and_options(line):
    words = tuple(shlex.split(line))
    command = COMMANDS.get(words[:3]) or COMMANDS[words[:2]]
    assert not hasattr(command, "commands")
    options = {flag for parameter in command.params for flag in parameter.opts}
    assert set(re.findall("--[a-z-]+", line)) <= options
