"""What a data set's columns and labels mean. Its runs record the same."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from longgame.sc2.dataset.features import FEATURE_NAMES
from longgame.sc2.dataset.labels import ACTION_NAMES
from longgame.sc2.replay.catalog import ITEM_NAMES


@dataclass(frozen=True)
class Layout:
    source: Literal["replays", "MSC"]
    spatial: bool
    features: tuple[str, ...]
    items: tuple[str, ...]  # what `next_build` and the recent builds count in
    actions: tuple[str, ...]  # what `action` counts in

    @classmethod
    def from_json(cls, content: Mapping[str, Any]) -> "Layout":
        lists = (tuple(content[name]) for name in ("features", "items", "actions"))
        return cls(content["source"], content["spatial"], *lists)


REPLAY_LAYOUT = Layout("replays", True, FEATURE_NAMES, ITEM_NAMES, ACTION_NAMES)
