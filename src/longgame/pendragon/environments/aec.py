"""The battle for PettingZoo. The package's docstring has its specification."""

from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv

from longgame.pendragon.environments.one_battle import OneBattle, feature_space
from longgame.pendragon.game.batch import AGENT_NAMES, View
from longgame.pendragon.game.level_files import LevelLike
from longgame.pendragon.game.rules import OVER


class PendragonAECEnv(AECEnv):  # type: ignore[misc]
    """The four agents, for PettingZoo. Each observes `observation` and `action_mask`."""

    metadata: ClassVar = {
        "name": "pendragon_v0",
        "render_modes": ["ansi"],
        "is_parallelizable": False,
    }

    def __init__(self, level: LevelLike, view: View, render_mode: str | None) -> None:
        super().__init__()
        self._battle = OneBattle(level, view, render_mode)
        self._rng = np.random.default_rng()
        self.render_mode = render_mode
        self.possible_agents = list(AGENT_NAMES)
        self.action_spaces: dict[str, spaces.Space[Any]] = {}
        self.observation_spaces: dict[str, spaces.Space[Any]] = {}
        for spec, size in zip(self._battle.batch.agents, self._battle.sizes, strict=True):
            self.action_spaces[spec.name] = spaces.Discrete(spec.actions)
            self.observation_spaces[spec.name] = spaces.Dict(
                observation=feature_space(size),
                action_mask=spaces.Box(0, 1, (spec.actions,), np.int8),
            )

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._rng = np.random.default_rng(seed)
        self._battle.batch.reset(1, self._rng)
        self.agents = list(AGENT_NAMES)
        self.agent_selection = AGENT_NAMES[0]
        self.rewards = dict.fromkeys(AGENT_NAMES, 0.0)
        self._cumulative_rewards = dict.fromkeys(AGENT_NAMES, 0.0)
        self.terminations = dict.fromkeys(AGENT_NAMES, False)
        self.truncations = dict.fromkeys(AGENT_NAMES, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in AGENT_NAMES}

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        seen, mask = self._battle.observe(AGENT_NAMES.index(agent))
        return {"observation": seen, "action_mask": mask.astype(np.int8)}

    def step(self, action: Any) -> None:
        if self._battle.to_act == OVER and self.agents and action is None:
            self._was_dead_step(action)
            return
        reward = self._battle.step(action)
        if self._battle.to_act == OVER:
            self.rewards = dict.fromkeys(AGENT_NAMES, reward)
            self.terminations = dict.fromkeys(AGENT_NAMES, True)
            self._accumulate_rewards()
            self.agent_selection = AGENT_NAMES[0]
        else:
            self.agent_selection = AGENT_NAMES[self._battle.to_act]

    def render(self) -> str | None:
        return self._battle.text() if self.render_mode else None

    def close(self) -> None:
        """PettingZoo asks for this beside `render`; a battle holds nothing to release."""
