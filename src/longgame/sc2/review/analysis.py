"""One game's review: who was winning at each moment, and what each side builds next."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from longgame.core.errors import LonggameError
from longgame.core.terminal import JSON_SCHEMA
from longgame.sc2.dataset.features import VIEWS, View, compute_figures
from longgame.sc2.dataset.steps import STEP_SECONDS, Floats
from longgame.sc2.models.exported import GamePrediction, Model
from longgame.sc2.replay.timeline import Game, Player, Timeline
from longgame.sc2.review.turning_points import TurningPoint, find_turning_points
from longgame.sc2.review.verdict import find_verdict

_NEXT_BUILDS, _ADVICE = 5, 3
# The forecast leaves out what is less likely than this.
_LEAST_FORECAST = 0.01
_DIGITS = 4


@dataclass(frozen=True, slots=True)
class NextBuild:
    name: str
    probability: float


# For each player, likeliest first.
Guesses = tuple[tuple[NextBuild, ...], tuple[NextBuild, ...]]


@dataclass(frozen=True, slots=True)
class Step:
    """The predictions at one moment. Pairs follow the players' order."""

    seconds: float
    win_probability: tuple[float, float]
    next_builds: Guesses
    forecast: Guesses  # the new unit types and tech that the opponent gets within two minutes
    advice: Guesses  # what to build next, of what the player's tech allows


@dataclass(frozen=True)
class Review:
    file: str
    view: View
    game: Game
    steps: tuple[Step, ...]
    turning_points: tuple[TurningPoint, ...]
    warnings: tuple[str, ...]
    verdict: str
    timeline: Timeline = field(repr=False, compare=False)

    def chances(self, side: int) -> list[float]:
        """One player's chance to win at each step."""
        return [step.win_probability[side] for step in self.steps]

    def to_json(self) -> dict[str, Any]:
        """The object that `sc2 analyze --json` prints."""
        return {
            "schema": JSON_SCHEMA,
            "file": self.file,
            "patch": self.game.patch,
            "map": self.game.map,
            "duration_seconds": self.game.duration_seconds,
            "view": self.view,
            "warnings": list(self.warnings),
            "players": [_player_json(player) for player in self.game.players],
            "steps": [_step_json(step) for step in self.steps],
            "turning_points": [asdict(point) for point in self.turning_points],
            "verdict": self.verdict,
        }


# These two spell out what `asdict` would do, which takes longer than reading the replay.
def _player_json(player: Player) -> dict[str, Any]:
    builds = [
        {
            "name": build.name,
            "seconds": build.seconds,
            "started_seconds": build.started_seconds,
            "supply": build.supply,
        }
        for build in player.build_order
    ]
    return {
        "name": player.name,
        "race": player.race,
        "result": player.result,
        "build_order": builds,
    }


def _guesses_json(guesses: Guesses) -> list[list[dict[str, Any]]]:
    return [
        [{"name": build.name, "probability": build.probability} for build in builds]
        for builds in guesses
    ]


def _step_json(step: Step) -> dict[str, Any]:
    return {
        "seconds": step.seconds,
        "win_probability": list(step.win_probability),
        "next_builds": _guesses_json(step.next_builds),
        "forecast": _guesses_json(step.forecast),
        "advice": _guesses_json(step.advice),
    }


def _likeliest(
    chances: Floats, names: Sequence[str], most: int | None = None, least: float = 0
) -> list[Guesses]:
    """Each step's `most` likeliest items with a chance of `least`, from (players, steps, items)."""
    counts = (chances >= least).sum(axis=2).clip(max=most)
    items = np.argsort(-chances, axis=2)[..., : counts.max(initial=0)]
    ranked = np.take_along_axis(chances, items, axis=2).astype(np.float64).round(_DIGITS)
    ranked_names = np.array(names, dtype=object)[items]

    def each_step(side: int) -> Iterator[tuple[NextBuild, ...]]:
        rows = zip(ranked_names[side], ranked[side].tolist(), counts[side], strict=True)
        for step_names, step_chances, count in rows:
            yield tuple(map(NextBuild, step_names[:count], step_chances))

    return list(zip(each_step(0), each_step(1), strict=True))


def _steps(prediction: GamePrediction, view: View, names: Sequence[str]) -> tuple[Step, ...]:
    chances = prediction.win.astype(np.float64).round(_DIGITS)
    if view == "observer":
        chances[1] = (1 - chances[0]).round(_DIGITS)
    next_builds = _likeliest(prediction.build, names, _NEXT_BUILDS)
    forecast = _likeliest(prediction.forecast, names, least=_LEAST_FORECAST)
    advice = _likeliest(prediction.advice, names, _ADVICE, least=10**-_DIGITS)
    return tuple(
        Step(
            seconds=float((step + 1) * STEP_SECONDS),
            win_probability=(first, second),
            next_builds=next_builds[step],
            forecast=forecast[step],
            advice=advice[step],
        )
        for step, (first, second) in enumerate(chances.T.tolist())
    )


def review_game(file: str, timeline: Timeline, view: View, model: Model) -> Review:
    if view not in VIEWS:
        raise LonggameError(f"there is no view {view!r}; choose observer or player")
    game, figures = timeline.game, compute_figures(timeline)
    steps = _steps(model.predict(figures)[view], view, model.item_names)
    chances = [step.win_probability[0] for step in steps]
    points = find_turning_points(timeline, figures, chances)
    warnings = (*game.warnings, *model.coverage.warnings(game, len(steps) * STEP_SECONDS))
    if not steps:
        warnings += ("The game ended within ten seconds, so there is nothing to predict.",)
    verdict = find_verdict(game, points, chances)
    return Review(file, view, game, steps, points, warnings, verdict, timeline)
