"""One player's macro, second by second, as the replay shows it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from longgame.sc2.coach.attacks import attacked_at_home, real_deaths, supply_losses
from longgame.sc2.coach.norms import Norms, find_norms
from longgame.sc2.coach.series import Flags, Series, count_by, under_way
from longgame.sc2.gamedata.balance import Balance, Recipe, balance
from longgame.sc2.gamedata.catalog import ITEMS, TRAITS, item_number
from longgame.sc2.replay.timeline import LOOPS_PER_SECOND, Action, Economy, Records, Timeline
from longgame.sc2.simulator import replay_facts
from longgame.sc2.simulator.build import Build
from longgame.sc2.simulator.engine.larvae import OWN_LARVAE
from longgame.sc2.simulator.engine.mining import WORKERS_PER_GEYSER
from longgame.sc2.simulator.engine.rules import BASES, GEYSERS, WORKERS
from longgame.sc2.simulator.replay_facts import Started
from longgame.sc2.simulator.replays import check_playable

WORKERS_PER_BASE = 16  # on its minerals
# Players stop at about this many workers, to leave supply for an army.
MOST_WORKERS = 66
# The fighters that are made anew, and not out of other units.
TRAINED_FIGHTERS = frozenset(
    item.name for item in ITEMS if item.role == "army" and "morph" not in item.traits
) - {"Archon"}
REPORT_SECONDS = 7  # from one economy report to the next
_WORKING_MINERALS, _WORKING_SECONDS = 400, 20  # or that many seconds' income, if it is more
# What follows a lapse tells whether it was planned, so this much more of the game is read.
_SECONDS_AHEAD = 150
# A base this near an older one shares its minerals, until it is flown out.
_SAME_SITE_CELLS = 18
# A base that makes one of these can make no worker meanwhile.
_OCCUPY_A_BASE = ("OrbitalCommand", "PlanetaryFortress", "MothershipCore", "Mothership")


@dataclass(frozen=True)
class MacroRecord:
    """Each series has an entry for every second from 0:00 to `until`."""

    race: str
    balance: Balance
    until: int
    economy: Economy
    started: list[Started]  # what was not abandoned, to a while after `until`
    given: Build  # the losses, workers' fights, MULEs, injects and workers on gas
    workers: Series  # with those in production
    bases: Series  # finished
    mining_bases: Series  # of those, the ones with minerals of their own
    bases_coming: Series  # under construction, and meant for mining
    geysers: Series  # finished
    room: Series  # for workers, at the bases and geysers that are finished or under way
    idle_bases: Series  # that could have begun a worker. For Zerg: three, with larvae and money
    larvae: Series  # waiting
    spare_larvae: Series  # of those, as many as the bank could have made into Drones
    attacked: Flags
    attacking: Flags  # goes on to a while after `until`
    supply_losses: NDArray[np.float64]  # the seconds of each
    norms: Norms | None

    @property
    def recipes(self) -> Mapping[str, Recipe]:
        return self.balance.recipes

    @property
    def clock(self) -> Series:
        return np.arange(self.until + 1.0)

    def reported(self, figure: str) -> Series:
        """An economy figure, by the last report before each second."""
        return _reported(self.economy, self.economy[figure], self.clock)

    @property
    def working_bank(self) -> Series:
        """The minerals that even a good player has in the bank at times."""
        income = self.reported("minerals_per_minute") / 60
        return np.maximum(_WORKING_MINERALS, _WORKING_SECONDS * income)

    @property
    def has_room(self) -> Flags:
        """Whether another worker would have had a place to mine."""
        return self.workers < np.minimum(self.room, MOST_WORKERS)

    def starts_of(self, *names: str) -> list[Started]:
        wanted = set(names)
        return [item for item in self.started if item.name in wanted]

    def bought(self, start: float, end: float) -> list[tuple[str, int]]:
        """What was started in that time, with its price in minerals."""
        names = (item.name for item in self.started if start <= item.seconds < end)
        return [(name, self.recipes[name].minerals) for name in names if name in self.recipes]

    def owned(self, *names: str) -> Series:
        """How many of these were finished and not lost."""
        finished = count_by((item.ends_at for item in self.starts_of(*names)), self.clock)
        lost = count_by((time for time, name in self.given.losses if name in names), self.clock)
        at_the_start = BASES[self.race] in names
        return np.maximum(at_the_start + finished - lost, 0)


def _reported(economy: Economy, figures: np.ndarray, clock: Series) -> Series:
    reports = np.searchsorted(economy.loops, clock * LOOPS_PER_SECOND, side="right")
    return np.asarray(figures[np.maximum(reports - 1, 0)], np.float64)


def _opening_of(timeline: Timeline, seconds: float) -> Timeline:
    """The timeline without what shows only later, which makes it quicker to read."""
    events = timeline.unit_events
    first, second = (
        replace(player, build_order=tuple(it for it in player.build_order if it.seconds <= seconds))
        for player in timeline.game.players
    )
    return replace(
        timeline,
        game=replace(timeline.game, players=(first, second)),
        unit_events=events[: np.searchsorted(events["loop"], seconds * LOOPS_PER_SECOND)],
    )


@dataclass
class _Base:
    place: complex
    started: float
    finished: float = np.inf
    mines_from: float = np.inf
    gone: float = np.inf
    is_inside: bool = False  # it was built at another base
    is_flying: bool = False


def _follow_bases(events: Records, race: str, clock: Series) -> tuple[list[_Base], Series]:
    """Every base that was begun, and how many were in the air at each second."""
    bases: list[_Base] = []
    standing: dict[int, _Base] = {}
    flying = np.zeros(len(clock))
    rows = events[TRAITS["base"][events["item"]]][["loop", "action", "index", "x", "y"]]
    for loop, action, index, x, y in rows.tolist():
        time = loop / LOOPS_PER_SECOND
        if action <= Action.STARTED:
            base = _Base(complex(x, y), time)
            others = (abs(other.place - base.place) for other in standing.values())
            base.is_inside = race != "Protoss" and min(others, default=np.inf) < _SAME_SITE_CELLS
            bases.append(standing.setdefault(index, base))
        if index not in standing:
            continue
        base = standing[index]
        if action in (Action.BORN, Action.FINISHED):
            base.finished, base.mines_from = time, np.inf if base.is_inside else time
        elif action == Action.CHANGED and race == "Terran":
            base.is_flying = not base.is_flying
            flying[clock >= time] += 1 if base.is_flying else -1
            if not base.is_flying:
                base.mines_from = min(base.mines_from, time)
        elif action >= Action.KILLED:
            standing.pop(index).gone = time
            flying[clock >= time] -= base.is_flying
    return bases, flying


def _count_spans(spans: Iterable[tuple[float, float]], clock: Series) -> Series:
    return under_way([Started(start, end, "") for start, end in spans if start < end], clock)


def _waiting_larvae(events: Records, clock: Series) -> Series:
    larva = item_number("Larva")
    events = events[np.isin(events["item"], (larva, item_number("Egg")))]
    events = events[np.lexsort((events["recycle"], events["index"]))]
    is_waiting = (events["item"] == larva) & (events["action"] < Action.KILLED)
    was_waiting = np.roll(is_waiting, 1) & (events["action"] != Action.BORN)
    times = events["loop"] / LOOPS_PER_SECOND
    came, went = times[is_waiting & ~was_waiting], times[was_waiting & ~is_waiting]
    return count_by(came.tolist(), clock) - count_by(went.tolist(), clock)


def _workers(economy: Economy, workers: list[Started], clock: Series) -> Series:
    """The last report's workers, with those that were in production then or begun since."""
    reported_at = _reported(economy, economy.loops / LOOPS_PER_SECOND, clock)
    begun = count_by((item.seconds for item in workers), clock)
    finished = count_by((item.ends_at for item in workers), reported_at)
    return _reported(economy, economy["workers"], clock) + begun - finished


def read_record(timeline: Timeline, side: int, until: int) -> MacroRecord:
    """A player's macro up to a second of the game. Refuses what the simulator cannot play."""
    check_playable(timeline, side)
    timeline = _opening_of(timeline, until + _SECONDS_AHEAD)
    race, clock = timeline.game.players[side].race, np.arange(until + 1.0)
    figures, events = balance(timeline.game.balance_patch), timeline.unit_events
    events = events[(events["owner"] == side) & (events["item"] >= 0) & ~events["hallucination"]]
    started = [it for it in replay_facts.started_items(timeline, side) if it.abandoned_at is None]
    given = Build(
        race,
        steps=(),
        losses=tuple(replay_facts.losses(timeline, side)),
        worker_fights=tuple(replay_facts.worker_fights(timeline, side)),
        mules=tuple(replay_facts.mules(timeline, side)) if race == "Terran" else (),
        injects=tuple(replay_facts.injects(timeline, side)) if race == "Zerg" else (),
        gas_workers=tuple(replay_facts.gas_workers(timeline, side)),
    )

    all_bases, flying = _follow_bases(events, race, clock)
    bases = _count_spans(((base.finished, base.gone) for base in all_bases), clock)
    mining = _count_spans(((base.mines_from, base.gone) for base in all_bases), clock)
    # A second Hatchery at one base is for larvae, but a Command Center there will be flown out.
    for_mining = [base for base in all_bases if race == "Terran" or not base.is_inside]
    planned = _count_spans(((base.started, base.gone) for base in for_mining), clock)

    geyser_names = GEYSERS[race], f"{GEYSERS[race]}Rich"
    geysers = [item for item in started if item.name in geyser_names]
    lost_geysers = count_by((time for time, name in given.losses if name in geyser_names), clock)
    geysers_begun = count_by((item.seconds for item in geysers), clock) - lost_geysers

    workers = [item for item in started if item.name == WORKERS[race]]
    larvae = _waiting_larvae(events, clock)
    bank = _reported(timeline.economy[side], timeline.economy[side]["minerals"], clock)
    spare_larvae = np.minimum(larvae, bank // figures.recipes[WORKERS[race]].minerals)
    if race == "Zerg":
        idle = np.minimum(bases, spare_larvae // OWN_LARVAE)
    else:
        others = [item for item in started if item.name in _OCCUPY_A_BASE]
        idle = np.maximum(bases - flying - under_way(workers + others, clock), 0)

    deaths = real_deaths(timeline)
    return MacroRecord(
        race=race,
        balance=figures,
        until=until,
        economy=timeline.economy[side],
        started=started,
        given=given,
        workers=_workers(timeline.economy[side], workers, clock),
        bases=bases,
        mining_bases=mining,
        bases_coming=planned - mining,
        geysers=geysers_begun - under_way(geysers, clock),
        room=WORKERS_PER_BASE * planned + WORKERS_PER_GEYSER * geysers_begun,
        idle_bases=idle,
        larvae=larvae,
        spare_larvae=spare_larvae,
        attacked=attacked_at_home(timeline, deaths, side, until + 1),
        attacking=attacked_at_home(timeline, deaths, 1 - side, until + _SECONDS_AHEAD),
        supply_losses=supply_losses(deaths, side),
        norms=find_norms(timeline, side),
    )
