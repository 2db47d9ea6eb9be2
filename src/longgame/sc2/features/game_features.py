"""A game's features: what each player knew at each step. Training and reviews both use them.

A player's row at a step depends only on events up to that step, and only on that player's own state
and sightings. The observer's view is the two rows together.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from longgame.sc2.features import economy, sightings, unit_counts
from longgame.sc2.features.steps import Floats, Ints, count_by, step_loops
from longgame.sc2.gamedata.catalog import ITEM_NAMES, ITEMS, RACES, UNKNOWN
from longgame.sc2.replay.timeline import LOOPS_PER_SECOND, Production, Timeline

View = Literal["observer", "player"]
VIEWS: tuple[View, ...] = ("observer", "player")

RECENT_BUILDS = 6
NO_BUILD = -1

_WARPED_IN = ("Zealot", "Stalker", "Sentry", "Adept", "HighTemplar", "DarkTemplar", "Archon")

_UNITS = np.flatnonzero([item.role != "upgrade" for item in ITEMS])
_UPGRADES = np.flatnonzero([item.role == "upgrade" for item in ITEMS])
_SIGHTABLE = np.flatnonzero([item.role != "upgrade" and item.is_built for item in ITEMS])
# Only these exist before they are finished: buildings, warp-ins and Archons.
_CONSTRUCTED = np.flatnonzero(
    [(item.is_built and "building" in item.traits) or item.name in _WARPED_IN for item in ITEMS]
)
# The last entry serves unknown items, which count as no worker.
_IS_WORKER = np.array([*(item.role == "worker" for item in ITEMS), False])


def _weights(role: str, amount: str, trait: str = "") -> list[float]:
    """What each catalog item adds to the "count", "value" or "supply" of a role."""
    return [
        {"count": 1, "value": item.value, "supply": item.supply}[amount]
        if item.role == role and (not trait or trait in item.traits)
        else 0
        for item in ITEMS
    ]


# Sums that mean the same for every race and patch.
_TOTALS = {
    "workers": _weights("worker", "count"),
    "bases": _weights("base", "count"),
    "production": _weights("production", "count"),
    "tech_value": _weights("tech", "value"),
    "defence_value": _weights("defence", "value"),
    "support_value": _weights("support", "value"),
    "army_value": _weights("army", "value"),
    "air_value": _weights("army", "value", "air"),
    "army_supply": _weights("army", "supply"),
}
_TOTAL_WEIGHTS = np.array(list(_TOTALS.values()), np.float32).T
_LEVEL_WEIGHTS = np.array(
    [_weights("upgrade", "count", "level"), _weights("upgrade", "count")], np.float32
).T


def _named(group: str, numbers: Ints) -> list[str]:
    return [f"{group}.{ITEM_NAMES[number]}" for number in numbers]


FEATURE_NAMES = (
    "clock.seconds",
    *(f"{who}.{race}" for who in ("race", "enemy_race") for race in RACES),
    *economy.NAMES,
    *(f"{state}.{total}" for state in ("total", "started", "lost", "known") for total in _TOTALS),
    "total.upgrade_levels",
    "total.upgrades",
    *unit_counts.FIELD_NAMES,
    *sightings.SUMMARY_NAMES,
    *(f"recent.age_{place}" for place in range(RECENT_BUILDS)),
    *_named("own", _UNITS),
    *_named("unfinished", _CONSTRUCTED),
    *_named("upgrade", _UPGRADES),
    *_named("enemy", _SIGHTABLE),
)
# Groups with one column for each unit or upgrade. The other columns summarise the game.
PER_ITEM_GROUPS = ("own.", "unfinished.", "upgrade.", "enemy.")


@dataclass(frozen=True)
class GameFeatures:
    """A model's inputs for one game."""

    features: Floats  # (players, steps, FEATURE_NAMES)
    recent_builds: Ints  # (players, steps, RECENT_BUILDS): catalog numbers, newest first

    @property
    def steps(self) -> int:
        return int(self.features.shape[1])


def without_workers(production: Production) -> Production:
    keep = ~_IS_WORKER[production.items]
    return Production(
        production.loops[keep], production.items[keep], production.started_loops[keep]
    )


def _recent_builds(production: Production, steps: Ints) -> tuple[Ints, Floats]:
    """The last few known items other than workers, and their ages in seconds."""
    builds = without_workers(production)
    known = builds.items != UNKNOWN
    items = np.concatenate([[NO_BUILD], builds.items[known]])
    loops = np.concatenate([[0], builds.loops[known]])
    entries = np.maximum(count_by(loops[1:], steps)[:, None] - np.arange(RECENT_BUILDS), 0)
    ages = (steps[:, None] - loops[entries]) / LOOPS_PER_SECOND
    return items[entries], ages.astype(np.float32)


def _researched(production: Production, steps: Ints) -> Floats:
    """For each step and upgrade, 1 if the research is finished."""
    # The last entry takes the unknown items.
    done_loops = np.full(len(ITEMS) + 1, np.iinfo(np.int64).max)
    done_loops[production.items] = production.loops
    return (done_loops[_UPGRADES] <= steps[:, None]).astype(np.float32)


def compute_features(
    timeline: Timeline,
    seen: Sequence[sightings.Sightings] | None = None,
    units: unit_counts.UnitCounts | None = None,
) -> GameFeatures:
    """A model's inputs for a game. Pass the sightings or unit counts if they are already known."""
    steps = step_loops(timeline)
    seen = seen or sightings.find_sightings(timeline, steps)
    units = units or unit_counts.count_units(timeline, steps)
    races = [RACES.index(player.race) for player in timeline.game.players]
    features = np.empty((2, len(steps), len(FEATURE_NAMES)), np.float32)
    recent_builds = np.empty((2, len(steps), RECENT_BUILDS), np.int64)
    for side, production in enumerate(timeline.production):
        enemies = seen[side].remembered
        recent_builds[side], recent_ages = _recent_builds(production, steps)
        researched = _researched(production, steps)
        counts = (units.finished[side], units.unfinished[side], units.lost[side], enemies)
        matchup = np.eye(len(RACES))[[races[side], races[1 - side]]].ravel()
        columns = [
            steps[:, None] / LOOPS_PER_SECOND,
            np.tile(matchup, (len(steps), 1)),
            economy.economy_features(timeline.economy[side], production, steps),
            *(count @ _TOTAL_WEIGHTS for count in counts),
            researched @ _LEVEL_WEIGHTS[_UPGRADES],
            units.field[side],
            seen[side].summary,
            recent_ages,
            units.finished[side][:, _UNITS],
            units.unfinished[side][:, _CONSTRUCTED],
            researched,
            enemies[:, _SIGHTABLE],
        ]
        np.concatenate(columns, axis=1, out=features[side])
    return GameFeatures(features, recent_builds)
