"""Battles played by search, turned into lessons for the value network and the four agents."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from longgame.pendragon.game import rules
from longgame.pendragon.game.batch import Battles
from longgame.pendragon.game.heroes import PARTY_SIZE
from longgame.pendragon.game.rules import PICKER
from longgame.pendragon.recipes.luck import Luck
from longgame.pendragon.recipes.search import Value, describe, pick_values, skill_values
from longgame.rl.interface import OVER, Floats, Indices, Mask, Observation
from longgame.rl.policies import Scorer, draw, masked_softmax


class SearchSettings(NamedTuple):
    shortlist: int = 6
    """How many of the picker's favourite picks the search rates."""
    temperatures: tuple[float, float] = (0.003, 0.04)
    """The range from which each battle draws the temperature of its choices. Warm battles try
    every near-best action. Cold ones are needed too: only they hold a skill for many turns."""
    blunders: float = 0.02
    """The share of choices that are drawn evenly, so that no action is forgotten."""


class Afterstates(NamedTuple):
    """Where one round of decisions led, in the games that made them."""

    games: Indices
    best: Floats
    """The chance of winning, by search, that the best choice would have given."""
    inputs: Floats
    """The value network's view of where the actual choice led."""
    rolls: Floats
    """The luck of the roll that followed."""
    went_on: Mask
    """Whether another decision came after that roll."""


class SelfPlay:
    """Plays a batch of battles by search, and keeps what there is to learn from them."""

    def __init__(
        self, battles: Battles, value: Value, picker: Scorer, settings: SearchSettings
    ) -> None:
        self.battles = battles
        self.value = value
        self.picker = picker
        self.settings = settings
        self.luck = Luck(battles.levels[0]["deck"])
        self._temperatures = np.empty((0, 1))
        self.chain: list[Afterstates] = []
        self._lessons: dict[int, list[tuple[Observation, Floats]]] = defaultdict(list)

    def play(self, games: int, rng: np.random.Generator) -> None:
        self.chain.clear()
        self._lessons.clear()
        self.battles.reset(games, rng)
        coldest, warmest = np.log(self.settings.temperatures)
        self._temperatures = np.exp(rng.uniform(coldest, warmest, (games, 1)))
        while len(live := np.flatnonzero(self.battles.to_act() != OVER)):
            self.chain.append(self._play_skills(live, rng))
            self.chain.append(self._play_cards(live, rng))

    def lessons(self, agent: int) -> tuple[Observation, Floats]:
        """What the agent saw whenever it had a choice, and each action's chance of winning."""
        seen, values = zip(*self._lessons[agent], strict=True)
        return Observation.join(seen), np.concatenate(values)

    def value_targets(self, trace: float) -> tuple[Floats, Floats, Floats]:
        """Inputs, rolls and targets for every afterstate from which a battle went on.

        A target is the best value at the next decision, plus `trace` times the error found at the
        afterstate that followed: Q(lambda) with off-policy corrections (Harutyunyan et al., 2016).
        Wins and losses enter through the search's exact values for a battle's last turn.
        """
        ahead = np.zeros(len(self.battles.state), np.float32)  # by game, its latest target
        parts = []
        for link in reversed(self.chain):
            targets, kept = ahead[link.games], link.went_on
            parts.append((link.inputs[kept], link.rolls[kept], targets[kept]))
            errors = kept * (targets - self.value.rate_after_roll(link.inputs, link.rolls))
            ahead[link.games] = link.best + trace * errors
        inputs, rolls, targets = (np.concatenate(column) for column in zip(*parts, strict=True))
        return inputs, rolls, targets

    def _play_skills(self, games: Indices, rng: np.random.Generator) -> Afterstates:
        battles, rows = self.battles, np.arange(len(games))
        joint = skill_values(battles, games, self.value)
        best = joint.reshape(len(games), -1).max(axis=1)
        for hero in range(PARTY_SIZE):
            # An action is worth what the later heroes can make of it.
            values = joint.reshape(*joint.shape[:2], -1).max(axis=2)
            actions = self._decide(hero, games, battles.observe(hero, games), values, rng)
            joint = joint[rows, actions]
        inputs = describe(battles.state, battles.levels, games, hand_is_next=True)
        rolls = self.luck.of_hands(battles.state["hand"][games])
        return Afterstates(games, best, inputs, rolls, np.ones(len(games), np.bool_))

    def _play_cards(self, games: Indices, rng: np.random.Generator) -> Afterstates:
        battles, rows = self.battles, np.arange(len(games))
        seen = self._shortlisted(battles.observe(PICKER, games), rng)
        values = pick_values(battles, games, seen.mask, self.value)
        before = battles.state.take(games)
        picks = self._decide(PICKER, games, seen, values, rng)

        critical = battles.state["was_critical"][games]
        after = rules.imagine_cards(before, battles.levels, rows, picks, critical)
        inputs = describe(after, battles.levels, rows, hand_is_next=False)
        rolls = self.luck.of_blows(after, battles.state["damage_taken"][games])
        went_on = battles.to_act()[games] != OVER
        return Afterstates(games, values.max(axis=1), inputs, rolls, went_on)

    def _shortlisted(self, seen: Observation, rng: np.random.Generator) -> Observation:
        """Keep a few picks, drawn without replacement by the picker's probabilities."""
        keys = np.where(seen.mask, self.picker(seen) + rng.gumbel(size=seen.mask.shape), -np.inf)
        last_kept = -self.settings.shortlist
        threshold = np.partition(keys, last_kept, axis=1)[:, last_kept, None]
        return seen._replace(mask=seen.mask & (keys >= threshold))

    def _decide(
        self,
        agent: int,
        games: Indices,
        seen: Observation,
        values: Floats,
        rng: np.random.Generator,
    ) -> Indices:
        has_choice = seen.mask.sum(axis=1) > 1
        lesson = (seen, values) if has_choice.all() else (seen.take(has_choice), values[has_choice])
        self._lessons[agent].append(lesson)

        blunders = self.settings.blunders
        chances = (1 - blunders) * preferences(values, seen.mask, self._temperatures[games])
        actions = draw(chances + blunders * seen.mask / seen.mask.sum(axis=1, keepdims=True), rng)
        self.battles.step(agent, games, actions)
        return actions


def preferences(values: Floats, mask: Mask, temperature: float | NDArray[np.float64]) -> Floats:
    """Chances of winning as probabilities of choosing.

    Gaps count relative to the spread of the battle's outcome, so that nearly won and nearly lost
    battles still teach something.
    """
    best = np.where(mask, values, 0).max(axis=1, keepdims=True)
    spread = np.sqrt(best * (1 - best)) + 0.01
    return masked_softmax(values / (temperature * spread), mask)
