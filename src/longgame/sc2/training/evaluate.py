"""Scores a model on a data set, beside the trivial baselines.

The protocol: games of two minutes or more with one winner; a prediction for each player at every
step until the first player leaves; all rows pooled.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from longgame.core.errors import LonggameError
from longgame.core.terminal import progress_bar
from longgame.sc2.dataset.index import StoredGame
from longgame.sc2.dataset.records import GameRecord
from longgame.sc2.dataset.steps import Floats
from longgame.sc2.dataset.store import Dataset
from longgame.sc2.models.exported import SHIPPED
from longgame.sc2.training.predictions import prediction_writer
from longgame.sc2.training.run_folder import FinishedRun, read_game_ids
from longgame.sc2.training.scorers import ScoredGame, scorer_for, winners
from longgame.sc2.training.scores import Calibration, Ranking, Tally
from longgame.sc2.training.train import choose_games

# Each band of game time holds the steps after its first minute, up to and including its last.
MINUTE_BANDS = ("0-1", "1-3", "3-5", "5-7", "7-10", "10-15", "15-20", "20+")
_BAND_END_SECONDS = [60 * int(band.split("-")[1]) for band in MINUTE_BANDS[:-1]]
_WITH_INTERVALS = (".accuracy", ".log_loss", ".top3", ".brier")


def _summary(tally: Tally) -> dict[str, Any]:
    """A tally's means and the model's intervals, by their dotted places in the JSON."""
    figures: dict[str, Any] = {"games": tally.games, "rows": tally.rows}
    for name in tally.totals:
        figures[name] = tally.mean(name)
        if name.endswith(_WITH_INTERVALS):
            figures[f"{name}_interval"] = tally.interval(name)
    return figures


def _nested(figures: Mapping[str, Any]) -> dict[str, Any]:
    result: dict[str, Any] = {}
    for name, figure in figures.items():
        *path, key = name.split(".")
        place = result
        for part in path:
            place = place.setdefault(part, {})
        place[key] = figure
    return result


class Evaluation:
    """Scores gathered game by game."""

    def __init__(self) -> None:
        self.game_ids: list[str] = []
        self.overall = Tally()
        self._by_matchup: defaultdict[str, Tally] = defaultdict(Tally)
        self._by_minute: defaultdict[int, Tally] = defaultdict(Tally)
        self._calibration: defaultdict[str, Calibration] = defaultdict(Calibration)
        self._rankings: defaultdict[str, Ranking] = defaultdict(Ranking)

    def add_game(self, record: GameRecord, seconds: Floats, scored: ScoredGame) -> None:
        self.game_ids.append(record.info.game_id)
        self.overall.add_game(scored.scores)
        self._by_matchup[record.info.matchup].add_game(scored.scores)
        bands = np.searchsorted(_BAND_END_SECONDS, seconds)
        for band in np.unique(bands).tolist():
            rows = bands == band
            scores = {name: values[rows] for name, values in scored.scores.items()}
            self._by_minute[band].add_game(scores)
        for view, prediction in scored.predictions.items():
            self._calibration[view].add_game(prediction.win.astype(np.float64), winners(record))
        for name, events in scored.events.items():
            self._rankings[name].add(*events)

    def to_json(self) -> dict[str, Any]:
        matchups, bands = sorted(self._by_matchup.items()), sorted(self._by_minute.items())
        overall = _summary(self.overall)
        overall |= {name: ranking.average_precision for name, ranking in self._rankings.items()}
        if "advice.gain" in overall:
            lead = self.overall.gap_interval("advice.gain", "advice.baseline_gain")
            overall["advice.lead_interval"] = lead
        return {
            "view": next(iter(self._calibration)),
            **_nested(overall),
            "by_matchup": {matchup: _nested(_summary(tally)) for matchup, tally in matchups},
            "by_minute": {MINUTE_BANDS[band]: _nested(_summary(tally)) for band, tally in bands},
            "calibration": {
                view: {"error": table.error, "bins": table.bins()}
                for view, table in self._calibration.items()
            },
        }


def _rated_games(run: FinishedRun, dataset: Dataset, split: str) -> Sequence[StoredGame]:
    games = [game for game in choose_games(dataset, run.recipe, split) if game.info.is_rated]
    if not games:
        kind = f"{run.recipe.matchup} game" if run.recipe.matchup else "game"
        raise LonggameError(
            f"{dataset.folder}: the {split} split has no {kind} of two minutes or more with one "
            "winner; ingest more games, or choose another --split"
        )
    return games


def evaluate_run(
    run: FinishedRun, dataset: Dataset, split: str, predictions: Path | None, progress: bool
) -> Evaluation:
    scorer, evaluation = scorer_for(run, dataset), Evaluation()
    games = _rated_games(run, dataset, split)
    clock = dataset.layout.features.index("clock.seconds")
    with (
        prediction_writer(predictions, scorer.label_names) as write,
        progress_bar(enabled=progress) as bar,
    ):
        records = dataset.read(games, planes=scorer.needs_planes)
        for record in bar.track(records, len(games), description="Evaluating"):
            scored, seconds = scorer.score(record), record.figures.features[..., clock]
            evaluation.add_game(record, seconds, scored)
            write(record, seconds, scored)
    return evaluation


def evaluate(
    run: str | PathLike[str] | None,
    dataset: str | PathLike[str],
    *,
    split: str = "test",
    predictions: str | PathLike[str] | None = None,
    progress: bool = False,
) -> dict[str, Any]:
    """Score `run`, or the shipped model if that is None. The keys are those of `--json`.

    A run that was trained on one matchup is scored on that matchup. `predictions` names a CSV
    file for every row's prediction.
    """
    finished = FinishedRun.open(SHIPPED if run is None else Path(run))
    finished = replace(finished, recipe=replace(finished.recipe, most_games=None))
    path = None if predictions is None else Path(predictions)
    evaluation = evaluate_run(finished, Dataset(dataset), split, path, progress)
    known = set[str]().union(*read_game_ids(finished.folder).values())
    seen = known.intersection(evaluation.game_ids)
    return {"split": split, **evaluation.to_json(), "games_seen_in_training": len(seen)}
