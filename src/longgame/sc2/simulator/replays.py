"""Takes a build, or the state at a moment, from a replay."""

from dataclasses import replace

import numpy as np

from longgame.core.compiling import announce_compiling
from longgame.core.errors import LonggameError
from longgame.sc2.gamedata.balance import balance
from longgame.sc2.replay.timeline import LOOPS_PER_SECOND, Timeline
from longgame.sc2.simulator import encoding, replay_facts
from longgame.sc2.simulator.build import MAX_STEPS, Build, Step
from longgame.sc2.simulator.engine import energy
from longgame.sc2.simulator.engine.rules import rules_for
from longgame.sc2.simulator.player.loop import play_list
from longgame.sc2.simulator.player.plan import PLAN, REPORT, REPORT_SECONDS, STEP, Records
from longgame.sc2.simulator.replay_facts import Started


def check_playable(timeline: Timeline, side: int) -> None:
    """Refuse a game that did not begin as the simulator's games do."""
    workers = timeline.economy[side]["workers"]
    if not timeline.has_start or len(workers) == 0:
        raise LonggameError("the recording lacks the start of its game, so it cannot be simulated")
    usual = balance(timeline.game.balance_patch).start.workers
    if workers[0] != usual:
        raise LonggameError(
            f"the game began with {workers[0]:.0f} workers, not its patch's {usual}, "
            "so it cannot be simulated"
        )


def build_from_replay(
    timeline: Timeline, side: int, until: float, as_played: bool = False, since: float = 0.0
) -> tuple[Build, tuple[Started, ...]]:
    """What a player started from `since` to `until` seconds, and the real times of each step.

    What was cancelled or destroyed unfinished is left out. The losses and the workers' fights are
    taken as given. So are, if `as_played`, the start times, the MULEs, the injects and the workers
    on gas. Play the build on `timeline.game.balance_patch`.
    """
    check_playable(timeline, side)
    is_free = balance(timeline.game.balance_patch).recipes["WarpGate"].minerals == 0
    started = [
        item
        for item in replay_facts.started_items(timeline, side)
        if since <= item.seconds < until and item.abandoned_at is None
        if not (item.name == "WarpGate" and is_free and not as_played)
    ][:MAX_STEPS]
    steps = tuple(Step(item.name, not_before=item.seconds * as_played) for item in started)
    build = _given(timeline, side, since, until)
    if not as_played:
        build = replace(build, mules=None, injects=None, gas_workers=None)
    return replace(build, steps=steps), tuple(started)


def _given(timeline: Timeline, side: int, since: float, until: float) -> Build:
    def within(seconds: float) -> bool:
        return since <= seconds < until

    return Build(
        race=timeline.game.players[side].race,
        steps=(),
        losses=tuple(loss for loss in replay_facts.losses(timeline, side) if within(loss[0])),
        worker_fights=tuple(
            it for it in replay_facts.worker_fights(timeline, side) if within(it[0])
        ),
        mules=tuple(filter(within, replay_facts.mules(timeline, side))),
        injects=tuple(filter(within, replay_facts.injects(timeline, side))),
        gas_workers=tuple(it for it in replay_facts.gas_workers(timeline, side) if it[0] < until),
    )


def all_given(timeline: Timeline, side: int, seconds: float) -> Records:
    """All that a player did and lost before `seconds`, as GIVEN records."""
    check_playable(timeline, side)
    starts = []
    egg_has_room = False
    for item in replay_facts.started_items(timeline, side):
        if item.seconds >= seconds or (item.abandoned_at or np.inf) < seconds:
            continue
        if item.name == "Zergling":
            egg_has_room = not egg_has_room
            if not egg_has_room:
                continue
        starts.append((item.seconds, item.ends_at, item.name))
    return encoding.encode_given(_given(timeline, side, 0.0, seconds), starts)


def follow(game: np.void, rules: np.void, given: Records, until: float) -> Records:
    """Move `game` on to `until`, doing what is given and nothing else. Returns its REPORTs."""
    plan = np.zeros(1, PLAN)[0]
    plan["until"], plan["plays_on"], plan["report_seconds"] = until, True, REPORT_SECONDS
    reports = np.empty(int(until // REPORT_SECONDS) + 1, REPORT)
    with announce_compiling(encoding.COMPILING):
        reported = play_list(game, rules, plan, np.empty(0, STEP), given, reports)
    return reports[:reported]


def game_at(timeline: Timeline, side: int, seconds: float) -> Records:
    """A player's state at a moment of a replay, for `play(..., start=...)`.

    It holds what they had, what they had started, and their bank. What a replay does not show is
    estimated: Chrono Boost was cast whenever possible, and mineral fields have been mined evenly.
    """
    if not 0 <= seconds <= min(timeline.end_loop / LOOPS_PER_SECOND, encoding.LONGEST_SECONDS):
        raise LonggameError(f"the game has no moment at {seconds:g} seconds")
    race, figures = timeline.game.players[side].race, balance(timeline.game.balance_patch)
    game = encoding.new_game(figures, race)
    follow(game[0], rules_for(figures, race), all_given(timeline, side, seconds), seconds)
    economy = timeline.economy[side]
    report = int(np.searchsorted(economy.loops, seconds * LOOPS_PER_SECOND, side="right")) - 1
    if report < 0:
        return game

    # The bank is the last report's, with what was mined and spent since.
    reported_at = economy.loops[report] / LOOPS_PER_SECOND
    recipes = figures.recipes
    bought = [
        recipes[item.name]
        for item in replay_facts.started_items(timeline, side)
        if reported_at < item.seconds < seconds and item.name in recipes
    ]
    for resource in ("minerals", "gas"):
        rate = float(economy[f"{resource}_per_minute"][report]) / 60
        income = rate * (seconds - reported_at)
        spent = sum(getattr(recipe, resource) for recipe in bought)
        game[resource] = max(economy[resource][report] + income - spent, 0)
    if race == "Protoss":
        _spend_energy(game[0])
    game["needs_orders"] = True
    return game


def _spend_energy(game: np.void) -> None:
    """Leave each building what a player who casts whenever possible would have."""
    for place in range(game["building_count"]):
        empty_at = game["buildings"][place]["energy_empty_at"]
        if np.isfinite(empty_at):
            grown = (game["time"] - empty_at) * energy.ENERGY_PER_SECOND
            energy.set_energy(game, place, grown % energy.SPELL_ENERGY)
