"""Scores each item by its own features, with one small network that all items share.

So a rare upgrade gains from what the common ones taught: that what was paid for comes next.

Shapes: G games, 2 players, T steps, W width, H hidden units, K items of the player's race.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from longgame.sc2.gamedata.catalog import RACES
from longgame.sc2.models.networks.item_features import ITEM_FEATURES, ItemFeatures
from longgame.sc2.models.networks.settings import Architecture


class _Output(nn.Module):
    """An output layer whose weights are shared ones plus each item's own."""

    def __init__(self, items: int, hidden: int, std: float) -> None:
        super().__init__()
        self.shared = nn.Parameter(std * torch.randn(hidden))
        self.own = nn.Embedding(items, hidden)
        nn.init.zeros_(self.own.weight)

    def forward(self, hidden: Tensor, numbers: Tensor) -> Tensor:
        weights: Tensor = self.shared + self.own(numbers)
        return (hidden * weights.movedim(3, 0)[:, :, :, None]).sum(dim=0)


class ItemHead(nn.Module):
    def __init__(
        self, size: Architecture, feature_names: Sequence[str], item_names: Sequence[str]
    ) -> None:
        super().__init__()
        self.items = len(item_names)
        self.race_columns = [feature_names.index(f"race.{race}") for race in RACES]
        self.features = ItemFeatures(feature_names, item_names)
        hidden = size.item_width
        self.from_features = nn.Linear(ITEM_FEATURES, hidden, bias=False)
        self.from_state = nn.Linear(size.width, hidden)
        self.item_bias = nn.Embedding(self.items, hidden)
        nn.init.normal_(self.item_bias.weight, std=0.3)
        self.next_build = _Output(self.items, hidden, std=0.4)
        self.gets_soon = _Output(self.items, hidden, std=0.1)

    def forward(
        self, features: Tensor, recent_builds: Tensor, states: Tensor
    ) -> tuple[Tensor, Tensor]:
        """What to add to the logits that each item is built next, and that it is new soon.

        Both are (G, 2, T, items), and `states` is (G, 2, T, W).
        """
        races = features[:, :, 0, self.race_columns].argmax(dim=2)
        numbers = self.features.tables.numbers[races]
        described = self.features(features, recent_builds, races)

        # With the hidden units first, (H, G, 2, T, K), each operation runs along whole rows.
        hidden = (self.from_features.weight @ described.flatten(1)).view(-1, *described.shape[1:])
        hidden = hidden + self.from_state(states).movedim(3, 0)[..., None]
        hidden = hidden + self.item_bias(numbers).movedim(3, 0)[:, :, :, None]
        hidden = hidden.relu_()

        is_listed = self.features.tables.is_listed[races][..., None]
        places = (functional.one_hot(numbers, self.items) * is_listed).to(hidden.dtype)
        return self.next_build(hidden, numbers) @ places, self.gets_soon(hidden, numbers) @ places
