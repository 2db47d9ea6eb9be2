"""Finds the schedules that are worth sampling: sure ones with few taps, or else near misses.

The exact search goes first. Where it would take too long, a local search follows.
"""

import math
import random
from collections.abc import Callable
from functools import partial
from itertools import cycle, islice

from longgame.fgo.planning.edits import Editor
from longgame.fgo.planning.exact import search_exactly
from longgame.fgo.planning.judge import Judge, Verdict
from longgame.fgo.planning.niches import Niche, Niches
from longgame.fgo.planning.schedules import UNSET, Move, Schedule, Space

# With few sets of skills for a turn, the exact search is likely to finish and so gets longer.
_FEW_SETS = 200
_EXACT_STATES_IF_FEW, _EXACT_STATES = 12_000, 500

_STARTS = 60
# Each round's steps, and the shortfall under which it is worth taking.
_ROUNDS = ((200, math.inf), (500, 1.2), (800, 0.7), (1200, 0.4), (2000, 0.2))
_TRIMMED_SHAPES = 6
_TRIMMING_STATES = 6000
_MOST_TRIMMING_STEPS = 1000
_COMPLETING_SHARE = 0.15
_TAP_TEMPERATURE = 0.4
_NEAR_MISS_STARTS = 12
_NEAR_MISS_STEPS = 250
_MOST_ADDED_TURNS = 2
_OUT_OF_REACH = 1.2


class Search:
    """`tick` is called often, and may raise to stop it; what was found by then stays."""

    def __init__(self, space: Space, seed: int, tick: Callable[[], None]) -> None:
        self.space = space
        self.is_proven = False
        """Whether no plan is sure with fewer taps than the best here, or at all if none here is."""
        self._rng = random.Random(seed)
        self._tick = tick
        self._editor = Editor(space, self._rng)
        self._lenient = Judge(space, lenient=True)
        self._strict = Judge(space, lenient=False)
        self._towards_sure = self._niches(self._lenient)
        # For each judge, and each way to share out the NPs, the best that it has seen.
        self._best: dict[Judge, dict[object, Verdict]] = {self._lenient: {}, self._strict: {}}

    @property
    def states(self) -> int:
        return self._lenient.states + self._strict.states

    def sure(self) -> list[Verdict]:
        """Those that clear a wave in every turn at the worst roll and with no luck, best first."""
        found = self._ranked(self._lenient) + self._ranked(self._strict)
        return sorted((one for one in found if not one.shortfall), key=lambda one: one.rank)

    def near_misses(self) -> list[Verdict]:
        """The best two by each judge, the lenient first, and the best of each greater length."""
        longer = [
            verdict
            for added in range(1, _MOST_ADDED_TURNS + 1)
            for verdict in self._ranked(self._strict, added)[:1]
        ]
        return [*self._ranked(self._lenient)[:2], *self._ranked(self._strict)[:2], *longer]

    def find_sure(self) -> None:
        most_states = _EXACT_STATES_IF_FEW if _has_few_sets(self.space) else _EXACT_STATES
        if proof := search_exactly(self._strict, most_states, self._tick):
            self.is_proven = True
            if proof.best:
                self._keep(self._strict, proof.best)
            return
        self._explore()
        if shapes := self.sure()[:_TRIMMED_SHAPES]:
            self._trim(min(map(self._without_spare_parts, shapes), key=lambda one: one.rank))

    def find_near_misses(self) -> None:
        """Leave as little as possible to face cards, first in a turn a wave and then in more."""
        if self.is_proven:
            self._explore(rounds=1)
        for verdict in self._ranked(self._lenient)[:2]:
            self._without_spare_parts(verdict, self._lenient)
        starts = [niche.schedule for niche in self._towards_sure.best(_NEAR_MISS_STARTS)]
        for _ in range(1 + _MOST_ADDED_TURNS):
            niches = self._niches(self._strict)
            niches.start_from(starts)
            niches.explore(_NEAR_MISS_STEPS)
            nearest = niches.best(_NEAR_MISS_STARTS // 3)
            self._without_spare_parts(nearest[0].verdict)
            if not 0 < niches.least_shortfall < _OUT_OF_REACH:
                return
            starts = [longer for niche in nearest for longer in self._with_another_turn(niche)]

    def _explore(self, rounds: int = len(_ROUNDS)) -> None:
        attackers = islice(cycle([*self.space.attackers, None, None]), _STARTS)
        self._towards_sure.start_from(map(self._editor.fresh, attackers))
        for steps, worth_taking in _ROUNDS[:rounds]:
            if self._towards_sure.least_shortfall < worth_taking:
                self._towards_sure.explore(steps)

    def _with_another_turn(self, niche: Niche) -> list[Schedule]:
        """For the wave that falls furthest short, with no NP or with any one."""
        wave = max(niche.verdict.outcomes, key=lambda outcome: outcome.shortfall).move.wave
        turn = sum(move.wave <= wave for move in niche.schedule)
        return [
            (*niche.schedule[:turn], Move(wave, nps=nps), *niche.schedule[turn:])
            for nps in [(), *((member,) for member in self.space.attackers)]
        ]

    def _trim(self, current: Verdict) -> None:
        """Wander among sure schedules, towards those with fewer taps."""
        most_states = self.states + _TRIMMING_STATES
        for _ in range(_MOST_TRIMMING_STEPS):
            if self.states > most_states:
                return
            completing = self._rng.random() < _COMPLETING_SHARE
            edited = self._editor.edited(current.schedule)
            verdict = self._judged(self._strict, edited, 0, completing=completing)
            if verdict and verdict.schedule != current.schedule:
                verdict = self._without_spare_parts(verdict)
                allowance = _TAP_TEMPERATURE * self._rng.expovariate(1)
                current = verdict if verdict.taps <= current.taps + allowance else current

    def _without_spare_parts(self, verdict: Verdict, judge: Judge | None = None) -> Verdict:
        """Drop each skill, and each choice of an enemy, that makes no difference."""
        turns = len(verdict.outcomes)
        parts = [
            (turn, action)
            for turn, move in enumerate(verdict.schedule)
            for action in (*move.actions, None)
        ]
        for turn, action in self._rng.sample(parts, len(parts)):
            moves = list(verdict.schedule)
            move = moves[turn]
            moves[turn] = move.without(action) if action else move._replace(target=UNSET)
            lighter = self._judged(judge or self._strict, tuple(moves), verdict.shortfall)
            if lighter and len(lighter.outcomes) == turns:
                verdict = lighter
        return verdict

    def _niches(self, judge: Judge) -> Niches:
        return Niches(self.space, self._editor, partial(self._judged, judge, completing=True))

    def _judged(
        self, judge: Judge, schedule: Schedule, worst: float, *, completing: bool = False
    ) -> Verdict | None:
        self._tick()
        verdict = judge.verdict(schedule, worst, completing=completing)
        if verdict:
            self._keep(judge, verdict)
        return verdict

    def _keep(self, judge: Judge, verdict: Verdict) -> None:
        best, nps = self._best[judge], tuple(one.move.nps for one in verdict.outcomes)
        if nps not in best or verdict.rank < best[nps].rank:
            best[nps] = verdict

    def _ranked(self, judge: Judge, added_turns: int = 0) -> list[Verdict]:
        turns = self.space.waves + added_turns
        found = [one for one in self._best[judge].values() if len(one.outcomes) == turns]
        return sorted(found, key=lambda verdict: verdict.rank)


def _has_few_sets(space: Space) -> bool:
    return all(
        math.prod(1 + len(space.aims(key, wave)) for key in space.skills) <= _FEW_SETS
        for wave in range(space.waves)
    )
