"""Plays an FGA command once, turn by turn, or many times for its chance to clear."""

import os
from dataclasses import dataclass
from typing import Any

from longgame.core.errors import LonggameError
from longgame.core.sampling import check_games, check_seed, interval_text, wilson
from longgame.core.terminal import progress_bar
from longgame.fgo.battle.events import Event
from longgame.fgo.battle.luck import HIGHEST_ROLL, LOWEST_ROLL, Dice
from longgame.fgo.battle.replay import Replay, replay_of
from longgame.fgo.battle.state import Matchup
from longgame.fgo.battle.team_files import TeamLike, load_matchup
from longgame.fgo.battle.turns import start
from longgame.fgo.gamedata.catalog import DataLike
from longgame.fgo.gamedata.layout import reading
from longgame.fgo.planning.autoplay import play_config, rehearse
from longgame.fgo.planning.command import parse_command
from longgame.fgo.planning.config import Config, read_config


@dataclass(frozen=True)
class ClearChance:
    """How often a command clears its quest."""

    runs: int
    clear_probability: float
    interval: tuple[float, float]
    """Wilson's 95% interval."""
    turns: int
    """The command's; a clear is one within these."""

    def to_json(self) -> dict[str, Any]:
        return {**vars(self), "interval": list(self.interval)}

    def __str__(self) -> str:
        return (
            f"Clears by turn {self.turns} in {self.clear_probability:.1%} of {self.runs:,} runs "
            f"{interval_text(self.interval)}."
        )


def simulate(
    team: TeamLike,
    quest: str | int,
    command: str | None = None,
    *,
    fga: str | os.PathLike[str] | None = None,
    roll: int | None = None,
    seed: int = 0,
    data: DataLike = None,
) -> Replay:
    """Play one battle as FGA would, for as many turns as the command has.

    Args:
        team: A team file, or a Team.
        quest: "ID[/PHASE]", or the name of the quest or its spot.
        command: An FGA skill command. Face cards then follow FGA's default priority.
        fga: A `.fga` file, in place of `command`.
        roll: Fixes the damage roll, from 900 to 1099.
        data: A folder of game data; by default the set that `update` downloaded.
    """
    config = _config(command, fga)
    matchup = load_matchup(team, quest, data)
    _check(matchup, config, roll, seed)
    events: list[Event] = []
    with reading(matchup.data_folder):
        battle = start(matchup, _dice(seed, 0, roll), events)
        play_config(battle, config)
        return replay_of(battle, events)


def clear_chance(
    team: TeamLike,
    quest: str | int,
    command: str | None = None,
    *,
    fga: str | os.PathLike[str] | None = None,
    runs: int = 1000,
    roll: int | None = None,
    seed: int = 0,
    data: DataLike = None,
) -> ClearChance:
    """Play `runs` battles as `simulate` does, and count those that are cleared."""
    check_games(runs)
    config = _config(command, fga)
    matchup = load_matchup(team, quest, data)
    _check(matchup, config, roll, seed)
    clears = 0
    with reading(matchup.data_folder), progress_bar() as bar:
        for run in bar.track(range(runs), description="Playing"):
            battle = start(matchup, _dice(seed, run, roll))
            play_config(battle, config)
            clears += bool(battle.won)
    return ClearChance(runs, clears / runs, wilson(clears, runs), config.command.turns)


def _dice(seed: int, run: int, roll: int | None) -> Dice:
    return Dice(f"simulate {seed} {run}", roll)


def _config(command: str | None, fga: str | os.PathLike[str] | None) -> Config:
    if command is not None and fga is None:
        return Config(parse_command(command))
    if fga is not None and command is None:
        return read_config(fga)
    raise LonggameError("give either a command (--command) or an FGA file (--fga)")


def _check(matchup: Matchup, config: Config, roll: int | None, seed: int) -> None:
    check_seed(seed)
    if roll is not None and not LOWEST_ROLL <= roll <= HIGHEST_ROLL:
        raise LonggameError(f"there is no roll of {roll}; give {LOWEST_ROLL} to {HIGHEST_ROLL}")
    with reading(matchup.data_folder):
        rehearse(matchup, config.command)
