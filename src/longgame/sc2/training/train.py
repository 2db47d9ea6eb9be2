"""The public way to train. It checks its arguments before it imports PyTorch."""

import re
from dataclasses import replace
from os import PathLike
from pathlib import Path

from longgame.core.errors import LonggameError, require_train_extra
from longgame.sc2.dataset.store import Dataset
from longgame.sc2.models.exported import Model
from longgame.sc2.training.recipe import PRESETS


def _matchup(text: str) -> str:
    """Either order and any case, as `GameInfo.matchup` spells it."""
    if not re.fullmatch("[PTZ]V[PTZ]", text.upper()):
        raise LonggameError(f"{text!r} is not a matchup; write one such as PvT or ZvZ")
    return "v".join(sorted(text.upper().split("V")))


def train(
    dataset: str | PathLike[str],
    out: str | PathLike[str],
    *,
    preset: str = "default",
    matchup: str | None = None,
    epochs: int | None = None,
    seed: int = 0,
    resume: bool = False,
    progress: bool = False,
) -> Model:
    """Train on the data set's train split into the folder `out`, and return the model.

    The validation split chooses the epoch that is kept, and calibrates the win chances. With
    `resume`, a run that was stopped goes on from its last finished epoch to the same result.
    """
    require_train_extra("Training")
    if preset not in PRESETS:
        raise LonggameError(f"there is no preset {preset!r}; choose from: {', '.join(PRESETS)}")
    recipe = replace(PRESETS[preset], seed=seed, matchup=matchup and _matchup(matchup))
    if epochs is not None:
        recipe = replace(recipe, epochs=epochs)
    if recipe.epochs < 1 or not 0 <= seed < 2**63:
        raise LonggameError("training needs 1 or more epochs, and a seed from 0 to 2^63 - 1")
    data = Dataset(dataset)

    from longgame.sc2.training.runs import train_run

    train_run(data, Path(out), recipe, resume, progress)
    return Model(out)
