"""What a run's folder says of itself. Reading it needs no PyTorch."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from longgame.core.errors import LonggameError
from longgame.core.files import Format
from longgame.sc2.dataset.layout import Layout
from longgame.sc2.dataset.store import Dataset
from longgame.sc2.models.exported import read_finished_run
from longgame.sc2.training.recipe import Recipe, recipe_from_json

_GAMES_FORMAT = Format("longgame StarCraft II list of games", 1)
GAMES_FILE = "games.json"
WEIGHTS_FILE = "weights.safetensors"


def write_game_ids(folder: Path, splits: Mapping[str, Sequence[str]]) -> None:
    _GAMES_FORMAT.write(folder / GAMES_FILE, splits)


def read_game_ids(folder: Path) -> dict[str, list[str]]:
    """The games that a run learnt from, was validated on, and inherits through transfer."""
    return _GAMES_FORMAT.read(folder / GAMES_FILE)


@dataclass(frozen=True)
class FinishedRun:
    folder: Path
    recipe: Recipe
    layout: Layout

    @classmethod
    def open(cls, folder: Path) -> "FinishedRun":
        content = read_finished_run(folder)
        return cls(folder, recipe_from_json(content["recipe"]), Layout.from_json(content["layout"]))

    def check_fits(self, dataset: Dataset, *, exactly: bool) -> None:
        """An exported model finds its features by name; PyTorch weights need the same columns."""
        ours, theirs = self.layout, dataset.layout
        if ours.source != theirs.source:
            difference = f"was trained on {ours.source}, and {dataset.folder} holds {theirs.source}"
        elif exactly and ours.spatial != theirs.spatial:
            difference = f"and {dataset.folder} differ in whether they have spatial planes"
        elif exactly and ours != theirs:
            difference = f"and {dataset.folder} differ in their features or actions"
        else:
            return
        raise LonggameError(f"{self.folder}: {difference}; train a run on this data set")
