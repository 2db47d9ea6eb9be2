"""Small text files that users type, and words for what is wrong in them."""

import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails
from rapidfuzz import process, utils

from longgame.core.errors import LonggameError

_MAX_BYTES = 1_000_000


def read_user_text(path: Path, kind: str) -> str:
    """Read a `kind` of file, such as "team file", with or without a byte-order mark."""
    if not path.is_file():
        raise LonggameError(f"{path}: there is no such {kind}; check the path")
    if path.stat().st_size > _MAX_BYTES:
        raise LonggameError(f"{path}: over 1 MB, too large for a {kind}; check the path")
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise LonggameError(f"{path}: not UTF-8 text; save it as UTF-8") from None


def parse_toml(text: str, source: Path, remedy: str = "correct it there") -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise LonggameError(f"{source}: not valid TOML: {error}; {remedy}") from None


def suggestion(word: str, choices: Iterable[str]) -> str:
    """The remedy for a word that is not one of `choices`."""
    choices = list(choices)
    match = process.extractOne(word, choices, processor=utils.default_process, score_cutoff=70)
    return f"did you mean '{match[0]}'?" if match else f"use one of: {', '.join(choices)}"


def first_fault(error: ValidationError) -> ErrorDetails:
    """A misspelt key also makes the right one missing, and only the first says what to do."""
    return min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")


def rejected_value(fault: ErrorDetails) -> str:
    demand = fault["msg"].replace("Input should", "it must").replace("String should", "it must")
    return f"{fault['input']!r:.60} is not allowed; {demand}"
