"""The result of `evaluate_agent` as tables for the terminal."""

from collections.abc import Iterator, Mapping
from typing import Any

from rich.console import Group
from rich.table import Table

from longgame.core.terminal import counted, figures_table
from longgame.sc2.agent.environment.seats import RUSH_SECONDS, RUSH_VALUE
from longgame.sc2.agent.judging.evaluate import ANSWER_SECONDS
from longgame.sc2.planning.reading.written import clock

_CONTESTANTS = {
    "agent": "The agent",
    "imitation": "Its imitation policy",
    "scripted": "A scripted macro player",
    "human": "The human's build, simulated",
    "real": "The human, with real losses",
}


def _leads(result: Mapping[str, Any]) -> Table:
    table = figures_table("In each seat", "Chance at 6:00", "Agent's lead", "95% interval")
    for name, label in _CONTESTANTS.items():
        cells = [label, f"{result['chances'][name]:.1%}"]
        if lead := result["leads"].get(name):
            low, high = lead["interval"]
            cells += [f"{100 * lead['lead']:+.1f}", f"{100 * low:+.1f} to {100 * high:+.1f}"]
        table.add_row(*cells)
    return table


def _armies(result: Mapping[str, Any]) -> Table:
    table = figures_table(
        "Army value", "Agent's median", "Winners' median", "Middle 90%", "Agent within"
    )
    for race, of_race in result["by_race"].items():
        for minute in of_race["army"]:
            low, high = minute["winners_range"]
            table.add_row(
                f"{race} {clock(minute['seconds'])}",
                f"{minute['agent_median']:,}",
                f"{minute['winners_median']:,}",
                f"{low:,}-{high:,}",
                f"{minute['share_in_range']:.0%}",
            )
    return table


def _rush(rush: Mapping[str, Any] | None) -> Iterator[str]:
    if rush:
        low, high = rush["interval"]
        yield (
            f"In {counted(rush['seats'], 'seat')}, an army worth {RUSH_VALUE} was seen by "
            f"{clock(RUSH_SECONDS)}. There the agent's army at {clock(ANSWER_SECONDS)} differs "
            f"by {rush['extra_army']:+.0f} ({low:+.0f} to {high:+.0f})."
        )


def contest_tables(result: Mapping[str, Any]) -> Group:
    return Group(
        f"{counted(result['games'], 'game')} of the {result['split']} split, from both seats. "
        f"The referee names {result['referee']['accuracy']:.1%} of their real winners at 6:00.",
        _leads(result),
        _armies(result),
        *_rush(result["rush"]),
    )
