"""A plain-Python game with two agents and a varying number of decisions per turn."""

import numpy as np

from longgame.rl.interface import OVER, AgentSpec, Observation
from longgame.rl.networks import scorer
from longgame.rl.policies import greedy
from longgame.rl.rollout import collect

STEP, STOP, NEVER = 0, 1, 2
LONGEST = 3


class Walk:
    """The walker must step exactly `goal` times and then stop; the caller must then name the goal.

    Both get +1 if both were right, else -1. The walker's third action is never legal.
    """

    agents = (AgentSpec("walker", 2 * (LONGEST + 1), 3), AgentSpec("caller", 1, LONGEST + 1, 1))

    def reset(self, games, rng):
        self.goal = rng.integers(LONGEST + 1, size=games)
        self.place = np.zeros(games, int)
        self.actor = np.zeros(games, int)

    def to_act(self):
        return self.actor

    def observe(self, agent, games):
        one_hot = np.eye(LONGEST + 1, dtype=np.float32)
        if agent == 0:
            features = np.hstack([one_hot[self.goal[games]], one_hot[self.place[games]]])
            mask = np.array([[place < LONGEST, True, False] for place in self.place[games]])
            return Observation.plain(features, mask)
        is_goal = one_hot[self.goal[games]][:, :, None]
        mask = np.ones((len(games), LONGEST + 1), bool)
        return Observation(np.ones((len(games), 1), np.float32), is_goal, mask)

    def step(self, agent, games, actions):
        assert self.observe(agent, games).mask[np.arange(len(games)), actions].all()
        rewards = np.zeros((len(games), 2), np.float32)
        for row, (game, action) in enumerate(zip(games, actions, strict=True)):
            if agent == 1:
                rewards[row] = 1 if action == self.goal[game] == self.place[game] else -1
                self.actor[game] = OVER
            elif action == STEP:
                self.place[game] += 1
            else:
                self.actor[game] = 1
        return rewards


def win_rate(agents):
    policies = [greedy(scorer(agent.network)) for agent in agents]
    return (collect(Walk(), policies, 200, np.random.default_rng(0), ()).returns > 0).mean()
