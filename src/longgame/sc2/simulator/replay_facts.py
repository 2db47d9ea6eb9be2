"""What a replay shows of one player's macro, in the simulator's terms. Times are seconds."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from longgame.sc2.gamedata.balance import balance
from longgame.sc2.gamedata.catalog import ITEM_NAMES, item_number
from longgame.sc2.replay.timeline import LOOPS_PER_SECOND, STATS_LOOPS, Action, Records, Timeline
from longgame.sc2.simulator.engine.fitted import Fitted
from longgame.sc2.simulator.engine.larvae import INJECTED_LARVAE
from longgame.sc2.simulator.engine.rules import (
    ITEM_NUMBERS,
    SUPPLY_DROP,
    WORKERS,
    Method,
    method_of,
    recipes_of,
)
from longgame.sc2.simulator.engine.state import SUPPLY_CAP

_REPORT_SECONDS = STATS_LOOPS / LOOPS_PER_SECOND
# An inject's three larvae appear within this many loops, and this many cells of each other.
_INJECT_LOOPS, _INJECT_CELLS = 16, 6
_DROPPED_SUPPLY = 8
# The game lists the units that have been fighting this often.
_POSITION_LOOPS = 240


class Started(NamedTuple):
    """An item that a player started."""

    seconds: float
    ends_at: float  # when it was finished, or else would have been
    name: str
    abandoned_at: float | None = None  # when it was cancelled, or destroyed unfinished


def _seconds(loop: int) -> float:
    return round(loop / LOOPS_PER_SECOND, 1)


def _own_events(timeline: Timeline, side: int) -> Records:
    events = timeline.unit_events
    is_own = (events["owner"] == side) & (events["item"] >= 0) & (events["action"] != Action.FOUGHT)
    return events.compress(is_own & ~events["hallucination"])


def _ends_of_construction(events: Records) -> dict[tuple[str, float], list[tuple[float, bool]]]:
    """By name and start: when each building or warp-in ended, and whether it was finished."""
    ends: dict[tuple[str, float], list[tuple[float, bool]]] = {}
    under_way: dict[int, tuple[str, float]] = {}
    for loop, action, index, item in events[["loop", "action", "index", "item"]].tolist():
        if action == Action.STARTED:
            under_way[index] = ITEM_NAMES[item], _seconds(loop)
        elif index in under_way and (action == Action.FINISHED or action >= Action.KILLED):
            ending = _seconds(loop), action == Action.FINISHED
            ends.setdefault(under_way.pop(index), []).append(ending)
    return ends


def _warp_gates(events: Records, seconds_to_turn: float) -> list[Started]:
    turned = events[
        (events["action"] == Action.CHANGED) & (events["item"] == item_number("WarpGate"))
    ]
    _, firsts = np.unique(turned[["index", "recycle"]], return_index=True)
    ends = map(_seconds, turned["loop"][firsts].tolist())
    return [Started(max(end - seconds_to_turn, 0), end, "WarpGate") for end in ends]


def _supply_drops(timeline: Timeline, side: int, events: Records) -> list[Started]:
    """The replay shows a drop only as supply that no building accounts for."""
    recipes = balance(timeline.game.balance_patch).recipes
    provides = np.array([recipes[it].supply_provided if it in recipes else 0 for it in ITEM_NAMES])
    built = np.isin(events["action"], (Action.BORN, Action.FINISHED))
    gone = (events["action"] >= Action.KILLED) & events["finished"]
    changes = provides[events["item"]] * (built.astype(int) - gone)
    economy = timeline.economy[side]
    explained = np.append(0, np.cumsum(changes))[np.searchsorted(events["loop"], economy.loops)]
    extra = (economy["supply_made"] - explained) // _DROPPED_SUPPLY
    extra[economy["supply_made"] >= SUPPLY_CAP] = 0
    # A building that finishes in a report's own loop may be in it, so a drop must show twice.
    drops = np.maximum.accumulate(np.maximum(np.minimum(extra[:-1], extra[1:]), 0)).astype(int)
    loops = np.repeat(economy.loops[:-1], np.diff(drops, prepend=0))
    times = [max(_seconds(loop) - _REPORT_SECONDS, 0) for loop in loops.tolist()]
    return [Started(seconds, seconds, SUPPLY_DROP) for seconds in times]


def started_items(timeline: Timeline, side: int) -> list[Started]:
    """All that a player started and that the simulator knows, in the order of starting."""
    player = timeline.game.players[side]
    recipes = recipes_of(balance(timeline.game.balance_patch), player.race)
    events = _own_events(timeline, side)
    ends = _ends_of_construction(events)
    started = []
    for entry in player.build_order:
        if entry.name not in recipes:
            continue
        item = Started(entry.started_seconds, entry.seconds, entry.name)
        if entry.started_seconds == entry.seconds:
            usual_end = entry.seconds + recipes[entry.name].seconds
            endings = ends.get((entry.name, entry.seconds))
            end, is_finished = endings.pop() if endings else (usual_end, True)
            item = item._replace(ends_at=end if is_finished else usual_end)
            if not is_finished:
                item = item._replace(abandoned_at=end)
        started.append(item)
    if player.race == "Protoss":
        started += _warp_gates(events, recipes["WarpGate"].seconds)
    elif player.race == "Terran":
        started += _supply_drops(timeline, side, events)
    return sorted(started, key=lambda item: item.seconds)


def losses(timeline: Timeline, side: int) -> list[tuple[float, str]]:
    """The finished items that were destroyed or salvaged, and Drones that died as buildings."""
    race = timeline.game.players[side].race
    recipes = recipes_of(balance(timeline.game.balance_patch), race)
    events = _own_events(timeline, side)
    is_gone = np.isin(events["action"], (Action.KILLED, Action.LOST, Action.SALVAGED))
    lost = []
    for loop, item, is_finished in events[is_gone & ~events["unmasked"]][
        ["loop", "item", "finished"]
    ].tolist():
        name = ITEM_NAMES[item]
        if name in ITEM_NUMBERS[race] and is_finished:
            lost.append((_seconds(loop), name))
        elif race == "Zerg" and name in recipes and method_of(recipes[name]) == Method.BUILD:
            lost.append((_seconds(loop), "Drone"))
    return lost


def worker_fights(timeline: Timeline, side: int) -> list[tuple[float, float, int]]:
    """The stretches in which workers dealt or took damage instead of mining, and how many did."""
    fought = timeline.positions
    worker = item_number(WORKERS[timeline.game.players[side].race])
    loops = fought["loop"][(fought["owner"] == side) & (fought["item"] == worker)]
    ends, counts = np.unique(loops, return_counts=True)
    return [
        (_seconds(max(end - _POSITION_LOOPS, 0)), _seconds(end), count)
        for end, count in zip(ends.tolist(), counts.tolist(), strict=True)
    ]


def _births(timeline: Timeline, side: int, name: str) -> Records:
    events = timeline.unit_events
    is_birth = (events["item"] == item_number(name)) & (events["action"] == Action.BORN)
    return events.compress(is_birth & (events["owner"] == side) & (events["loop"] > 0))


def mules(timeline: Timeline, side: int) -> list[float]:
    return [_seconds(loop) for loop in _births(timeline, side, "MULE")["loop"].tolist()]


def injects(timeline: Timeline, side: int) -> list[float]:
    """When three larvae appeared together at one Hatchery."""
    times = []
    recent: list[tuple[int, int, int]] = []
    for loop, x, y in _births(timeline, side, "Larva")[["loop", "x", "y"]].tolist():
        recent = [larva for larva in recent if loop - larva[0] <= _INJECT_LOOPS] + [(loop, x, y)]
        near = [it for it in recent if max(abs(it[1] - x), abs(it[2] - y)) <= _INJECT_CELLS]
        if len(near) == INJECTED_LARVAE:
            times.append(_seconds(near[0][0]))
            recent = list((Counter(recent) - Counter(near)).elements())
    return times


def gas_workers(timeline: Timeline, side: int) -> list[tuple[float, int]]:
    """From when how many workers mined gas, as each report's rate of gas income tells."""
    economy = timeline.economy[side]
    counts = np.rint(economy["gas_per_minute"] / Fitted().gas_worker).astype(int)
    changes = np.flatnonzero(np.diff(counts, prepend=0))
    # A report's rate is that of the seconds before it.
    times = np.maximum(economy.loops / LOOPS_PER_SECOND - 1.5 * _REPORT_SECONDS, 0)
    return list(zip(times[changes].round(1).tolist(), counts[changes].tolist(), strict=True))
