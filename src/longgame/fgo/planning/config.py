"""An FGA battle config: a command, and the priorities by which FGA picks face cards."""

import json
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from longgame.core.errors import LonggameError
from longgame.core.files import write_text
from longgame.core.terminal import warn
from longgame.core.user_files import read_user_text, suggestion
from longgame.fgo.planning.command import Command, parse_command

_Value = TypeVar("_Value")

# A colour's initial, after W where the enemy is weak to the card and R where it resists it.
DEFAULT_CARD_PRIORITY = ("WB", "WA", "WQ", "B", "A", "Q", "RB", "RA", "RQ")
_SIGNATURE = "Planned by longgame:"
_TEXT_KEYS = ("autoskill_name", "autoskill_cmd", "autoskill_notes")
_BRAVE_MODES = {"none": "None", "withnp": "WithNP", "avoid": "Avoid"}
_TRUTHS = {"t": True, "true": True, "f": False, "false": False}


class Priorities(NamedTuple):
    """For one wave."""

    cards: tuple[str, ...] = DEFAULT_CARD_PRIORITY
    servants: tuple[int, ...] = ()
    """Places in the team, from 0; empty if FGA does not sort by servant."""
    brave_chains: str = "None"
    rearrange: bool = False


@dataclass(frozen=True)
class Config:
    command: Command
    priorities: tuple[Priorities, ...] = (Priorities(),)
    """By wave; the last serves all later waves."""

    def priorities_of(self, wave: int) -> Priorities:
        return _of_wave(self.priorities, wave)


def _of_wave(values: Sequence[_Value], wave: int) -> _Value:
    return values[min(wave, len(values) - 1)]


def read_config(file: str | os.PathLike[str]) -> Config:
    """Read a `.fga` file, as FGA exports it."""
    path = Path(file)
    try:
        table = json.loads(read_user_text(path, "FGA file"))
    except (ValueError, RecursionError) as error:
        raise LonggameError(
            f"{path}: not an FGA file ({error}); export it from FGA again"
        ) from None
    if not isinstance(table, dict):
        raise LonggameError(f"{path}: not an FGA file (no JSON object); export it from FGA again")
    table = {key.strip().lower(): value for key, value in table.items()}
    if not isinstance(table.get("autoskill_cmd"), str):
        raise LonggameError(f"{path}: holds no command; give autoskill_cmd as a string")
    for setting in _unsimulated(table):
        warn(f"{path}: {setting} is on, and is not simulated; the phone may play otherwise")
    command = parse_command(table["autoskill_cmd"], f"{path}: autoskill_cmd")
    return Config(command, _priorities(table, path))


def write_config(path: Path, command: str, name: str, notes: str) -> None:
    """With the default priorities spelt out. It replaces an earlier plan, but no other file."""
    check_config_path(path)
    write_text(path, json.dumps(_plan_table(command, name, notes), indent=1) + "\n")


def _plan_table(command: str = "", name: str = "", notes: str = "") -> dict[str, str | bool]:
    return {
        "autoskill_name": name,
        "autoskill_cmd": command,
        "autoskill_notes": f"{_SIGNATURE} {notes}",
        "card_priority": ", ".join(DEFAULT_CARD_PRIORITY),
        "use_servant_priority": False,
        "auto_choose_target": False,
    }


def check_config_path(path: Path) -> None:
    """Refuse a path that `write_config` would refuse, before any long work is done for it."""
    if path.exists() and not _is_replaceable(path):
        raise LonggameError(f"{path}: exists and is not a plan of longgame's; name another file")


def _is_replaceable(path: Path) -> bool:
    """A plan that has been through FGA keeps its notes, but may hold the player's own settings."""
    try:
        table = json.loads(read_user_text(path, "FGA file") or json.dumps(_plan_table()))
    except (LonggameError, ValueError, RecursionError):
        return False
    if not isinstance(table, dict) or not str(table.get("autoskill_notes")).startswith(_SIGNATURE):
        return False
    settings = {key: value for key, value in _plan_table().items() if key not in _TEXT_KEYS}
    return {key: value for key, value in table.items() if key not in _TEXT_KEYS} == settings


def _is_on(value: object) -> bool:
    return _TRUTHS.get(str(value).strip().lower(), False)


def _unsimulated(table: Mapping[str, Any]) -> list[str]:
    spam = str(table.get("spam_x", ""))
    settings = {
        "auto_choose_target": _is_on(table.get("auto_choose_target")),
        "shuffle_cards": str(table.get("shuffle_cards") or "none").lower() != "none",
        "spam_x": '"Spam"' in spam or '"Danger"' in spam,
    }
    return [key for key, is_on in settings.items() if is_on]


def _priorities(table: Mapping[str, Any], path: Path) -> tuple[Priorities, ...]:
    def by_wave(key: str, separator: str, parse: Callable[[str], Any], default: Any) -> list[Any]:
        values = []
        for wave, text in enumerate(str(table.get(key) or "").strip().split(separator), start=1):
            try:
                values.append(parse(text.strip()) if text.strip() else default)
            except LonggameError as error:
                raise LonggameError(f"{path}: {key}, wave {wave}: {error}") from None
        return values

    servants: list[tuple[int, ...]] = [()]
    if _is_on(table.get("use_servant_priority")):
        servants = by_wave("servant_priority", "\n", _servant_priority, tuple(range(6)))
    columns = [
        by_wave("card_priority", "\n", _card_priority, DEFAULT_CARD_PRIORITY),
        servants,
        by_wave("auto_skill_brave_chains", ",", lambda text: _one_of(_BRAVE_MODES, text), "None"),
        by_wave("auto_skill_rearrange_cards", ",", lambda text: _one_of(_TRUTHS, text), False),
    ]
    return tuple(
        Priorities(*(_of_wave(column, wave) for column in columns))
        for wave in range(max(map(len, columns)))
    )


def _one_of(known: Mapping[str, _Value], text: str) -> _Value:
    if text.lower() not in known:
        raise LonggameError(f"'{text:.60}' is unknown; {suggestion(text, known)}")
    return known[text.lower()]


def _card_priority(line: str) -> tuple[str, ...]:
    entries = tuple(entry.strip().upper() for entry in line.split(","))
    if sorted(entries) != sorted(DEFAULT_CARD_PRIORITY):
        raise LonggameError(
            f"'{line:.60}' is not an order; list {', '.join(DEFAULT_CARD_PRIORITY)} once each"
        )
    return entries


def _servant_priority(line: str) -> tuple[int, ...]:
    entries = [entry.strip() for entry in line.split(",")]
    if not set(entries) <= set("123456") or len(set(entries)) < len(entries):
        raise LonggameError(f"'{line:.60}' is not an order; list slots from 1 to 6, once each")
    return tuple(int(entry) - 1 for entry in entries)
