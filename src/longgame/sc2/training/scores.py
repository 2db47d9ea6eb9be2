"""Pools the scores of many games' rows, with intervals from resampling whole games."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from longgame.sc2.dataset.steps import Ints

Scores = NDArray[np.float64]

_RESAMPLES = 1000
_CALIBRATION_BINS = 10
_SMALLEST_CHANCE = 1e-7


def win_accuracy(chances: Scores, won: NDArray[np.bool_]) -> Scores:
    """A chance of exactly one half is half right."""
    return np.asarray((np.sign(np.where(won, chances - 0.5, 0.5 - chances)) + 1) / 2, np.float64)


def win_log_loss(chances: Scores, won: NDArray[np.bool_]) -> Scores:
    return -np.log(np.maximum(np.where(won, chances, 1 - chances), _SMALLEST_CHANCE))


def build_hits(guesses: Ints, labels: Ints, has_label: NDArray[np.bool_]) -> Scores:
    """1 where any guess is the label, and NaN where nothing more was built."""
    return np.where(has_label, (guesses == labels[..., None]).any(axis=-1), np.nan)


def pooled_interval(totals: Scores) -> tuple[float, float] | None:
    """The 95% interval of a mean, from each game's sum and count of rows.

    Rows of one game move together, so whole games are resampled.
    """
    totals = totals[totals[:, 1] > 0]
    if len(totals) == 0:
        return None
    random = np.random.default_rng(0)
    means = []
    for _ in range(_RESAMPLES):
        total, count = totals[random.integers(len(totals), size=len(totals))].sum(axis=0)
        means.append(total / count)
    low, high = np.percentile(means, [2.5, 97.5])
    return float(low), float(high)


class Tally:
    """Each game's sum and count of rows for each named score. NaN marks a row without one."""

    def __init__(self) -> None:
        self.totals: defaultdict[str, list[tuple[float, int]]] = defaultdict(list)
        self.games = self.rows = 0

    def add_game(self, scores: Mapping[str, Scores]) -> None:
        self.games += 1
        self.rows += next(iter(scores.values())).size
        for name, rows in scores.items():
            scored = rows[~np.isnan(rows)]
            self.totals[name].append((float(scored.sum()), scored.size))

    def mean(self, name: str) -> float | None:
        total, count = np.sum(self.totals[name], axis=0)
        return float(total / count) if count else None

    def interval(self, name: str) -> tuple[float, float] | None:
        return pooled_interval(np.array(self.totals[name]))


@dataclass
class Calibration:
    """How often the predicted winner won, in ten equal bins of predicted chance."""

    rows: Scores = field(default_factory=lambda: np.zeros(_CALIBRATION_BINS))
    predicted: Scores = field(default_factory=lambda: np.zeros(_CALIBRATION_BINS))
    won: Scores = field(default_factory=lambda: np.zeros(_CALIBRATION_BINS))

    def add_game(self, chances: Scores, won: NDArray[np.bool_]) -> None:
        bins = np.minimum((chances * _CALIBRATION_BINS).astype(int), _CALIBRATION_BINS - 1)
        np.add.at(self.rows, bins, 1)
        np.add.at(self.predicted, bins, chances)
        np.add.at(self.won, bins, won)

    @property
    def error(self) -> float:
        """The gap between chance and outcome, averaged over rows."""
        return float(np.abs(self.predicted - self.won).sum() / self.rows.sum())

    def bins(self) -> list[dict[str, float]]:
        return [
            {
                "from": number / _CALIBRATION_BINS,
                "rows": int(self.rows[number]),
                "predicted": float(self.predicted[number] / self.rows[number]),
                "won": float(self.won[number] / self.rows[number]),
            }
            for number in np.flatnonzero(self.rows).tolist()
        ]
