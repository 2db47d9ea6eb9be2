"""`sc2 agent play`: the agent takes a player's place in their own replay."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from longgame.core.compiling import announce_compiling
from longgame.core.errors import LonggameError
from longgame.rl.interface import ONLY_GAME, TRUNCATED
from longgame.rl.policies import best_legal
from longgame.sc2.agent.environment.predicted import PredictedGames
from longgame.sc2.agent.environment.seats import Seat
from longgame.sc2.agent.game.moves import action_names
from longgame.sc2.agent.run import TRAINED_SECONDS, AgentRun, open_run
from longgame.sc2.features.game_features import compute_features
from longgame.sc2.features.steps import STEP_SECONDS
from longgame.sc2.gamedata.balance import balance
from longgame.sc2.planning.options import Outputs, StrPath, parse_until
from longgame.sc2.planning.reading.written import WrittenBuild, WrittenItem, clock
from longgame.sc2.planning.report import BuildReport, RealItem, RealPlay, Standing, build_report
from longgame.sc2.planning.simulate import choose_side
from longgame.sc2.predictor.inputs import Rows, counts_in, rows_from_features, total
from longgame.sc2.replay.reader import read_replay
from longgame.sc2.replay.timeline import Timeline
from longgame.sc2.simulator.build import MAX_STEPS, Build, Step
from longgame.sc2.simulator.play import play
from longgame.sc2.simulator.replays import check_playable

_STEPS_PER_MINUTE = 60 // STEP_SECONDS


def play_agent(
    replay: StrPath,
    *,
    player: str | None = None,
    run: StrPath | None = None,
    until: str | float = "6:00",
    out: StrPath | None = None,
    html: StrPath | None = None,
) -> BuildReport:
    """Let the agent play `player`'s macro, against what that player saw of their opponent.

    `player` is a name or an account, by default the one whose folder holds the replay. `run` is a
    folder made by `train_agent`, by default the shipped agent. It plays until `until`, or until the
    real game ended. `out` names a file for its build, and `html` one for a page.

    The report is the agent's build as `simulate` plays it. Its `real` is what the player did.
    """
    seconds, outputs, agent = parse_until(until), Outputs.checked(out, html), open_run(run)
    with announce_compiling("the replay reader"):
        timeline = read_replay(replay)
        features = compute_features(timeline).features
    try:
        side = choose_side(Path(replay), timeline.game, player)
        check_playable(timeline, side)
        seat = Seat(timeline.game.balance_patch, rows_from_features(features[side]))
        report = _report(agent, timeline, side, seat, seconds)
    except LonggameError as error:
        raise LonggameError(f"{replay}: {error}") from None
    outputs.write(report)
    return report


def play_seat(agent: AgentRun, seat: Seat, until: float) -> tuple[list[str], Rows]:
    """The items that the agent starts, one for each Zergling, and the predictor's rows."""
    env, names = PredictedGames([seat], agent.predictor, until), action_names(seat.race)
    env.begin(ONLY_GAME)
    started: list[str] = []
    while (race := int(env.to_act()[0])) != TRUNCATED:
        seen = env.observe(race, ONLY_GAME)
        actions = best_legal(agent.agent(race)(seen), seen.mask)
        env.play(ONLY_GAME, actions)
        if env.started[0]:
            name = names[actions[0]]
            started += [name] * (2 if name == "Zergling" else 1)
    return started, env.rows[0]


def _report(
    agent: AgentRun, timeline: Timeline, side: int, seat: Seat, asked: float
) -> BuildReport:
    if not len(seat.rows):
        raise LonggameError("the game ended within ten seconds, so there is nothing to play")
    game, until = timeline.game, min(asked, seat.seconds)
    names, rows = play_seat(agent, seat, until)
    names = names[:MAX_STEPS]
    build = Build(seat.race, tuple(map(Step, names)))
    simulation = play(build, seat.patch)
    if simulation.economy[-1].seconds < until:
        simulation = play(build, seat.patch, until)

    warnings = []
    if until < asked:
        warnings.append(f"the real game ended soon after {clock(until)}, so the agent stops there")
    if until > TRAINED_SECONDS:
        warnings.append(f"after {clock(TRAINED_SECONDS)} the agent only imitates human players")
    player = game.players[side]
    title = f"The agent in {player.name}'s place on {game.map}, to {clock(until)}"
    written = WrittenBuild(seat.race, tuple(map(WrittenItem, names)), True, title, tuple(warnings))
    real = RealPlay(
        items=tuple(
            RealItem(item.name, round(item.started_seconds, 1), item.supply)
            for item in sorted(player.build_order, key=lambda item: item.started_seconds)
            if item.started_seconds < until
        ),
        minutes=_minutes(rows[: int(until // STEP_SECONDS)], seat),
    )
    return replace(build_report(written, simulation, until), player=player.name, real=real)


def _workers(row: Rows, patch: str) -> int:
    """The game's own count. Unlike a row's, it leaves out Drones that are becoming buildings."""
    recipes, buildings = balance(patch).recipes, counts_in(row, "building")
    morphing = sum(count for name, count in buildings.items() if "Drone" in recipes[name].producers)
    return int(total(row, "own.worker")) - morphing


def _minutes(agent: Rows, seat: Seat) -> tuple[Standing, ...]:
    """What each had at every full minute, and what the player had seen."""
    standings = []
    for step in range(_STEPS_PER_MINUTE - 1, len(agent), _STEPS_PER_MINUTE):
        both = np.stack([agent[step], seat.rows[step]])
        workers = _workers(both[0], seat.patch), _workers(both[1], seat.patch)
        figures = (total(both, name) for name in ("own.base", "own.army_value"))
        bases, army = ((int(first), int(second)) for first, second in figures)
        seen = counts_in(seat.rows[step], "seen")
        standings.append(Standing((step + 1) * STEP_SECONDS, workers, bases, army, seen))
    return tuple(standings)
