"""`sc2 agent evaluate`: the agent's leads over its baselines, and what army it builds."""

from os import PathLike
from typing import Any

import numpy as np
from numpy.typing import NDArray

from longgame.core.errors import LonggameError
from longgame.core.sampling import Z_95
from longgame.sc2.agent.corpus import read_games
from longgame.sc2.agent.environment.seats import sees_a_rush
from longgame.sc2.agent.judging.contest import BASELINES, JUDGED_SECONDS, Contest, hold_contest
from longgame.sc2.agent.run import open_run
from longgame.sc2.dataset.storage.splits import TEST_SPLITS
from longgame.sc2.dataset.storage.store import Dataset
from longgame.sc2.features.steps import STEP_SECONDS
from longgame.sc2.gamedata.catalog import RACES
from longgame.sc2.predictor.inputs import RACE_COLUMNS, Rows, total
from longgame.sc2.training.seen_games import GAMES_FILE, SeenGames

ANSWER_SECONDS = 270  # when the army that answers a rush is measured
_WINNERS_RANGE = (5, 95)  # percentiles
_DIGITS = 4

Flags = NDArray[np.bool_]
Values = NDArray[np.floating]


def evaluate_agent(
    run: str | PathLike[str] | None, dataset: str | PathLike[str], *, split: str = "test"
) -> dict[str, Any]:
    """Judge `run`, or the shipped agent if that is None. The keys are those of `--json`.

    The agent and its baselines take both seats of every game that lasted until 6:00. Games that
    the run was trained or validated on are left out of a test split.
    """
    agent, data = open_run(run), Dataset(dataset)
    seen = set(SeenGames.read(agent.checked(GAMES_FILE).parent).game_ids)
    long = [it for it in read_games(data, split) if it.seat(0).seconds >= JUDGED_SECONDS]
    games = [game for game in long if split not in TEST_SPLITS or game.info.game_id not in seen]
    if len(games) < 2:
        raise LonggameError(
            f"{data.folder}: its {split} split needs two games of 6:00 or more that are new to "
            "the agent; ingest more replays"
        )
    contest = hold_contest(agent, games)
    everyone = np.ones_like(contest.won)
    races = contest.real[:, :, 0, RACE_COLUMNS][..., : len(RACES)].argmax(axis=2)
    played = {race: races == number for number, race in enumerate(RACES) if number in races}
    return {
        "split": split,
        "games": len(games),
        "games_left_out": len(long) - len(games),
        "games_seen_in_training": sum(game.info.game_id in seen for game in games),
        **_scores(contest, everyone),
        "by_race": {
            race: {**_scores(contest, seats), "army": _army_by_minute(contest, seats)}
            for race, seats in played.items()
        },
        "referee": _accuracy(contest.chances["real"], contest.won),
        "predictor": _accuracy(contest.predicted, contest.won),
    }


def _scores(contest: Contest, seats: Flags) -> dict[str, Any]:
    chances = contest.chances
    return {
        "chances": {name: _rounded(values[seats].mean()) for name, values in chances.items()},
        "leads": {name: _lead(chances["agent"] - chances[name], seats) for name in BASELINES},
        "rush": _answer_to_a_rush(contest, seats),
    }


def _rounded(value: Any) -> float:
    return round(float(value), _DIGITS)


def _mean_and_variance(values: Values, seats: Flags) -> tuple[float, float]:
    """The mean over `seats`, and that mean's variance. A game's two seats count as one sample."""
    mean = values[seats].mean()
    by_game = ((values - mean) * seats).sum(axis=1)
    return float(mean), float(np.square(by_game).sum() / seats.sum() ** 2)


def _with_interval(name: str, mean: float, variance: float) -> dict[str, Any]:
    half = Z_95 * variance**0.5
    return {name: _rounded(mean), "interval": [_rounded(mean - half), _rounded(mean + half)]}


def _lead(differences: Values, seats: Flags) -> dict[str, Any]:
    return _with_interval("lead", *_mean_and_variance(differences, seats))


def _army(rows: Rows, seconds: int) -> Values:
    return total(rows[:, :, seconds // STEP_SECONDS - 1], "own.army_value")


def _army_by_minute(contest: Contest, seats: Flags) -> list[dict[str, Any]]:
    """The agent's army value beside that of the real players who won."""
    winners = seats & contest.won
    minutes = []
    for seconds in range(120, JUDGED_SECONDS + 1, 60) if winners.any() else ():
        agent, humans = _army(contest.agent, seconds)[seats], _army(contest.real, seconds)[winners]
        low, high = np.percentile(humans, _WINNERS_RANGE)
        minutes.append(
            {
                "seconds": seconds,
                "agent_median": round(float(np.median(agent))),
                "winners_median": round(float(np.median(humans))),
                "winners_range": [round(low), round(high)],
                "share_in_range": _rounded(((low <= agent) & (agent <= high)).mean()),
            }
        )
    return minutes


def _answer_to_a_rush(contest: Contest, seats: Flags) -> dict[str, Any] | None:
    """How much more army the agent has against a rush than otherwise, within each matchup."""
    is_rush = sees_a_rush(contest.real)
    army, races = _army(contest.agent, ANSWER_SECONDS), contest.real[:, :, 0, RACE_COLUMNS]
    counts, extras, variances = [], [], []
    for matchup in np.unique(races[seats], axis=0):
        of_matchup = (races == matchup).all(axis=2)
        groups = of_matchup & is_rush, of_matchup & ~is_rush
        if all(group.any() for group in groups):
            rushed, others = (_mean_and_variance(army, group) for group in groups)
            counts.append(int(groups[0].sum()))
            extras.append(rushed[0] - others[0])
            variances.append(rushed[1] + others[1])
    if not counts:
        return None
    weights = np.array(counts) / sum(counts)
    extra = _with_interval("extra_army", weights @ extras, weights**2 @ variances)
    return {"seats": sum(counts), **extra}


def _accuracy(chances: Values, won: Flags) -> dict[str, float]:
    """How well a model tells the real winners at 6:00."""
    of_the_result = np.where(won, chances, 1 - chances)
    return {
        "accuracy": _rounded((of_the_result > 0.5).mean()),
        "log_loss": _rounded(-np.log(of_the_result).mean()),
    }
