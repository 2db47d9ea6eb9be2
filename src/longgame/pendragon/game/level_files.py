"""Reads the level that a user names: a built-in one, or a TOML file."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from longgame.core.errors import LonggameError
from longgame.core.user_files import (
    first_fault,
    parse_toml,
    read_user_text,
    rejected_value,
    suggestion,
)
from longgame.pendragon.game.heroes import Effect, Hero
from longgame.pendragon.game.levels import EASY_WAVES, NAMED_LEVELS, Level, Wave

LevelLike = Level | str | os.PathLike[str]

_TABLES: dict[str, type[BaseModel]] = {
    "wave": Wave,
    "hero": Hero,
    "skill": Effect,
    "np_effect": Effect,
}
_EXAMPLES = {
    "heroes": 'list three names, as in heroes = ["Jeanne Alter", "Ishtar", "Artoria"]',
    "start_np": "list three gauges, as in start_np = [80, 50, 80]",
    "cards": 'list five colours, as in cards = ["quick", "arts", "arts", "buster", "buster"]',
    "damage": "give the lowest and the highest, as in damage = [1, 3]",
    "wave": "write 1 to 20 tables, each under its own [[wave]] line",
    "hero": "write each hero under its own [[hero]] line",
    "skill": "list up to three tables, as in skill = [{ buster = 0.5, turns = 3 }]",
}
_SHAPE_ERRORS = {"tuple_type", "too_short", "too_long", "model_type"}


def load_level(level: LevelLike) -> Level:
    """Return "easy", "hard" or "hard-printed", or read a level file. A Level is returned as is."""
    if isinstance(level, Level):
        return level
    if isinstance(level, str) and level.lower() in NAMED_LEVELS:
        return NAMED_LEVELS[level.lower()]
    path = Path(level)
    if not path.is_file():
        remedy = "check the path" if path.suffix else suggestion(str(level), list(NAMED_LEVELS))
        raise LonggameError(f"{level}: neither a built-in level nor a level file; {remedy}")
    table = parse_toml(read_user_text(path, "level file"), path)
    return parse_level({"name": path.stem.strip()[:80] or "custom", **table}, path)


def parse_level(table: dict[str, Any], source: Path) -> Level:
    """Check a level's table; the first fault becomes one line that names `source` and the key."""
    try:
        return Level.model_validate(_with_easy_waves(table))
    except ValidationError as error:
        raise LonggameError(f"{source}: {_explain(first_fault(error))}") from None


def _with_easy_waves(table: dict[str, Any]) -> dict[str, Any]:
    """Fill what the first three waves leave out from easy's wave of the same number."""
    waves = table.get("wave")
    if not isinstance(waves, list) or not all(isinstance(wave, dict) for wave in waves):
        return table
    filled = [easy.model_dump() | wave for easy, wave in zip(EASY_WAVES, waves, strict=False)]
    return {**table, "wave": filled + waves[len(filled) :]}


def _explain(fault: ErrorDetails) -> str:
    location, kind = fault["loc"], fault["type"]
    keys = [part for part in location if isinstance(part, str)]
    if kind == "extra_forbidden":
        return _place(location[:-1]) + _unknown_key(keys)
    if kind == "value_error":
        return f"{_place(location)}{fault['ctx']['error']}"
    is_short_list = kind == "missing" and isinstance(location[-1], int)
    if (kind in _SHAPE_ERRORS or is_short_list) and keys[-1] in _EXAMPLES:
        return f"{_place(location[:-1] if is_short_list else location)}{_EXAMPLES[keys[-1]]}"
    if kind == "missing":
        return f"{_place(location[:-1])}the key '{keys[-1]}' is missing; add it"
    return _place(location) + rejected_value(fault)


def _unknown_key(keys: list[str]) -> str:
    *tables, key = keys
    if tables and key in Level.model_fields:  # TOML gives a key to the last table above it
        return f"the key '{key}' belongs above the first [[{tables[0]}]]; move it to the top"
    known = list((_TABLES[tables[-1]] if tables else Level).model_fields)
    return f"unknown key '{key}'; {suggestion(key, known)}"


def _place(location: Sequence[int | str]) -> str:
    """("wave", 1, "hp") as "wave 2, hp: "."""
    words: list[str] = []
    for part in location:
        if isinstance(part, str):
            words.append(part)
        elif words[-1] in _TABLES:
            words[-1] += f" {part + 1}"
    return f"{', '.join(words)}: " if words else ""
