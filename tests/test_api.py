"""The public API and the command line. A later release may add to `api.txt`, and nothing else.

`python -m tests.test_api > tests/api.txt` writes it anew.
"""

import dataclasses
import importlib
import inspect
from pathlib import Path

import pytest
from pydantic import BaseModel
from typer.main import get_command

from longgame.cli import app

PACKAGES = ("longgame", "longgame.sc2", "longgame.pendragon", "longgame.fgo")


def _parameters(place, function):
    """A line for each, so that a new one changes no other line."""
    parameters = inspect.signature(function).parameters.values()
    yield f"{place}()"
    for number, parameter in enumerate(parameters):
        if parameter.name != "self":
            position = "*" if parameter.kind == parameter.KEYWORD_ONLY else number
            default = "" if parameter.default is parameter.empty else f"={parameter.default!r}"
            yield f"{place}({position}: {parameter.name}{default})"


def _members(place, kind):
    yield f"class {place}"
    if issubclass(kind, BaseModel):
        yield from (f"{place}.{name}" for name in kind.model_fields)
    elif dataclasses.is_dataclass(kind):
        names = (field.name for field in dataclasses.fields(kind))
        yield from (f"{place}.{name}" for name in names if not name.startswith("_"))
    elif "__init__" in vars(kind):
        yield from _parameters(place, kind.__init__)
    for name, member in vars(kind).items():
        if name.startswith("_"):
            continue
        if isinstance(member, property):
            yield f"{place}.{name}"
        elif inspect.isfunction(member):
            yield from _parameters(f"{place}.{name}", member)


def commands(command=None, words=("longgame",)):
    """Every command and group, with the words that call it."""
    command = command or get_command(app)
    yield words, command
    for name, inner in getattr(command, "commands", {}).items():
        yield from commands(inner, (*words, name))


def public_api():
    for package in map(importlib.import_module, PACKAGES):
        for name in package.__all__:
            place, member = f"{package.__name__}.{name}", getattr(package, name)
            yield from (_members if inspect.isclass(member) else _parameters)(place, member)
    for words, command in commands():
        yield " ".join(words)
        for parameter in command.params:
            yield from (" ".join([*words, flag]) for flag in parameter.opts)


def test_the_api_is_what_was_pinned():
    pinned = Path(__file__).with_name("api.txt").read_text().splitlines()
    assert set(public_api()) == set(pinned)


@pytest.mark.parametrize("words", [words[1:] for words, _ in commands()], ids=" ".join)
def test_every_command_has_help_with_an_example(longgame, words):
    outcome = longgame(*words, "--help")
    assert outcome.status == 0
    assert " ".join(["Example: longgame", *words]) in outcome.out
    assert "...\n" not in outcome.out.partition("Commands:")[2]


def test_every_option_is_explained():
    parameters = [(words, one) for words, command in commands() for one in command.params]
    assert [(words, one.name) for words, one in parameters if not one.help] == []


if __name__ == "__main__":
    print(*public_api(), sep="\n")
