"""Ranks commands by sampled battles, played as FGA would play them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace

from longgame.core.errors import LonggameError
from longgame.fgo.battle.luck import Dice
from longgame.fgo.battle.state import SLOTS, Matchup
from longgame.fgo.battle.turns import start
from longgame.fgo.planning.autoplay import play_config, rehearse
from longgame.fgo.planning.command import Command, Turn
from longgame.fgo.planning.config import Config
from longgame.fgo.planning.judge import Verdict

MOST_EXTRA_TURNS = 12
_FIRST_RUNS = 20
_FULL_RUNS = 120
_SHORTLIST = 3
_ANY_READY_NP = Turn(nps=tuple(range(SLOTS)))


def lengthened(command: Command, turns: int) -> Command:
    """With turns of ready NPs and face cards at its end. An earlier wave may use them up."""
    *earlier, last = command.waves
    return Command((*earlier, last + (_ANY_READY_NP,) * (turns - command.turns)))


@dataclass(eq=False)
class Trial:
    """A command of one turn a wave, and how sampled battles ended when it had more."""

    verdict: Verdict
    command: Command
    runs: int = 0
    clear_turns: list[int] = field(default_factory=list)

    def play_once(self, matchup: Matchup, series: str, most_turns: int) -> None:
        """Trials meet the same luck in the same `series`."""
        battle = start(matchup, Dice(f"{series} {self.runs}"))
        play_config(battle, Config(lengthened(self.command, most_turns)))
        if battle.won:
            self.clear_turns.append(battle.turn)
        self.runs += 1

    def clears_by(self, turn: int) -> int:
        return sum(cleared <= turn for cleared in self.clear_turns)

    def rate_by(self, turn: int) -> float:
        return self.clears_by(turn) / max(self.runs, 1)

    @property
    def turns_needed(self) -> int:
        """For its highest chance."""
        return max([self.command.turns, *self.clear_turns])

    def promise(self) -> tuple[float, float]:
        """Lower is better. On few runs, the mean turn is steadier than the last."""
        cleared = len(self.clear_turns)
        return -cleared / max(self.runs, 1), sum(self.clear_turns) / max(cleared, 1)

    def rank(self) -> tuple[float, int, float, int]:
        failing, mean_turn = self.promise()
        return failing, self.turns_needed, mean_turn, self.command.taps


class Ranking:
    """`tick` is called often, and may raise to stop it; what was sampled by then stays."""

    def __init__(self, matchup: Matchup, seed: int, tick: Callable[[], None]) -> None:
        self._matchup = matchup
        self._series = f"choose {seed}"
        self._tick = tick
        self._waves = len(matchup.quest.waves)
        self._trials: dict[Command, Trial] = {}

    def finds_certain(self, sure: Sequence[Verdict]) -> bool:
        """Try the sure schedules in order, until one never fails."""
        for trial in self.enter(sure[:_SHORTLIST]):
            self._sample([trial], _FULL_RUNS)
            if trial.rate_by(self._waves) == 1:
                return True
        return False

    def rank_near_misses(self, verdicts: Iterable[Verdict]) -> None:
        self._sample(self.enter(verdicts), _FIRST_RUNS)
        leader = min(self._trials.values(), key=Trial.promise)
        self._sample(self._enter_all(_variations(leader)), _FIRST_RUNS)
        trials = sorted(self._trials.values(), key=Trial.promise)
        quickest = max(trials, key=lambda trial: trial.rate_by(self._waves))
        if trials[0].clear_turns:
            self._sample([*trials[:_SHORTLIST], quickest], _FULL_RUNS)

    def choices(self) -> list[tuple[Trial, int]]:
        """The likeliest trial with the turns that it needs, then the likeliest at a turn a wave."""
        most_runs = max(trial.runs for trial in self._trials.values())
        trials = [trial for trial in self._trials.values() if trial.runs == most_runs]
        best = min(trials, key=Trial.rank) if any(one.clear_turns for one in trials) else trials[0]
        quickest = max(trials, key=lambda trial: trial.rate_by(self._waves))
        if best.turns_needed > self._waves and quickest.rate_by(self._waves):
            return [(best, best.turns_needed), (quickest, self._waves)]
        return [(best, best.turns_needed)]

    def enter(self, verdicts: Iterable[Verdict]) -> list[Trial]:
        return self._enter_all(Trial(verdict, verdict.command) for verdict in verdicts)

    def _enter_all(self, trials: Iterable[Trial]) -> list[Trial]:
        playable = [trial for trial in trials if self._passes_rehearsal(trial.command)]
        return [self._trials.setdefault(trial.command, trial) for trial in playable]

    def _passes_rehearsal(self, command: Command) -> bool:
        """An added NP can kill its user, and so move the servants that later skills belong to."""
        try:
            rehearse(self._matchup, command)
        except LonggameError:
            return False
        return True

    def _sample(self, trials: Sequence[Trial], runs: int) -> None:
        for trial in trials:
            while trial.runs < runs:
                self._tick()
                trial.play_once(self._matchup, self._series, self._waves + MOST_EXTRA_TURNS)


def _variations(trial: Trial) -> list[Trial]:
    """In the waves that fall short: face cards before the NPs, or every NP that is ready."""

    def changed(change: Callable[[Turn], Turn]) -> Trial:
        waves = tuple(
            (change(turn),) if wave in trial.verdict.short_waves else (turn,)
            for wave, (turn,) in enumerate(trial.command.waves)
        )
        return Trial(trial.verdict, Command(waves))

    def cards_first(turn: Turn) -> Turn:
        return replace(turn, cards_before=SLOTS - len(turn.nps)) if turn.nps else turn

    def every_np(turn: Turn) -> Turn:
        return replace(turn, nps=tuple(dict.fromkeys(turn.nps + _ANY_READY_NP.nps)))

    return [changed(cards_first), changed(every_np)]
