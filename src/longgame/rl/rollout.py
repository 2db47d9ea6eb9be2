"""Plays a batch of games to their ends, and keeps what each learner needs."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from longgame.rl.interface import OVER, BatchEnv, Floats, Indices, Observation, Policy

END = -1


class Step(NamedTuple):
    """One agent's decision in several games."""

    agent: int
    games: Indices
    observation: Observation
    actions: Indices
    rewards: Floats  # [game, agent]


def turns(env: BatchEnv) -> Iterator[tuple[int, Indices]]:
    """Yield an agent and the games that wait for it, until all are over. The caller steps them."""
    while (env.to_act() != OVER).any():
        for agent in range(len(env.agents)):
            games = np.flatnonzero(env.to_act() == agent)
            if len(games):
                yield agent, games


def steps(env: BatchEnv, policies: Sequence[Policy], rng: np.random.Generator) -> Iterator[Step]:
    """Play the games in `env` to their ends, yielding each step once it is made."""
    for agent, games in turns(env):
        observation = env.observe(agent, games)
        actions = policies[agent](observation, rng)
        yield Step(agent, games, observation, actions, env.step(agent, games, actions))


def play_out(env: BatchEnv, policies: Sequence[Policy], rng: np.random.Generator) -> None:
    """Play the games in `env` to their ends, for their results alone."""
    for _ in steps(env, policies, rng):
        pass


@dataclass(frozen=True)
class Decisions:
    """One agent's decisions in a batch of finished games, earlier ones first."""

    observation: Observation
    actions: Indices
    rewards: Floats
    """All that the agent was paid from this decision until its next, whoever was acting."""
    following: Indices
    """The row of the agent's next decision in the same game, or END."""
    stages: Sequence[slice]
    """The rows, cut so that each row's `following` lies in a later slice."""

    def __len__(self) -> int:
        return len(self.actions)

    def at_next(self, values: Floats) -> Floats:
        """For each decision, the entry of `values` for the one that follows; 0 at a game's end."""
        return np.where(self.following == END, 0, values[self.following]).astype(np.float32)

    def sum_ahead(self, amounts: Floats, decay: float = 1.0) -> Floats:
        """Each decision's amount, plus `decay` times the same sum for the decision after it."""
        sums = np.append(amounts, np.float32(0))  # END indexes this last zero
        for stage in reversed(self.stages):
            sums[stage] += decay * sums[self.following[stage]]
        return sums[:-1]


class Rollout(NamedTuple):
    decisions: dict[int, Decisions]
    """By agent. An agent that never had to decide is left out."""
    returns: Floats  # [game, agent]


def collect(
    env: BatchEnv,
    policies: Sequence[Policy],
    games: int,
    rng: np.random.Generator,
    learners: Collection[int],
) -> Rollout:
    """Play `games` new games, and keep the decisions of the agents in `learners`."""
    env.reset(games, rng)
    returns = np.zeros((games, len(env.agents)), np.float32)
    kept: dict[int, list[tuple[Step, Floats]]] = {}
    for step in steps(env, policies, rng):
        if step.agent in learners:
            kept.setdefault(step.agent, []).append((step, returns[step.games, step.agent]))
        returns[step.games] += step.rewards
    decisions = {agent: link(kept[agent], returns[:, agent]) for agent in sorted(kept)}
    return Rollout(decisions, returns)


def link(history: list[tuple[Step, Floats]], final_returns: Floats) -> Decisions:
    """Chain one agent's steps, each given with what the agent had earned before it."""
    ends = np.cumsum([len(step.games) for step, _ in history])
    stages = [slice(start, end) for start, end in zip([0, *ends[:-1]], ends, strict=True)]
    rewards = np.empty(ends[-1], np.float32)
    following = np.empty(ends[-1], np.int64)

    next_row = np.full(len(final_returns), END)
    earned_by_next = final_returns.copy()
    for (step, earned), stage in zip(reversed(history), reversed(stages), strict=True):
        following[stage] = next_row[step.games]
        rewards[stage] = earned_by_next[step.games] - earned
        next_row[step.games] = np.arange(stage.start, stage.stop)
        earned_by_next[step.games] = earned

    observation = Observation.join([step.observation for step, _ in history])
    actions = np.concatenate([step.actions for step, _ in history])
    return Decisions(observation, actions, rewards, following, stages)
