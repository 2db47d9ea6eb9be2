"""Finds the schedules that are worth sampling: sure ones with few taps, or else near misses.

The exact search goes first. Where it would take too long, simulated annealing follows, from many
starts, of which the better half goes on in each round.
"""

import math
import random
from collections.abc import Callable
from dataclasses import dataclass

from longgame.fgo.planning.edits import Editor
from longgame.fgo.planning.exact import search_exactly
from longgame.fgo.planning.judge import Judge, Verdict
from longgame.fgo.planning.schedules import UNSET, Move, Schedule, Space

# With few sets of skills for a turn, the exact search is likely to finish and so gets longer.
_FEW_SETS = 200
_EXACT_STATES_IF_FEW, _EXACT_STATES = 12_000, 1000

_STARTS = 8
_FIRST_STEPS = 100
_TEMPERATURE = 0.03
_OUT_OF_REACH = 1.2
# The shortfall under which a search is worth each further race.
_WORTH_RETRYING = (0.7, 0.35, 0.25, 0.15)
_TRIMMING_STEPS = 500
_TAP_TEMPERATURE = 0.4
_NEAR_MISS_STEPS = 300
_MOST_ADDED_TURNS = 2


@dataclass
class _Walker:
    schedule: Schedule
    verdict: Verdict


class Search:
    """`tick` is called often, and may raise to stop it; what was found by then stays."""

    def __init__(self, space: Space, seed: int, tick: Callable[[], None]) -> None:
        self.space = space
        self.is_proven = False
        """Whether no plan is sure with fewer taps than the best here, or at all if none here is."""
        self._rng = random.Random(seed)
        self._tick = tick
        self._editor = Editor(space, space.skills, self._rng)
        self._lenient = Judge(space, lenient=True)
        self._strict = Judge(space, lenient=False)
        # For each judge, and each way to share out the NPs, the best schedule.
        self._best: dict[Judge, dict[object, Verdict]] = {self._lenient: {}, self._strict: {}}

    @property
    def states(self) -> int:
        return self._lenient.states + self._strict.states

    def sure(self) -> list[Verdict]:
        """Those that clear a wave in every turn whatever the luck, best first."""
        found = self._ranked(self._lenient) + self._ranked(self._strict)
        return sorted((one for one in found if not one.shortfall), key=lambda one: one.rank)

    def near_misses(self) -> list[Verdict]:
        """The best two by each judge, and the best of each greater length."""
        longer = [
            verdict
            for added in range(1, _MOST_ADDED_TURNS + 1)
            for verdict in self._ranked(self._strict, added)[:1]
        ]
        return [*self._ranked(self._strict)[:2], *self._ranked(self._lenient)[:2], *longer]

    def find_sure(self) -> None:
        most_states = _EXACT_STATES_IF_FEW if _has_few_sets(self.space) else _EXACT_STATES
        if proof := search_exactly(self._strict, most_states, self._tick):
            self.is_proven = True
            if proof.best:
                self._keep(self._strict, proof.best)
            return
        self._race()
        for worth_retrying in _WORTH_RETRYING:
            if 0 < self._ranked(self._lenient)[0].shortfall < worth_retrying:
                self._race()
        for verdict in self.sure()[:1]:
            self._trim(verdict)

    def find_near_misses(self) -> None:
        if not self._best[self._lenient]:
            self._race()
        for verdict in self._ranked(self._lenient)[:2]:
            self._approach(verdict.schedule)
        nearest = self._ranked(self._strict)[0]
        for _ in range(_MOST_ADDED_TURNS):
            if not 0 < nearest.shortfall < _OUT_OF_REACH:
                break
            nearest = self._approach(_with_another_turn(nearest))

    def _ranked(self, judge: Judge, added_turns: int = 0) -> list[Verdict]:
        turns = self.space.waves + added_turns
        found = [one for one in self._best[judge].values() if len(one.outcomes) == turns]
        return sorted(found, key=lambda verdict: verdict.rank)

    def _race(self) -> None:
        judge = self._lenient
        attackers = [*self.space.attackers, None, None]
        starts = [self._editor.fresh(attackers[at % len(attackers)]) for at in range(_STARTS)]
        walkers = [self._walker(judge, schedule) for schedule in starts]
        steps = _FIRST_STEPS
        while walkers:
            for walker in walkers:
                self._anneal(judge, walker, steps)
                if not walker.verdict.shortfall:
                    return
            walkers.sort(key=lambda walker: walker.verdict.shortfall)
            if walkers[0].verdict.shortfall > _OUT_OF_REACH:
                return
            walkers, steps = walkers[: len(walkers) // 2], 2 * steps

    def _approach(self, schedule: Schedule) -> Verdict:
        """Leave as little as possible to face cards."""
        walker = self._walker(self._strict, schedule)
        self._anneal(self._strict, walker, _NEAR_MISS_STEPS)
        return self._without_spare_parts(walker.verdict)

    def _anneal(self, judge: Judge, walker: _Walker, steps: int) -> None:
        """Leave the walker at the best schedule that it meets."""
        schedule, shortfall = walker.schedule, walker.verdict.shortfall
        for step in range(steps):
            if not walker.verdict.shortfall:
                return
            # Drawing the allowance first lets the judge drop a bad schedule after one turn.
            allowance = _TEMPERATURE * (1 - step / steps) * self._rng.expovariate(1)
            edited = self._editor.edited(schedule)
            if verdict := self._judged(judge, edited, shortfall + allowance):
                schedule, shortfall = edited, verdict.shortfall
                if shortfall <= walker.verdict.shortfall:
                    walker.schedule, walker.verdict = schedule, verdict

    def _trim(self, sure: Verdict) -> None:
        """Wander among sure schedules, towards those with fewer taps."""
        current = self._without_spare_parts(sure)
        for _ in range(_TRIMMING_STEPS):
            allowance = _TAP_TEMPERATURE * self._rng.expovariate(1)
            verdict = self._judged(self._strict, self._editor.edited(current.schedule), worst=0)
            if verdict and verdict.schedule != current.schedule:
                verdict = self._without_spare_parts(verdict)
                current = verdict if verdict.taps <= current.taps + allowance else current

    def _without_spare_parts(self, verdict: Verdict) -> Verdict:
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
            lighter = self._judged(self._strict, tuple(moves), verdict.shortfall)
            if lighter and len(lighter.outcomes) == turns:
                verdict = lighter
        return verdict

    def _walker(self, judge: Judge, schedule: Schedule) -> _Walker:
        verdict = judge.verdict(schedule)
        self._keep(judge, verdict)
        return _Walker(schedule, verdict)

    def _judged(self, judge: Judge, schedule: Schedule, worst: float) -> Verdict | None:
        self._tick()
        verdict = judge.verdict_within(schedule, worst)
        if verdict:
            self._keep(judge, verdict)
        return verdict

    def _keep(self, judge: Judge, verdict: Verdict) -> None:
        best, nps = self._best[judge], tuple(one.move.nps for one in verdict.outcomes)
        if nps not in best or verdict.rank < best[nps].rank:
            best[nps] = verdict


def _has_few_sets(space: Space) -> bool:
    return all(
        math.prod(1 + len(space.aims(key, wave)) for key in space.skills) <= _FEW_SETS
        for wave in range(space.waves)
    )


def _with_another_turn(verdict: Verdict) -> Schedule:
    """For the wave that falls furthest short, with the same NPs again."""
    moves = list(verdict.schedule)
    turn = max(range(len(moves)), key=lambda at: verdict.outcomes[at].shortfall)
    moves.insert(turn + 1, Move(moves[turn].wave, nps=moves[turn].nps))
    return tuple(moves)
