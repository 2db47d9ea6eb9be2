"""The networks' conventional rival: LightGBM on the same features, for the winner alone."""

from collections.abc import Sequence
from pathlib import Path

import lightgbm
import numpy as np
from numpy.typing import NDArray

from longgame.core.errors import LonggameError
from longgame.sc2.features.game_features import PER_ITEM_GROUPS, View
from longgame.sc2.features.steps import Floats

_CHANGE_STEPS = 3


def trees_file(view: View) -> str:
    return f"{view}-trees.txt"


class TreeInputs:
    """What the trees of one view read: the features, their change, and the lead in them."""

    def __init__(self, feature_names: Sequence[str], view: View) -> None:
        self._view = view
        self._is_summary = np.array(
            [not name.startswith(PER_ITEM_GROUPS) for name in feature_names]
        )

    def rows(self, features: Floats) -> Floats:
        """(players, steps, columns), from one game's (players, steps, features)."""
        summary = features[..., self._is_summary]
        earlier = np.maximum(np.arange(features.shape[1]) - _CHANGE_STEPS, 0)
        change = summary - summary[:, earlier]
        if self._view == "player":
            return np.concatenate([features, change], axis=2)
        lead = summary - summary[::-1]
        share = lead / (np.abs(summary) + np.abs(summary[::-1]) + 1)
        parts = [features, features[::-1], lead, share, change - change[::-1]]
        return np.concatenate(parts, axis=2)


class Trees:
    """One view's trained trees, from a run's folder."""

    def __init__(self, folder: Path, feature_names: Sequence[str], view: View) -> None:
        path = folder / trees_file(view)
        if not path.is_file():
            raise LonggameError(f"{path}: missing from its run; restore it or train again")
        self._booster = lightgbm.Booster(model_str=path.read_text(encoding="utf-8"))
        self._view, self._inputs = view, TreeInputs(feature_names, view)

    def win_chances(self, features: Floats) -> NDArray[np.float64]:
        """(players, steps). The observer's two readings of a game are averaged."""
        rows = self._inputs.rows(features)
        flat = self._booster.predict(rows.reshape(-1, rows.shape[2]), raw_score=True)
        logits = np.reshape(flat, (2, -1))
        if self._view == "observer":
            logits = (logits - logits[::-1]) / 2
        return np.asarray(1 / (1 + np.exp(-logits)), np.float64)
