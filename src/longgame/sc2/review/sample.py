"""The game that the demo reviews: anonymous figures computed from one real replay.

`python -m longgame.sc2.review.sample REPLAY CREDIT` replaces it, as a change of features requires.
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
from pydantic import TypeAdapter

from longgame.core.files import Format, atomic_path
from longgame.sc2.dataset.features import Figures, compute_figures
from longgame.sc2.models.exported import shipped_model
from longgame.sc2.replay.reader import read_replay
from longgame.sc2.replay.timeline import Game
from longgame.sc2.review.analysis import Review, review_game

_FORMAT = Format("longgame StarCraft II sample game", 1)
_GAME_FILE = Path(__file__).parent / "sample_game" / "game.json"
_FIGURES_FILE = _GAME_FILE.with_name("figures.npz")
_STAND_INS = ("Red", "Blue")


def review_sample() -> tuple[Review, str]:
    """The shipped model's review of the sample game, and the credit for its replay."""
    content = _FORMAT.read(_GAME_FILE)
    game = TypeAdapter(Game).validate_python(content["game"])
    with np.load(_FIGURES_FILE) as arrays:
        figures = Figures(arrays["features"], arrays["recent_builds"])
    return review_game("sample game", game, figures, "observer", shipped_model()), content["credit"]


def save_sample(replay: str, credit: str) -> None:
    timeline = read_replay(replay)
    first, second = (
        replace(player, name=name, account="")
        for player, name in zip(timeline.game.players, _STAND_INS, strict=True)
    )
    game = replace(timeline.game, players=(first, second), played_at=None)
    content = {"credit": credit, "game": TypeAdapter(Game).dump_python(game, mode="json")}
    _FORMAT.write(_GAME_FILE, content)
    figures = compute_figures(timeline)
    with atomic_path(_FIGURES_FILE) as temporary, temporary.open("wb") as file:
        np.savez_compressed(file, features=figures.features, recent_builds=figures.recent_builds)


if __name__ == "__main__":
    save_sample(*sys.argv[1:])
