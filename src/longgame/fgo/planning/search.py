"""Finds the schedules that are worth sampling: sure ones with few taps, or else near misses.

A small space is searched exactly. A large one is searched by simulated annealing from many starts,
of which the better half goes on in each round.
"""

import math
import random
from collections.abc import Callable
from dataclasses import dataclass

from longgame.fgo.planning.edits import Editor, eager
from longgame.fgo.planning.exact import ExactSearch, is_small
from longgame.fgo.planning.judge import Judge, Verdict
from longgame.fgo.planning.schedules import Schedule, Space

_STARTS = 8
_FIRST_STEPS = 100
_TEMPERATURE = 0.03
# The shortfall under which a search is worth each further attempt.
_WORTH_RETRYING = (0.7, 0.35, 0.25, 0.15)
_TRIMMING_STEPS = 700
_TAP_TEMPERATURE = 0.4
_REALISTIC_STEPS = 400


@dataclass
class _Walker:
    schedule: Schedule
    verdict: Verdict


class Search:
    """`tick` is called often, and may raise to stop it; what was found by then stays."""

    def __init__(self, space: Space, seed: int, tick: Callable[[], None]) -> None:
        self.space = space
        self._rng = random.Random(seed)
        self._tick = tick
        self._editor = Editor(space, self._rng)
        self._lenient = Judge(space, lenient=True)
        self._strict = Judge(space, lenient=False)
        # For each judge, and each way to share out the NPs, the best schedule.
        self._best: dict[bool, dict[object, Verdict]] = {True: {}, False: {}}
        self.eager_ones = [
            self._strict.verdict(eager(space, one)) for one in space.attackers or [0]
        ]
        """Each uses every skill as soon as it can, on another attacker."""
        for verdict in self.eager_ones:
            self._keep(self._strict, verdict)

    @property
    def states(self) -> int:
        return self._lenient.states + self._strict.states

    def sure(self) -> list[Verdict]:
        return [one for one in self._ranked(True, False) if not one.shortfall]

    def near_misses(self, each: int) -> list[Verdict]:
        """The best by each judge."""
        return self._ranked(False)[:each] + self._ranked(True)[:each]

    def with_spare_skills(self, verdict: Verdict) -> Verdict:
        """With every unused skill in the last wave that falls short, to help its face cards."""
        moves = list(verdict.schedule)
        wave = max(verdict.short_waves, default=len(moves) - 1)
        used = {action[:2] for move in moves for action in move.actions}
        attacker = (*moves[wave].nps, *self.space.attackers, 0)[0]
        spare = [one for one in eager(self.space, attacker)[wave].actions if one[:2] not in used]
        moves[wave] = moves[wave].with_actions(*spare)
        return self._lenient.verdict(tuple(moves))

    def _ranked(self, *lenient: bool) -> list[Verdict]:
        found = {one.command: one for kind in lenient for one in self._best[kind].values()}
        return sorted(found.values(), key=lambda verdict: verdict.rank)

    def find_sure(self) -> None:
        if is_small(self.space):
            if best := ExactSearch(self._strict, self._tick).best():
                self._keep(self._strict, best)
            return
        for worth_retrying in (math.inf, *_WORTH_RETRYING):
            nearest = min((one.shortfall for one in self._best[True].values()), default=0)
            if nearest < worth_retrying and not self.sure():
                self._race()
        for verdict in self.sure()[:1]:
            self._trim(verdict)

    def find_near_misses(self) -> None:
        if not self._best[True]:
            self._race()
        for verdict in self.near_misses(2):
            self._anneal(
                self._strict, self._walker(self._strict, verdict.schedule), _REALISTIC_STEPS
            )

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
            walkers, steps = walkers[: len(walkers) // 2], 2 * steps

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
            if verdict and not verdict.shortfall and verdict.schedule != current.schedule:
                verdict = self._without_spare_parts(verdict)
                current = verdict if verdict.taps <= current.taps + allowance else current

    def _without_spare_parts(self, sure: Verdict) -> Verdict:
        parts = [(wave, one) for wave, move in enumerate(sure.schedule) for one in move.actions]
        for wave, action in self._rng.sample(parts, len(parts)):
            moves = list(sure.schedule)
            moves[wave] = moves[wave].without(action)
            lighter = self._judged(self._strict, tuple(moves), worst=0)
            sure = lighter if lighter and not lighter.shortfall else sure
        return sure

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
        best, nps = self._best[judge.lenient], tuple(move.nps for move in verdict.schedule)
        if nps not in best or verdict.rank < best[nps].rank:
            best[nps] = verdict
