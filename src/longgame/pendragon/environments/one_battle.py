"""The part that the PettingZoo and Gymnasium environments share."""

from typing import Any

import numpy as np
from gymnasium import spaces

from longgame.core.errors import LonggameError
from longgame.pendragon.game.batch import Battles, View
from longgame.pendragon.game.level_files import LevelLike, load_level
from longgame.pendragon.game.rules import OVER, PICKER
from longgame.pendragon.game.status import hand_of, status_of
from longgame.rl.interface import Floats, Mask

_ONLY_GAME = np.zeros(1, np.int64)
# No level that loads can push a feature beyond this.
_FEATURE_BOUND = 100.0


def feature_space(size: int) -> spaces.Space[Any]:
    return spaces.Box(-_FEATURE_BOUND, _FEATURE_BOUND, (size,), np.float32)


class OneBattle:
    """A batch of one, with flat observations: what both environments stand on."""

    def __init__(self, level: LevelLike, view: View, render_mode: str | None) -> None:
        if render_mode not in (None, "ansi"):
            raise LonggameError(f"there is no render mode '{render_mode}'; use ansi or None")
        self.level = load_level(level)
        self.batch = Battles(self.level, view)
        self.sizes = [
            spec.features + spec.actions * spec.action_features for spec in self.batch.agents
        ]

    @property
    def to_act(self) -> int:
        if not len(self.batch.state):
            raise LonggameError("no battle has started; call reset() first")
        return int(self.batch.state["to_act"][0])

    def observe(self, agent: int) -> tuple[Floats, Mask]:
        """The mask allows nothing, and the picker sees no cards, unless it is the agent's turn."""
        if agent == self.to_act:
            features, action_features, mask = self.batch.observe(agent, _ONLY_GAME)
            return np.concatenate([features[0], action_features.ravel()]), mask[0]
        seen = np.zeros(self.sizes[agent], np.float32)
        if agent != PICKER or self.batch.view == "player":  # whose features start as a hero's do
            seen[: self.sizes[0]] = self.batch.observe(0, _ONLY_GAME).features[0]
        return seen, np.zeros(self.batch.agents[agent].actions, np.bool_)

    def step(self, action: Any) -> float:
        if self.to_act == OVER:
            raise LonggameError("the battle is over; call reset() to start another")
        return float(self.batch.step(self.to_act, _ONLY_GAME, np.ravel(action))[0, 0])

    def text(self) -> str:
        text = str(status_of(self.batch.state[0], self.level))
        if self.to_act == PICKER:
            hand = hand_of(self.batch.state[0], self.level)
            text += f"\nHand: {', '.join(card.label for card in hand)}"
        return text
