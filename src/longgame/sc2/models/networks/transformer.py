"""The causal transformer that reads a whole game.

One trunk reads each player's own rows separately, so the player view cannot depend on anything
that the player did not know. The observer view joins the two encodings at each step. Its win logit
is a score for one player less the same score for the other, so that the chances sum to 1 and
swapping the players swaps them. Each view's win logit is the mean of the trunk's and a critic's.

The build logits are the trunk's plus the item head's, which also joins the observer's forecast.

Positions enter as a penalty on attention that grows with distance (ALiBi: Press, Smith and Lewis,
2022), which holds for games of any length.

Shapes: G games, 2 players, T steps, F features, W width.
"""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from longgame.rl.networks import mlp
from longgame.sc2.features.game_features import PER_ITEM_GROUPS, RECENT_BUILDS
from longgame.sc2.gamedata.catalog import ITEMS, RACES, item_number
from longgame.sc2.models.networks.critic import ObserverCritic, PlayerCritic, opponent
from longgame.sc2.models.networks.indicators import MAX_INPUT, Indicators
from longgame.sc2.models.networks.item_head import ItemHead
from longgame.sc2.models.networks.sequences import previous, step_ages
from longgame.sc2.models.networks.settings import Architecture

# What the critics read beside the indicators. A player alone must also judge what they have met.
_CONTEXT_GROUPS = ("clock.", "race.", "enemy_race.")
_SCOUTING_GROUPS = (*_CONTEXT_GROUPS, "total.", "lost.", "known.", "sighted.", "enemy.")
# Features that say who is ahead. Predicting them is an auxiliary task, used only in training.
AUXILIARY_TARGETS = (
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
_IMPOSSIBLE = -1e4
# Any one item is new in about one two-minute window in fifty.
_USUAL_FORECAST = -4.0
# The names of three parts in stored weights.
_PLAYER_AUXILIARY_HEAD = "player_outlook"
_OBSERVER_AUXILIARY_HEAD = "observer_outlook"
_WIN_LOGIT_SCALE = "win_sharpness"


class Outputs(NamedTuple):
    """The network's outputs. Each is (G, 2, T, ...), with one entry for each player."""

    player_wins: Tensor  # the trunk's logit and the critic's
    observer_wins: Tensor
    player_build: Tensor  # logits over the items
    observer_build: Tensor
    player_forecast: Tensor  # a logit for each item that the opponent may get soon
    observer_forecast: Tensor
    player_auxiliary: Tensor  # the opponent's AUXILIARY_TARGETS now, less one's own
    observer_auxiliary: Tensor  # the change in one's own AUXILIARY_TARGETS

    @property
    def player_win(self) -> Tensor:
        return self.player_wins.mean(dim=3)

    @property
    def observer_win(self) -> Tensor:
        return self.observer_wins.mean(dim=3)


def compress(features: Tensor) -> Tensor:
    """A square root that keeps the sign: some of the game's "lost" figures are negative."""
    return features.sign() * features.abs().sqrt()


def _columns(feature_names: Sequence[str], groups: tuple[str, ...]) -> list[int]:
    return [column for column, name in enumerate(feature_names) if name.startswith(groups)]


def _possible_builds(item_names: Sequence[str]) -> Tensor:
    """(races, items): an additive mask on logits. 0 where the race can build a non-worker."""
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
        self.feed_forward = mlp(size.width, size.feed_forward, size.width)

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
    possible_builds: Tensor
    slopes: Tensor

    def __init__(
        self, size: Architecture, feature_names: Sequence[str], item_names: Sequence[str]
    ) -> None:
        super().__init__()
        self.size = size
        self.items = len(item_names)
        self.race_columns = [feature_names.index(f"race.{race}") for race in RACES]
        self.auxiliary_columns = [feature_names.index(name) for name in AUXILIARY_TARGETS]
        self.summary_columns = [
            column
            for column, name in enumerate(feature_names)
            if not name.startswith(PER_ITEM_GROUPS)
        ]
        self.context_columns = _columns(feature_names, _CONTEXT_GROUPS)
        self.scouting_columns = _columns(feature_names, _SCOUTING_GROUPS)
        width, summaries = size.width, len(self.summary_columns)

        self.register_buffer("centre", torch.zeros(len(feature_names)))
        self.register_buffer("scale", torch.ones(len(feature_names)))
        self.register_buffer(_WIN_LOGIT_SCALE, torch.ones(2))
        self.register_buffer("possible_builds", _possible_builds(item_names), persistent=False)
        slopes = 2.0 ** torch.linspace(0, -6, size.heads)
        self.register_buffer("slopes", slopes[:, None, None], persistent=False)

        self.indicators = Indicators(feature_names, size.detailed_indicators)
        indicators = self.indicators.count
        self.recent_embedding = nn.Embedding(self.items + 1, _RECENT_WIDTH)
        nn.init.normal_(self.recent_embedding.weight, std=0.3)
        inputs = len(feature_names) + summaries + indicators + RECENT_BUILDS * _RECENT_WIDTH
        self.embed = nn.Linear(inputs, width)
        self.blocks = nn.ModuleList(Block(size) for _ in range(size.layers))
        self.norm = nn.LayerNorm(width)

        self.player_win = mlp(width, width // 2, 1)
        self.add_module(_PLAYER_AUXILIARY_HEAD, nn.Linear(width, len(AUXILIARY_TARGETS)))
        self.build = nn.Linear(width, self.items)
        self.player_forecast = nn.Linear(width, self.items)

        self.join = nn.Sequential(nn.Linear(2 * width + indicators, width), nn.ReLU())
        self.observer_win = nn.Linear(width, 1, bias=False)
        self.add_module(_OBSERVER_AUXILIARY_HEAD, nn.Linear(width, len(AUXILIARY_TARGETS)))
        self.observer_build = nn.Linear(width, width)
        self.observer_forecast = nn.Linear(width, self.items)
        nn.init.zeros_(self.observer_win.weight)
        for layer in (self.player_forecast, self.observer_forecast):
            nn.init.constant_(layer.bias, _USUAL_FORECAST)

        scouting, context = len(self.scouting_columns), len(self.context_columns)
        self.player_critic = PlayerCritic(indicators + scouting, size.player_critic_width)
        self.observer_critic = ObserverCritic(indicators + context, size.critic_width)
        self.item_head = ItemHead(size, feature_names, item_names) if size.item_width else None

    @property
    def win_logit_scale(self) -> Tensor:
        """Factors on the player's and the observer's win logits, which calibration fits."""
        return self.get_buffer(_WIN_LOGIT_SCALE)

    def critics(self) -> list[nn.Module]:
        return [self.player_critic, self.observer_critic]

    def heads(self) -> list[nn.Module]:
        """The output layers, which transfer learning resets and trains."""
        wins = [self.player_win, self.observer_win]
        return [*wins, self.build, self.player_forecast, self.observer_forecast]

    def standardise(self, features: Tensor, columns: list[int] | slice = slice(None)) -> Tensor:
        scaled = (compress(features[..., columns]) - self.centre[columns]) * self.scale[columns]
        return scaled.clamp(-MAX_INPUT, MAX_INPUT)

    def forward(self, features: Tensor, recent_builds: Tensor) -> Outputs:
        """`features` is (G, 2, T, F), and `recent_builds` (G, 2, T, RECENT_BUILDS)."""
        inputs, indicators = self.standardise(features), self.indicators(features)
        states = self._encode(inputs, indicators, recent_builds)
        lead = self._feature_dropout(indicators - opponent(indicators), self.size.feature_dropout)
        joint = self.join(torch.cat([states, opponent(states), lead], dim=3))
        informed = states + self.observer_build(joint)

        score = self.observer_win(self._feature_dropout(joint, self.size.win_dropout))
        observer_wins = [
            score - opponent(score),
            self.observer_critic(torch.cat([indicators, inputs[..., self.context_columns]], dim=3)),
        ]
        player_wins = [
            self.player_win(self._feature_dropout(states, self.size.win_dropout)),
            self.player_critic(torch.cat([indicators, inputs[..., self.scouting_columns]], dim=3)),
        ]

        by_item = features[..., self.race_columns] @ self.possible_builds
        gets_soon = self.observer_forecast(informed)
        if self.item_head is not None:
            next_build, soon = self.item_head(features, recent_builds, states)
            by_item, gets_soon = by_item + next_build, gets_soon + soon
        return Outputs(
            player_wins=torch.cat(player_wins, dim=3) * self.win_logit_scale[0],
            observer_wins=torch.cat(observer_wins, dim=3) * self.win_logit_scale[1],
            player_build=self.build(states) + by_item,
            observer_build=self.build(informed) + by_item,
            player_forecast=self.player_forecast(states),
            observer_forecast=opponent(gets_soon),
            player_auxiliary=self.get_submodule(_PLAYER_AUXILIARY_HEAD)(states),
            observer_auxiliary=self.get_submodule(_OBSERVER_AUXILIARY_HEAD)(joint),
        )

    def _encode(self, inputs: Tensor, indicators: Tensor, recent_builds: Tensor) -> Tensor:
        """(G, 2, T, W): the trunk's encoding of each player's own rows."""
        summary = inputs[..., self.summary_columns]
        # An item newer than this model reads as no item.
        known_builds = torch.where(recent_builds < self.items, recent_builds + 1, 0)
        recent = self.recent_embedding(known_builds).flatten(3)
        parts = torch.cat([inputs, 2 * (summary - previous(summary)), indicators, recent], dim=3)
        states = self.embed(self._feature_dropout(parts, self.size.feature_dropout)).flatten(0, 1)
        attention_bias = self._causal_bias(inputs.shape[2])
        for block in self.blocks:
            states = block(states, attention_bias)
        result: Tensor = self.norm(states).unflatten(0, (-1, 2))
        return result

    def _causal_bias(self, steps: int) -> Tensor:
        """(1, heads, T, T): lower for older steps, and minus infinity for later ones."""
        age = step_ages(steps, self.slopes.device)
        return (-self.slopes * age).masked_fill(age < 0, -torch.inf)[None]

    def _feature_dropout(self, values: Tensor, rate: float) -> Tensor:
        """Dropout that drops the same columns for both players through a whole game."""
        if not self.training:
            return values
        columns = values.new_ones(values.shape[0], 1, 1, values.shape[3])
        return values * functional.dropout(columns, rate)
