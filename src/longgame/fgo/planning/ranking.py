"""Ranks and improves scripts by sampled battles."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from longgame.core.errors import LonggameError
from longgame.fgo.planning.autoplay import rehearse
from longgame.fgo.planning.command import Command
from longgame.fgo.planning.schedules import Schedule, Space, by_wave
from longgame.fgo.planning.scripts import Script, write_script
from longgame.fgo.planning.trials import MOST_TURNS, Trial
from longgame.fgo.planning.variations import VARIATIONS, eager_schedules, is_slow

_SURE_RUNS = 100
_SHORTLIST = 3
_FIRST_RUNS = 6
# A challenger goes on from each of these numbers of runs only while it leads.
_DUEL_RUNS = (6, 12, 24)
_HOPELESS_HP_LEFT = 0.3
# Budgets in turns, so that long battles take no more time than short ones.
_IMPROVING_TURNS = 3000
_FINAL_TURNS = 500


class Choice(NamedTuple):
    script: Script
    turns: int
    mean_turns: float


class Ranking:
    """`tick` is called often, and may raise to stop it; what was sampled by then stays."""

    def __init__(self, space: Space, seed: int, tick: Callable[[], None]) -> None:
        self._space = space
        self._series = f"choose {seed}"
        self._tick = tick
        self._trials: dict[Command, Trial] = {}
        self._finalists: list[Trial] = []
        self._turns_played = 0

    def finds_certain(self, sure: Sequence[Script]) -> bool:
        """Try sure scripts in order, until one never fails. Luck can harm, as by an early death."""
        for trial in self._enter(sure[:_SHORTLIST]):
            self._finalists.append(trial)
            self._sample(trial, _SURE_RUNS)
            if trial.rate_by(self._space.waves) == 1:
                self._finalists = [trial]
                return True
        return False

    def rank_near_misses(self, schedules: Iterable[Schedule]) -> None:
        scripts = [self._written(one) for one in (*schedules, *eager_schedules(self._space))]
        trials = self._shortlist([*self._finalists, *self._enter(scripts)])
        self._finalists = [trials[0]]
        if all(ending.hp_left > _HOPELESS_HP_LEFT for ending in trials[0].endings):
            return
        last_turn = self._turns_played + _IMPROVING_TURNS
        for trial in trials:
            self._finalists.append(self._improved(trial, last_turn))
        self._finalists.append(self._quickest(self._trials.values()))
        runs = max(int(_FINAL_TURNS / trials[0].mean_turns()), _DUEL_RUNS[-1])
        for trial in sorted(self._finalists, key=Trial.cost):
            self._sample(trial, runs)

    def settle_for(self, schedules: Iterable[Schedule]) -> None:
        """When time has run out before there was a finalist."""
        self._tick = lambda: None
        if not any(trial.runs >= _FIRST_RUNS for trial in self._finalists):
            scripts = [self._written(one) for one in (*schedules, *eager_schedules(self._space))]
            self._finalists = self._shortlist([*self._finalists, *self._enter(scripts)])[:1]

    def choices(self) -> list[Choice]:
        """The likeliest, with the turns that it needs; then the likeliest at a turn a wave."""
        most_runs = max(trial.runs for trial in self._finalists)
        tested = [trial for trial in self._finalists if 2 * trial.runs > most_runs]
        best = min(tested, key=_rank)
        choices = [Choice(best.script, best.turns_needed(), best.mean_turns())]
        waves, quickest = self._space.waves, self._quickest(tested)
        if best.turns_needed() > waves and quickest.clears_by(waves):
            openings = tuple(moves[0] for moves in by_wave(quickest.script.schedule))
            choices.append(Choice(self._written(openings), waves, waves))
        return choices

    def _shortlist(self, trials: Sequence[Trial]) -> list[Trial]:
        """Each round doubles the runs, and drops the worse half. The best come first."""
        remaining = list(dict.fromkeys(trials))
        for runs in _DUEL_RUNS[:2]:
            for trial in remaining:
                self._sample(trial, runs)
            remaining.sort(key=lambda trial: trial.cost(runs))
            remaining = remaining[: max(len(remaining) // 2, 2)]
        return remaining

    def _improved(self, leader: Trial, last_turn: int) -> Trial:
        """Keep each variation that helps, until none does or the budget is spent."""
        earlier = None
        while leader is not earlier:
            earlier = leader
            for variation in VARIATIONS:
                for wave in reversed(range(self._space.waves)):
                    if self._turns_played < last_turn and is_slow(leader, wave):
                        schedule = variation(self._space, leader, wave)
                        leader = self._winner(leader, schedule)
        return leader

    def _winner(self, leader: Trial, schedule: Schedule) -> Trial:
        if schedule == leader.script.schedule or len(schedule) > MOST_TURNS:
            return leader
        for challenger in self._enter([self._written(schedule)]):
            if all(self._leads(challenger, leader, runs) for runs in _DUEL_RUNS):
                return challenger
        return leader

    def _leads(self, challenger: Trial, leader: Trial, runs: int) -> bool:
        """A tie will do until the last round."""
        self._sample(leader, runs)
        self._sample(challenger, runs)
        lead = leader.cost(runs) - challenger.cost(runs)
        return lead > 0 or (lead == 0 and runs < _DUEL_RUNS[-1])

    def _quickest(self, trials: Iterable[Trial]) -> Trial:
        sampled = sorted((trial for trial in trials if trial.runs), key=Trial.cost)
        # One failure more keeps a lucky short record from winning.
        return max(sampled, key=lambda one: one.clears_by(self._space.waves) / (one.runs + 1))

    def _written(self, schedule: Schedule) -> Script:
        return write_script(self._space, schedule)

    def _enter(self, scripts: Iterable[Script]) -> list[Trial]:
        matchup = self._space.matchup
        entered = []
        for script in scripts:
            try:
                rehearse(matchup, script.command)
            except LonggameError:
                continue  # `simulate` would refuse it
            fresh = Trial(matchup, script, self._series)
            entered.append(self._trials.setdefault(script.command, fresh))
        return entered

    def _sample(self, trial: Trial, runs: int) -> None:
        while trial.runs < runs:
            self._tick()
            self._turns_played += trial.play_once().turns


def _rank(trial: Trial) -> tuple[float, int, float, int]:
    """Lower is better."""
    failing = 1 - trial.rate_by(MOST_TURNS)
    turns = trial.turns_needed() if failing < 1 else 0
    return failing, turns, trial.cost(), trial.script.command.taps
