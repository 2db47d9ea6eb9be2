"""The causal transformer that reads a whole game.

One trunk reads each player's own rows separately, so the player view cannot depend on anything
that the player did not know. The observer view joins the two readings at each step. Its win logit
is a score for one player less the same score for the other, so that the chances sum to 1 and
swapping the players swaps them.

Positions enter as a penalty on attention that grows with distance (ALiBi: Press, Smith and Lewis,
2022), which holds for games of any length.

Shapes: G games, 2 players, T steps, F features, W width.
"""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from longgame.sc2.dataset.features import RECENT_BUILDS
from longgame.sc2.models.layers import perceptron
from longgame.sc2.models.settings import Architecture
from longgame.sc2.replay.catalog import ITEMS, RACES, item_number

# Groups with one column for each unit or upgrade. The other columns summarise the game.
_PER_ITEM_GROUPS = ("own.", "unfinished.", "upgrade.", "enemy.")
# The figures whose future the network also learns to predict: they say who is ahead.
OUTLOOK = (
    "economy.workers",
    "economy.minerals_per_minute",
    "economy.gas_per_minute",
    "economy.supply_used",
    "total.army_value",
    "total.bases",
    "total.tech_value",
    "lost.army_value",
    "lost.workers",
)
_RECENT_WIDTH = 16
_LARGEST_INPUT = 6.0
_IMPOSSIBLE = -1e4


class Outputs(NamedTuple):
    """Each is (G, 2, T, ...), with one entry for each player."""

    player_win: Tensor  # logits
    observer_win: Tensor
    player_build: Tensor  # logits over the items
    observer_build: Tensor
    player_outlook: Tensor  # the opponent's OUTLOOK now, less one's own
    observer_outlook: Tensor  # the change in one's own OUTLOOK


def compress(features: Tensor) -> Tensor:
    """A square root that keeps the sign: some of the game's "lost" figures are negative."""
    return features.sign() * features.abs().sqrt()


def _opponent(values: Tensor) -> Tensor:
    return values.flip(1)


def _possible_builds(item_names: Sequence[str]) -> Tensor:
    """(races, items): 0 for what the race can add to its build order, other than a worker."""
    penalties = torch.full((len(RACES), len(item_names)), _IMPOSSIBLE)
    for number, name in enumerate(item_names):
        item = ITEMS[item_number(name)]
        if item.is_built and item.role != "worker":
            penalties[RACES.index(item.race), number] = 0
    return penalties


class Block(nn.Module):
    def __init__(self, size: Architecture) -> None:
        super().__init__()
        self.heads = size.heads
        self.attention_norm = nn.LayerNorm(size.width)
        self.query_key_value = nn.Linear(size.width, 3 * size.width)
        self.attention_output = nn.Linear(size.width, size.width)
        self.feed_forward_norm = nn.LayerNorm(size.width)
        self.feed_forward = perceptron(size.width, size.feed_forward, size.width)

    def forward(self, states: Tensor, attention_bias: Tensor) -> Tensor:
        projected = self.query_key_value(self.attention_norm(states))
        # (2G, T, 3W) to three of (2G, heads, T, W / heads)
        query, key, value = projected.unflatten(2, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        attended = functional.scaled_dot_product_attention(query, key, value, attention_bias)
        states = states + self.attention_output(attended.transpose(1, 2).flatten(2))
        result: Tensor = states + self.feed_forward(self.feed_forward_norm(states))
        return result


class GameTransformer(nn.Module):
    centre: Tensor
    scale: Tensor
    win_sharpness: Tensor
    possible_builds: Tensor
    slopes: Tensor

    def __init__(
        self, size: Architecture, feature_names: Sequence[str], item_names: Sequence[str]
    ) -> None:
        super().__init__()
        self.size = size
        self.items = len(item_names)
        self.race_columns = [feature_names.index(f"race.{race}") for race in RACES]
        self.outlook_columns = [feature_names.index(name) for name in OUTLOOK]
        self.summary_columns = [
            column
            for column, name in enumerate(feature_names)
            if not name.startswith(_PER_ITEM_GROUPS)
        ]
        width, summaries = size.width, len(self.summary_columns)

        self.register_buffer("centre", torch.zeros(len(feature_names)))
        self.register_buffer("scale", torch.ones(len(feature_names)))
        # Factors on the player's and the observer's win logits, fitted after training.
        self.register_buffer("win_sharpness", torch.ones(2))
        self.register_buffer("possible_builds", _possible_builds(item_names), persistent=False)
        slopes = 2.0 ** torch.linspace(0, -6, size.heads)
        self.register_buffer("slopes", slopes[:, None, None], persistent=False)

        self.recent_embedding = nn.Embedding(self.items + 1, _RECENT_WIDTH)
        nn.init.normal_(self.recent_embedding.weight, std=0.3)
        inputs = len(feature_names) + summaries + RECENT_BUILDS * _RECENT_WIDTH
        self.embed = nn.Linear(inputs, width)
        self.blocks = nn.ModuleList(Block(size) for _ in range(size.layers))
        self.norm = nn.LayerNorm(width)

        self.player_win = perceptron(width, width // 2, 1)
        self.player_outlook = nn.Linear(width, len(OUTLOOK))
        self.build = nn.Linear(width, self.items)

        self.join = nn.Sequential(nn.Linear(2 * width + summaries, width), nn.ReLU())
        self.observer_win = nn.Linear(width, 1, bias=False)
        self.observer_lead = nn.Linear(summaries, 1, bias=False)
        self.observer_outlook = nn.Linear(width, len(OUTLOOK))
        self.observer_build = nn.Linear(width, width)
        for layer in (self.observer_win, self.observer_lead):
            nn.init.zeros_(layer.weight)

    def heads(self) -> list[nn.Module]:
        """What transfer resets and trains."""
        return [self.player_win, self.observer_win, self.observer_lead, self.build]

    def standardise(self, features: Tensor, columns: list[int] | slice = slice(None)) -> Tensor:
        scaled = (compress(features[..., columns]) - self.centre[columns]) * self.scale[columns]
        return scaled.clamp(-_LARGEST_INPUT, _LARGEST_INPUT)

    def forward(self, features: Tensor, recent_builds: Tensor) -> Outputs:
        """`features` is (G, 2, T, F), and `recent_builds` (G, 2, T, RECENT_BUILDS)."""
        inputs = self.standardise(features)
        summary = inputs[..., self.summary_columns]
        earlier = torch.cat([summary[:, :, :1], summary], dim=2)[:, :, :-1]
        # An item newer than this model reads as no item.
        known_builds = torch.where(recent_builds < self.items, recent_builds + 1, 0)
        parts = [inputs, 2 * (summary - earlier), self.recent_embedding(known_builds).flatten(3)]
        states = self.embed(self._hide(torch.cat(parts, dim=3), self.size.feature_dropout))

        attention_bias = self._causal_bias(features.shape[2])
        states = states.flatten(0, 1)
        for block in self.blocks:
            states = block(states, attention_bias)
        states = self.norm(states).unflatten(0, (-1, 2))

        lead = self._hide(summary - _opponent(summary), self.size.feature_dropout)
        joint = self.join(torch.cat([states, _opponent(states), lead], dim=3))
        score = self.observer_win(self._hide(joint, self.size.win_dropout))
        observer_win = score - _opponent(score) + self.observer_lead(lead)
        player_win = self.player_win(self._hide(states, self.size.win_dropout))

        impossible = features[..., self.race_columns] @ self.possible_builds
        return Outputs(
            player_win=player_win.squeeze(3) * self.win_sharpness[0],
            observer_win=observer_win.squeeze(3) * self.win_sharpness[1],
            player_build=self.build(states) + impossible,
            observer_build=self.build(states + self.observer_build(joint)) + impossible,
            player_outlook=self.player_outlook(states),
            observer_outlook=self.observer_outlook(joint),
        )

    def _causal_bias(self, steps: int) -> Tensor:
        """(1, heads, T, T): lower for older steps, and minus infinity for later ones."""
        position = torch.arange(steps, device=self.slopes.device)
        age = position[:, None] - position[None, :]
        return (-self.slopes * age).masked_fill(age < 0, -torch.inf)[None]

    def _hide(self, values: Tensor, share: float) -> Tensor:
        """Dropout that hides the same columns for both players through a whole game."""
        if not self.training:
            return values
        columns = values.new_ones(values.shape[0], 1, 1, values.shape[3])
        return values * functional.dropout(columns, share)
