"""From a team and a quest to a tested plan that FGA can play."""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from longgame.core.errors import LonggameError
from longgame.core.page import check_page_path, write_page
from longgame.core.sampling import check_seed, wilson
from longgame.core.terminal import note, progress_bar, warn
from longgame.fgo.battle.state import Matchup
from longgame.fgo.battle.team_files import TeamLike, load_matchup
from longgame.fgo.gamedata.catalog import DataLike
from longgame.fgo.planning.config import check_config_path, write_config
from longgame.fgo.planning.outline import WaveOutline, outline
from longgame.fgo.planning.ranking import Ranking, Trial, lengthened
from longgame.fgo.planning.schedules import Space
from longgame.fgo.planning.search import Search

_QUOTE_RUNS = 500
_HURRIED_QUOTE_RUNS = 100
_NEAR_MISSES_OF_EACH_JUDGE = 3


@dataclass(frozen=True)
class Plan:
    command: str
    turns: int
    clear_probability: float
    """Within `turns`, over `runs` battles that took no part in choosing the plan."""
    interval: tuple[float, float]
    runs: int
    taps: int
    waves: tuple[WaveOutline, ...]

    @property
    def shortfalls(self) -> list[str]:
        return [shortfall for wave in self.waves for shortfall in wave.shortfalls]

    @property
    def chance(self) -> str:
        low, high = self.interval
        return (
            f"clears by turn {self.turns} in {self.clear_probability:.1%} of {self.runs:,} battles "
            f"(95% interval {low:.1%} to {high:.1%})"
        )

    def to_json(self) -> dict[str, Any]:
        steps = [list(wave.steps) for wave in self.waves]
        figures = {key: value for key, value in asdict(self).items() if key != "waves"}
        return {**figures, "shortfalls": self.shortfalls, "steps": steps}

    def __str__(self) -> str:
        lines = []
        for number, wave in enumerate(self.waves, start=1):
            lines += [f"Wave {number}", *(f"  {step}" for step in wave.steps)]
        if self.turns > len(self.waves):
            lines += ["While a wave lasts, attack with face cards; in the last, fire any ready NP."]
        if self.shortfalls:
            lines += ["", "At the worst roll and without face cards, this falls short:"]
            lines += [f"  {shortfall}" for shortfall in self.shortfalls]
        return "\n".join([*lines, "", f"FGA command: {self.command}", f"It {self.chance}."])


@dataclass(frozen=True)
class Plans:
    quest: str
    plans: tuple[Plan, ...]
    """Best first: the likeliest, and then one with fewer turns if there is one."""
    finished: bool
    """False if the time limit or Ctrl-C cut the search short."""
    states: int
    """How many the search made."""

    def to_json(self) -> dict[str, Any]:
        plans = [plan.to_json() for plan in self.plans]
        return {"quest": self.quest, "finished": self.finished, "plans": plans}

    def __str__(self) -> str:
        best, *others = self.plans
        lines = [self.quest, "", str(best)]
        if not best.clear_probability:
            lines.append("No plan that clears was found; this is the nearest.")
        for other in others:
            lines += ["", f"In fewer turns: {other.command}", f"It {other.chance}."]
        return "\n".join(lines)


class _OutOfTimeError(Exception):
    pass


def plan(
    team: TeamLike,
    quest: str | int,
    *,
    seconds: float = 60,
    seed: int = 0,
    data: DataLike = None,
    fga: str | os.PathLike[str] | None = None,
    html: str | os.PathLike[str] | None = None,
) -> Plans:
    """Search for the plan that is likeliest to clear, then quickest, then takes the fewest taps.

    At the time limit, or on Ctrl-C, the best plan so far is tested and returned.

    Args:
        team: A team file, or a Team.
        quest: "ID[/PHASE]", or the name of the quest or its spot.
        seconds: The time limit.
        data: A folder of game data; by default the set that `update` downloaded.
        fga: Also write the best plan there, as a file that FGA imports.
        html: Also write it there as a page.
    """
    check_seed(seed)
    if not seconds > 0:
        raise LonggameError(f"cannot search for {seconds} seconds; give a number above 0")
    if fga is not None:
        check_config_path(Path(fga))
    if html is not None:
        check_page_path(Path(html))
    matchup = load_matchup(team, quest, data)
    result = plan_matchup(matchup, seconds, seed)
    best, names = result.plans[0], ", ".join(servant.name for servant in matchup.team)
    if fga is not None:
        write_config(Path(fga), best.command, matchup.quest.name, f"{names}. It {best.chance}.")
    if html is not None:
        context = {"result": result, "team": names}
        write_page(Path(html), "longgame.fgo", "plan.html", title=result.quest, **context)
    return result


def plan_matchup(matchup: Matchup, seconds: float, seed: int) -> Plans:
    space = Space(matchup)
    deadline = time.monotonic() + seconds
    with progress_bar() as bar:
        task = bar.add_task("", total=None)

        def tick() -> None:
            bar.advance(task)
            if time.monotonic() > deadline:
                raise _OutOfTimeError

        def announce(stage: str) -> None:
            bar.reset(task, description=stage)
            if bar.disable:
                note(f"{stage}.")

        search, ranking = Search(space, seed, tick), Ranking(matchup, seed, tick)
        finished = False
        with suppress(_OutOfTimeError, KeyboardInterrupt):
            _search_and_rank(search, ranking, announce)
            finished = True
        ranking.enter(search.sure()[:1] or search.near_misses(_NEAR_MISSES_OF_EACH_JUDGE))
        announce("Testing the plan on fresh battles")
        plans = [_quoted(matchup, *choice, seed, finished) for choice in ranking.choices()]
    if not finished:
        warn("the search was cut short; this is the best plan so far")
    plans.sort(key=lambda one: (-one.clear_probability, one.turns, one.taps))
    return Plans(str(matchup.quest), tuple(plans), finished, search.states)


def _search_and_rank(search: Search, ranking: Ranking, announce: Callable[[str], None]) -> None:
    announce("Searching for a sure plan")
    search.find_sure()
    if ranking.finds_certain(search.sure()):
        return
    announce("Searching for a plan with face cards")
    search.find_near_misses()
    misses = search.near_misses(_NEAR_MISSES_OF_EACH_JUDGE)
    ranking.rank_near_misses([*misses, *map(search.with_spare_skills, misses), *search.eager_ones])


def _quoted(matchup: Matchup, chosen: Trial, turns: int, seed: int, unhurried: bool) -> Plan:
    fresh = Trial(chosen.verdict, chosen.command)

    def play_until(runs: int) -> None:
        while fresh.runs < runs:
            fresh.play_once(matchup, f"quote {seed}", turns)

    with suppress(KeyboardInterrupt):
        play_until(_QUOTE_RUNS if unhurried else 0)
    play_until(_HURRIED_QUOTE_RUNS)
    return Plan(
        command=str(lengthened(chosen.command, turns)),
        turns=turns,
        clear_probability=fresh.rate_by(turns),
        interval=wilson(fresh.clears_by(turns), fresh.runs),
        runs=fresh.runs,
        taps=chosen.command.taps,
        waves=outline(matchup, chosen.verdict.command, chosen.command),
    )
