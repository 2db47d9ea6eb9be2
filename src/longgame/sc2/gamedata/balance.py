"""What each unit, building and upgrade costs and needs in a patch, from `balance.csv`.

An item's first row in that file holds its oldest known figures. Each later row holds what changed
in the patch named under `since`: an empty cell is unchanged, and "-" empties a list. `time` is in
seconds at Normal speed, which are 16 loops each, as the game's own tables have it.

The figures come from the game's tables as BurnySc2/sc2-planner (MIT) kept them, corrected and
dated by replays. docs/research/sc2-balance.md has the method.
"""

import csv
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from importlib.resources import files
from types import MappingProxyType

from longgame.core.errors import LonggameError

# At Faster, the speed of every ladder and tournament game.
LOOPS_PER_SECOND = 22.4
_LOOPS_PER_NORMAL_SECOND = 16

Version = tuple[int, ...]
_LEGACY_OF_THE_VOID = (3, 0, 4)
_EIGHT_WORKERS = (5, 0, 16)
NEWEST_PATCH = "5.0.16"
# Mods with which tournaments played a patch's balance before its release, by their files' hashes.
PREVIEW_MODS = {"5cdd6415f4358da3ae86db3b484275dd0269b0dc5a78a836ea630e90dc43db3b": "4.11"}


@dataclass(frozen=True)
class Recipe:
    """How one unit, building or upgrade is made. A Zergling's is half of its pair's cost."""

    name: str
    minerals: int  # what the player pays, without the Drone or the unit that morphs
    gas: int
    supply: float  # what the finished unit takes up
    supply_provided: int
    loops: int  # without Chrono Boost, and for a Gateway unit from a Gateway
    producers: tuple[str, ...]  # any one of these builds, trains, researches or becomes it
    needs: tuple[tuple[str, ...], ...]  # besides, one item of each of these must be finished
    available: bool  # false before the game had it, and after it was taken out

    @property
    def seconds(self) -> float:
        return self.loops / LOOPS_PER_SECOND


@dataclass(frozen=True)
class StartingState:
    """What a player has at the start of a standard game."""

    workers: int
    minerals: int
    supply_provided: Mapping[str, int]  # by race; a Zerg's includes the first Overlord


@dataclass(frozen=True, eq=False)
class Balance:
    """One patch's costs and times. `recipes` has every item that belongs in a build order."""

    recipes: Mapping[str, Recipe]
    start: StartingState
    # The share of its time that a Gateway unit takes once Warp Gate is researched.
    researched_gateway_time: float
    larva_loops: int  # from one of a Hatchery's own larvae to the next
    warp_in_loops: int  # in a fast power field
    warp_cooldown_loops: Mapping[str, int]  # by unit: until its Warp Gate is ready again


def _version(patch: str) -> Version:
    if not re.fullmatch(r"-?\d+(\.-?\d+){0,3}", patch):
        raise LonggameError(f"{patch!r} is not a patch; give its numbers, such as 5.0.14")
    return tuple(int(part) for part in patch.split("."))


def _recipe(cells: Mapping[str, str]) -> Recipe:
    needs = cells.get("needs", "-")
    return Recipe(
        name=cells["name"],
        minerals=int(cells["minerals"]),
        gas=int(cells["gas"]),
        supply=float(cells.get("supply", 0)),
        supply_provided=int(cells.get("provides", 0)),
        loops=round(float(cells["time"]) * _LOOPS_PER_NORMAL_SECOND),
        producers=tuple(cells["producers"].split("|")),
        needs=() if needs == "-" else tuple(tuple(need.split("|")) for need in needs.split()),
        available=cells.get("available") != "no",
    )


def _starting_state(version: Version, recipes: Mapping[str, Recipe]) -> StartingState:
    if version < _LEGACY_OF_THE_VOID:
        workers = 6
    elif version < _EIGHT_WORKERS:
        workers = 12
    else:
        workers = 8
    supply = {
        "Protoss": recipes["Nexus"].supply_provided,
        "Terran": recipes["CommandCenter"].supply_provided,
        "Zerg": recipes["Hatchery"].supply_provided + recipes["Overlord"].supply_provided,
    }
    return StartingState(workers, minerals=50, supply_provided=MappingProxyType(supply))


def _researched_gateway_time(version: Version) -> float:
    if version < (5, 0, 16):
        return 1.0
    return 0.6 if version < (5, 0, 16, 97563) else 0.5


def _larva_loops(version: Version) -> int:
    if version < _EIGHT_WORKERS:
        return 240
    return 213 if version < (5, 0, 16, 97563) else 222


def _warp_cooldown_loops(version: Version) -> Mapping[str, int]:
    light, heavy, templar = (448, 512, 720) if version < _EIGHT_WORKERS else (493, 493, 784)
    return MappingProxyType(
        {
            "Zealot": light,
            "Adept": light,
            "Stalker": heavy,
            "Sentry": heavy,
            "HighTemplar": templar,
            "DarkTemplar": templar,
        }
    )


_TABLE = files(__package__).joinpath("balance.csv").read_text(encoding="utf-8")
_ROWS = [(_version(row["since"] or "0"), row) for row in csv.DictReader(_TABLE.splitlines())]
# The versions at which anything changed, oldest first.
_CHANGES = sorted({since for since, _ in _ROWS})


@lru_cache(maxsize=len(_CHANGES))
def _balance_since(version: Version) -> Balance:
    cells: dict[str, dict[str, str]] = {}
    for since, row in _ROWS:
        if since <= version:
            filled = {column: cell for column, cell in row.items() if cell}
            cells.setdefault(row["name"], {}).update(filled)
    recipes = {name: _recipe(item_cells) for name, item_cells in cells.items()}
    return Balance(
        recipes=MappingProxyType(recipes),
        start=_starting_state(version, recipes),
        researched_gateway_time=_researched_gateway_time(version),
        larva_loops=_larva_loops(version),
        warp_in_loops=81 if version < _EIGHT_WORKERS else 90,
        warp_cooldown_loops=_warp_cooldown_loops(version),
    )


def balance(patch: str | None = None) -> Balance:
    """The figures of a patch such as "5.0.14" or "5.0.14.93333", or else the newest.

    Without a build number, a patch means its last build. A patch newer than the table takes the
    newest figures, and an older one the oldest. Patches with equal figures share one object.
    """
    if patch is None:
        return _balance_since(_CHANGES[-1])
    version = _version(patch)
    reached = [since for since in _CHANGES if since[: len(version)] <= version]
    return _balance_since(max(reached, default=_CHANGES[0]))


def balances_since(patch: str) -> list[Balance]:
    """The figures of `patch` and of each later patch that changed any, oldest first."""
    first = _version(patch)
    return [balance(patch), *(_balance_since(since) for since in _CHANGES if since > first)]
