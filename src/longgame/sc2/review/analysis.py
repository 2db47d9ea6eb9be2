"""One game's review: who was winning at each moment, and what each side builds next."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from os import PathLike, fspath
from typing import Any

import numpy as np

from longgame.core.compiling import announce_compiling
from longgame.core.errors import LonggameError
from longgame.core.terminal import JSON_SCHEMA
from longgame.sc2.dataset.features import Figures, compute_figures
from longgame.sc2.dataset.steps import STEP_SECONDS
from longgame.sc2.models.exported import VIEWS, Model, Prediction, View, shipped_model
from longgame.sc2.replay.errors import ReplayError
from longgame.sc2.replay.reader import parse_replay, read_replay
from longgame.sc2.replay.sources import Source, read_sources
from longgame.sc2.replay.timeline import Game, Player
from longgame.sc2.review.turning_points import TurningPoint, find_turning_points

_NEXT_BUILDS = 5
_DIGITS = 4


@dataclass(frozen=True, slots=True)
class NextBuild:
    name: str
    probability: float


@dataclass(frozen=True, slots=True)
class Step:
    """The predictions at one moment. Pairs follow the players' order."""

    seconds: float
    win_probability: tuple[float, float]
    next_builds: tuple[tuple[NextBuild, ...], tuple[NextBuild, ...]]  # likeliest first


@dataclass(frozen=True)
class Review:
    file: str
    view: View
    game: Game
    steps: tuple[Step, ...]
    turning_points: tuple[TurningPoint, ...]
    warnings: tuple[str, ...]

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


def _step_json(step: Step) -> dict[str, Any]:
    next_builds = [
        [{"name": build.name, "probability": build.probability} for build in builds]
        for builds in step.next_builds
    ]
    return {
        "seconds": step.seconds,
        "win_probability": list(step.win_probability),
        "next_builds": next_builds,
    }


def _likeliest(build: np.ndarray, item_names: Sequence[str]) -> list[tuple[NextBuild, ...]]:
    """One player's likeliest items at each step, from (steps, items) probabilities."""
    items = np.argsort(-build, axis=1)[:, :_NEXT_BUILDS]
    probabilities = np.take_along_axis(build, items, axis=1).astype(np.float64).round(_DIGITS)
    names = np.array(item_names, dtype=object)[items]
    return [
        tuple(map(NextBuild, step_names, step_probabilities))
        for step_names, step_probabilities in zip(names, probabilities.tolist(), strict=True)
    ]


def _steps(prediction: Prediction, view: View, item_names: Sequence[str]) -> tuple[Step, ...]:
    chances = prediction.win.astype(np.float64).round(_DIGITS)
    if view == "observer":
        chances[1] = (1 - chances[0]).round(_DIGITS)
    first, second = (_likeliest(build, item_names) for build in prediction.build)
    return tuple(
        Step(float((step + 1) * STEP_SECONDS), (pair[0], pair[1]), (first[step], second[step]))
        for step, pair in enumerate(chances.T.tolist())
    )


def review_game(file: str, game: Game, figures: Figures, view: View, model: Model) -> Review:
    if view not in VIEWS:
        raise LonggameError(f"there is no view {view!r}; choose observer or player")
    steps = _steps(model.predict(figures)[view], view, model.item_names)
    chances = [step.win_probability[0] for step in steps]
    warnings = game.warnings
    if not steps:
        warnings += ("The game ended within ten seconds, so there is nothing to predict.",)
    return Review(file, view, game, steps, find_turning_points(game, figures, chances), warnings)


def analyze(
    replay: str | PathLike[str], *, view: View = "observer", model: Model | None = None
) -> Review:
    """Review one replay file. Raises `ReplayError` if it is not a readable 1v1 game.

    In the "observer" view the model sees both players. In the "player" view each player's
    predictions use only what that player could know, so the two chances need not sum to 1.
    """
    with announce_compiling("the replay reader"):
        timeline = read_replay(replay)
        figures = compute_figures(timeline)
    return review_game(fspath(replay), timeline.game, figures, view, model or shipped_model())


def analyze_sources(
    sources: Sequence[Source], view: View, model: Model
) -> Iterator[Review | ReplayError]:
    """Each source's review, or why it has none."""
    with announce_compiling("the replay reader"):
        for source, content in zip(sources, read_sources(sources), strict=True):
            try:
                if isinstance(content, ReplayError):
                    raise content
                timeline = parse_replay(content)
            except ReplayError as error:
                yield ReplayError(error.reason, source.name)
            else:
                figures = compute_figures(timeline)
                yield review_game(source.name, timeline.game, figures, view, model)
