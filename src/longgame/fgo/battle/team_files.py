"""Reads a team file, and sets the team against a quest."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, Field, ValidationError
from pydantic_core import ErrorDetails

from longgame.core.errors import LonggameError
from longgame.core.user_files import (
    first_fault,
    parse_toml,
    read_user_text,
    rejected_value,
    suggestion,
)
from longgame.fgo.battle.rules import Rules
from longgame.fgo.battle.state import PARTY_SIZE, Matchup
from longgame.fgo.gamedata.catalog import DataLike, GameData, load_data
from longgame.fgo.gamedata.layout import reading
from longgame.fgo.gamedata.quests import build_quest
from longgame.fgo.gamedata.servants import build_mystic_code, build_servant
from longgame.fgo.gamedata.teams import CraftEssence, Member, MysticCode, Table, named_table


class Team(Table):
    """The content of a team file."""

    servant: Annotated[tuple[Member, ...], Field(min_length=1, max_length=PARTY_SIZE)]
    mystic_code: Annotated[MysticCode | None, BeforeValidator(named_table)] = None
    rules: Rules = Rules()


TeamLike = Team | str | os.PathLike[str]

_TABLES: dict[str, type[BaseModel]] = {
    "servant": Member,
    "craft_essence": CraftEssence,
    "mystic_code": MysticCode,
    "rules": Rules,
}
_SHAPES = {
    "servant": f"write 1 to {PARTY_SIZE} servants, each under its own [[servant]] line",
    "skills": "list three levels, as in skills = [10, 9, 10]",
    "append_skills": "list up to five levels, as in append_skills = [0, 10, 1]",
    "paw_prints": "list five bonuses, as in paw_prints = [0, 0, 0, 500, 500]",
    "skill_ids": "list three ids, with 0 for the newest version",
    "np_colour_buttons": "list quick, arts and buster once each",
    "rules": "write them under one [rules] line",
}
_SHAPE_ERRORS = {"tuple_type", "too_short", "too_long", "model_type", "missing", "value_error"}
_STRING_COMMENT_OR_REST = re.compile(r"""("(?:[^"\\\n]|\\.)*"|'[^'\n]*'|#.*)|[^"'#]+""")


def load_team(team: TeamLike) -> Team:
    """Read a team file. A Team is returned as it is."""
    if isinstance(team, Team):
        return team
    path = Path(team)
    # TOML minds the kind of a space and the case of keys and of `true`, and people do not.
    text = re.sub("[\u00a0\u3000]", " ", read_user_text(path, "team file"))
    text = _STRING_COMMENT_OR_REST.sub(lambda part: part[1] or part[0].lower(), text)
    table = parse_toml(text, path, 'write names in straight quotes, as in name = "Arash"')
    try:
        return Team.model_validate(table)
    except ValidationError as error:
        raise LonggameError(f"{path}: {_explain(first_fault(error))}") from None


def load_matchup(team: TeamLike, quest: str | int, data: DataLike = None) -> Matchup:
    """Set a team against a quest, given by its name, its spot's name, or "ID[/PHASE]"."""
    source = "the team" if isinstance(team, Team) else str(team)
    team, data = load_team(team), load_data(data)
    servants = []
    for number, member in enumerate(team.servant, start=1):
        with _at(f"{source}: servant {number}"), reading(data.folder):
            servants.append(build_servant(data, member))
    with _at(f"{source}: mystic_code"), reading(data.folder):
        master_skills = build_mystic_code(data, team.mystic_code) if team.mystic_code else ()
    with reading(data.folder):
        waves = build_quest(data, quest)
    return Matchup(tuple(servants), master_skills, waves, data.constants, team.rules)


def with_ids(team: Team, data: GameData) -> Team:
    """The same team, with an id in place of every name."""

    def named(kind: str, table: Any, **changes: Any) -> Any:
        if table is None:
            return None
        return table.model_copy(update={"name": str(data.look_up(kind, table.name).id), **changes})

    servants = tuple(
        named("servant", member, craft_essence=named("craft essence", member.craft_essence))
        for member in team.servant
    )
    code = named("mystic code", team.mystic_code)
    return team.model_copy(update={"servant": servants, "mystic_code": code})


@contextmanager
def _at(place: str) -> Iterator[None]:
    try:
        yield
    except LonggameError as error:
        raise LonggameError(f"{place}: {error}") from None


def _explain(fault: ErrorDetails) -> str:
    location, kind = fault["loc"], fault["type"]
    keys = [part for part in location if isinstance(part, str)]
    if kind == "extra_forbidden":
        return _place(location[:-1]) + _unknown_key(keys)
    if kind in _SHAPE_ERRORS and keys[-1] in _SHAPES:
        return _place(location[: location.index(keys[-1]) + 1]) + _SHAPES[keys[-1]]
    if kind == "missing":
        return f"{_place(location[:-1])}the key '{keys[-1]}' is missing; add it"
    return _place(location) + rejected_value(fault)


def _unknown_key(keys: list[str]) -> str:
    *tables, key = keys
    if tables and key in Team.model_fields:  # TOML gives a key to the last table above it
        return f"the key '{key}' belongs above the first [[servant]]; move it to the top"
    if not tables and key in Member.model_fields:
        return f"the key '{key}' belongs to a servant; put a [[servant]] line above it"
    known = (_TABLES[tables[-1]] if tables else Team).model_fields
    return f"unknown key '{key}'; {suggestion(key, known)}"


def _place(location: Sequence[int | str]) -> str:
    """("servant", 1, "skills", 2) as "servant 2, skills, entry 3: "."""
    words: list[str] = []
    for part in location:
        if isinstance(part, str):
            words.append(part)
        elif words[-1] == "servant":
            words[-1] += f" {part + 1}"
        else:
            words.append(f"entry {part + 1}")
    return f"{', '.join(words)}: " if words else ""
