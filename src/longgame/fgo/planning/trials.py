"""A script's record in sampled battles, played as FGA would play them."""

from dataclasses import dataclass, field
from statistics import fmean
from typing import NamedTuple

from longgame.fgo.battle.luck import Dice
from longgame.fgo.battle.state import Matchup
from longgame.fgo.battle.turns import start
from longgame.fgo.planning.autoplay import play_config
from longgame.fgo.planning.config import Config
from longgame.fgo.planning.scripts import Script

MOST_TURNS = 30


class Ending(NamedTuple):
    cleared: bool
    wave_turns: tuple[int, ...]
    """For each wave that was reached."""
    hp_left: float
    """As a share of the quest's."""

    @property
    def turns(self) -> int:
        return sum(self.wave_turns)

    @property
    def cost(self) -> float:
        """Any clear beats any failure, a quick one a slow one, and a near miss a rout."""
        return self.turns if self.cleared else MOST_TURNS * (1.5 + self.hp_left)


@dataclass(eq=False)
class Trial:
    """Trials of the same `series` meet the same luck."""

    matchup: Matchup
    script: Script
    series: str
    most_turns: int = MOST_TURNS
    endings: list[Ending] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._config = Config(self.script.lengthened(self.most_turns).command)

    @property
    def runs(self) -> int:
        return len(self.endings)

    def play_once(self) -> Ending:
        battle = start(self.matchup, Dice(f"{self.series} {self.runs}"))
        wave_turns = play_config(battle, self._config)
        ending = Ending(bool(battle.won), tuple(wave_turns.values()), battle.quest_hp_left())
        self.endings.append(ending)
        return ending

    def clears_by(self, turn: int) -> int:
        return sum(ending.cleared and ending.turns <= turn for ending in self.endings)

    def rate_by(self, turn: int) -> float:
        return self.clears_by(turn) / self.runs

    def cost(self, runs: int | None = None) -> float:
        """The mean over its first `runs`."""
        return fmean(ending.cost for ending in self.endings[:runs])

    def mean_turns(self) -> float:
        return fmean(ending.turns for ending in self.endings)

    def turns_needed(self) -> int:
        """For its highest chance.

        A fresh battle may outlast all of these, the more so if their lengths vary or few cleared.
        """
        lengths = [ending.turns for ending in self.endings if ending.cleared]
        if not lengths:
            return len(self.script.schedule)
        longest = max(lengths)
        margin = (longest - min(lengths)) // 3 + longest // len(lengths)
        return max(len(self.script.schedule), min(longest + margin, MOST_TURNS))
