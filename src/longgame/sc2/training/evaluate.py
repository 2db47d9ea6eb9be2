"""Scores a model on a data set, beside the trivial baselines.

The protocol: games of two minutes or more with one winner; a prediction for each player every ten
seconds until the first player leaves; all rows pooled.
"""

from collections import defaultdict
from collections.abc import Mapping
from os import PathLike
from typing import Any

import numpy as np

from longgame.core.errors import LonggameError
from longgame.core.terminal import progress_bar
from longgame.sc2.dataset.features import NO_BUILD
from longgame.sc2.dataset.records import GameRecord
from longgame.sc2.dataset.steps import STEP_SECONDS
from longgame.sc2.dataset.store import SPLITS, Dataset
from longgame.sc2.models.baselines import GUESSES, Baselines
from longgame.sc2.models.exported import VIEWS, Model, Prediction, View
from longgame.sc2.training.game_lists import read_game_ids
from longgame.sc2.training.scores import (
    Calibration,
    Scores,
    Tally,
    build_hits,
    win_accuracy,
    win_log_loss,
)

# Each band of game time holds the steps after its first minute mark, up to the next band's.
_MINUTE_MARKS = (0, 1, 3, 5, 7, 10, 15, 20)
_STEPS_PER_MINUTE = 60 // STEP_SECONDS


def _won(record: GameRecord) -> np.ndarray:
    won = np.arange(2)[:, None] == record.info.winner
    return np.broadcast_to(won, (2, record.info.steps))


def _score_game(
    record: GameRecord,
    predictions: Mapping[View, Prediction],
    baselines: Baselines,
    dataset: Dataset,
) -> dict[str, Scores]:
    """Every score of every predictor, each as (players, steps)."""
    won, labels = _won(record), record.next_builds
    chances = {
        "supply": baselines.win_by_supply(record, dataset.feature_names),
        "coin": np.full(won.shape, 0.5),
    }
    guesses = {
        "counts": baselines.builds_by_counts(record),
        "race": baselines.builds_by_race(record),
    }
    for view, prediction in predictions.items():
        chances[view] = prediction.win.astype(np.float64)
        guesses[view] = np.argsort(-prediction.build)[..., :GUESSES]

    scores = {}
    for predictor, chance in chances.items():
        scores[f"{predictor} win accuracy"] = win_accuracy(chance, won)
        scores[f"{predictor} win log_loss"] = win_log_loss(chance, won)
    for predictor, items in guesses.items():
        scores[f"{predictor} build accuracy"] = build_hits(
            items[..., :1], labels, labels != NO_BUILD
        )
        scores[f"{predictor} build top3"] = build_hits(items, labels, labels != NO_BUILD)
    return scores


def _task(
    tally: Tally, task: str, view: View, baselines: Mapping[str, str], intervals: bool
) -> dict[str, Any]:
    """One task's scores. `baselines` maps a prefix for the JSON keys to a predictor."""
    result: dict[str, Any] = {}
    for score in ("accuracy", "log_loss") if task == "win" else ("accuracy", "top3"):
        result[score] = tally.mean(f"{view} {task} {score}")
        if intervals:
            result[f"{score}_interval"] = tally.interval(f"{view} {task} {score}")
        for prefix, predictor in baselines.items():
            result[f"{prefix}_{score}"] = tally.mean(f"{predictor} {task} {score}")
    return result


def _summary(tally: Tally, *, intervals: bool = False) -> dict[str, Any]:
    counting = {"baseline": "counts", "commonest": "race"}
    return {
        "games": tally.games,
        "win": _task(tally, "win", "observer", {"baseline": "supply", "coin": "coin"}, intervals),
        "build": _task(tally, "build", "observer", counting, intervals),
        "player_view": {
            # The opponent's supply is not known in this view.
            "win": _task(tally, "win", "player", {"baseline": "coin"}, intervals),
            "build": _task(tally, "build", "player", counting, intervals),
        },
    }


def _minute_bands(scores: Mapping[str, Scores], steps: int) -> dict[str, dict[str, Scores]]:
    bands = {}
    for start, end in zip(_MINUTE_MARKS, (*_MINUTE_MARKS[1:], None), strict=True):
        band = slice(start * _STEPS_PER_MINUTE, end and end * _STEPS_PER_MINUTE)
        if band.start < steps:
            label = f"{start}-{end}" if end else f"{start}+"
            bands[label] = {name: rows[:, band] for name, rows in scores.items()}
    return bands


def evaluate(
    run: str | PathLike[str] | None,
    dataset: str | PathLike[str],
    *,
    split: str = "test",
    progress: bool = False,
) -> dict[str, Any]:
    """Score `run`, or the shipped model if that is None. The keys are those of `--json`."""
    if split not in SPLITS:
        raise LonggameError(f"there is no split {split!r}; choose train, val or test")
    model, data = Model(run), Dataset(dataset)
    baselines = Baselines.load(model.folder)
    games = [game for game in data.games(split) if game.info.is_rated]
    if not games:
        raise LonggameError(
            f"{data.folder}: the {split} split has no game of two minutes or more with one "
            "winner; ingest more replays, or choose another --split"
        )

    overall = Tally()
    by_matchup: defaultdict[str, Tally] = defaultdict(Tally)
    by_minute: defaultdict[str, Tally] = defaultdict(Tally)
    calibration = {view: Calibration() for view in VIEWS}
    with progress_bar(enabled=progress) as bar:
        for record in bar.track(data.read(games), len(games), description="Evaluating"):
            predictions = model.predict(record.figures, data.feature_names)
            scores = _score_game(record, predictions, baselines, data)
            overall.add_game(scores)
            by_matchup[record.info.matchup].add_game(scores)
            for label, band in _minute_bands(scores, record.info.steps).items():
                by_minute[label].add_game(band)
            for view in VIEWS:
                calibration[view].add_game(predictions[view].win.astype(np.float64), _won(record))

    trained_on = set(read_game_ids(model.folder)["train"])
    return {
        "split": split,
        **_summary(overall, intervals=True),
        "games_seen_in_training": sum(game.info.game_id in trained_on for game in games),
        "by_matchup": {name: _summary(by_matchup[name]) for name in sorted(by_matchup)},
        "by_minute": {name: _summary(tally) for name, tally in by_minute.items()},
        "calibration": {
            view: {"error": table.error, "bins": table.bins()}
            for view, table in calibration.items()
        },
    }
