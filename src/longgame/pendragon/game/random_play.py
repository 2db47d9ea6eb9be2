"""The baseline: random cards, and heroes that draw tickets as the author's do when exploring."""

from collections.abc import Sequence

import numpy as np

from longgame.pendragon.game.article_view import wave_seen
from longgame.pendragon.game.heroes import Hero
from longgame.pendragon.game.rules import PASS
from longgame.rl.interface import Floats, Indices, Observation
from longgame.rl.policies import draw

# Extra tickets for passing in the first, second and any later wave.
BASELINE_PASSES = (4, 2, 0)


class Tickets:
    """A hero with one ticket for passing, one for each unused skill, and extra ones for passing.

    It reads the article's view. An ally skill's ticket is shared evenly among the allies.
    """

    def __init__(self, hero: Hero, extra_passes: Sequence[int] = BASELINE_PASSES) -> None:
        shares = [1.0 if use.ally is None else 1 / 3 for use in hero.skill_uses()]
        self._tickets = np.array([1.0, *shares], np.float32)
        self._extra_passes = np.array(extra_passes, np.float32)

    def tickets(self, observation: Observation) -> Floats:
        tickets = observation.mask * self._tickets
        tickets[:, PASS] += self._extra_passes.take(wave_seen(observation.features), mode="clip")
        return tickets

    def __call__(self, observation: Observation, rng: np.random.Generator) -> Indices:
        return draw(self.tickets(observation), rng)
