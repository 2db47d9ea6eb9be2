"""What a replay says about one 1v1 game, up to the moment when the first player left."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from enum import IntEnum
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from longgame.sc2.gamedata.balance import LOOPS_PER_SECOND as LOOPS_PER_SECOND

# The game writes every player's economy figures this often.
STATS_LOOPS = 160
NOBODY = -1
# In `UNIT_EVENT["item"]`, beside the catalog's numbers and its UNKNOWN.
MINERAL_FIELD = -2

NO_WINNER_WARNING = "The replay does not name one winner."

Records = NDArray[np.void]
Result = Literal["win", "loss", "unknown"]

RESOURCES = ("minerals", "gas")
SPENDING_CATEGORIES = ("army", "economy", "technology")
_SPENDING = [
    f"{resource}_{state}_{category}"
    for state in ("in_progress", "current", "lost", "killed")
    for resource in RESOURCES
    for category in SPENDING_CATEGORIES
]
ECONOMY_FIGURES = (
    "minerals",
    "gas",
    "minerals_per_minute",
    "gas_per_minute",
    "workers",
    *_SPENDING,
    "supply_used",
    "supply_made",
    "minerals_active_forces",
    "gas_active_forces",
    *(
        f"{resource}_friendly_fire_{category}"
        for resource in RESOURCES
        for category in SPENDING_CATEGORIES
    ),
)


def matchup_of(races: Iterable[str]) -> str:
    """Such as "PvT", with the races in alphabetical order."""
    return "v".join(sorted(race[0] for race in races))


def player_identity(account: str, name: str) -> str:
    """What tells one player from another: the account, or the name if there is no account."""
    return account or name


class Action(IntEnum):
    """What happened to a unit. From KILLED on, the unit is gone."""

    BORN = 0  # appeared complete
    STARTED = 1  # construction, a warp-in or an Archon merge began
    FINISHED = 2
    MORPHED = 3  # became something newly built, such as a Lair or a Ravager
    CHANGED = 4  # took another form or owner: sieged, burrowed, lifted off, mind-controlled
    FOUGHT = 5  # dealt or took damage lately, which is when the game reports positions
    KILLED = 6  # by the opponent
    LOST = 7  # otherwise destroyed: friendly fire, a Baneling's own blast, burning down
    CANCELLED = 8
    CONSUMED = 9  # a Larva that hatched, a Drone that became a building, a merged Templar
    EXPIRED = 10  # a summon or a hallucination ran out
    SALVAGED = 11  # a Bunker or a Sensor Tower was taken down for a refund


# An event holds the unit's whole state just after it.
UNIT_EVENT = np.dtype(
    [
        ("loop", np.int64),
        ("action", np.int32),
        ("index", np.int32),  # the game reuses an index once its unit is gone,
        ("recycle", np.int32),  # and then counts up here: the two together name a unit
        ("name", np.int32),  # into Timeline.type_names
        ("item", np.int32),  # into the catalog
        ("owner", np.int32),  # 0, 1 or NOBODY
        ("x", np.int32),  # map cells; the last place known
        ("y", np.int32),
        ("killer_index", np.int32),  # NOBODY where the replay does not say
        ("finished", np.bool_),
        ("hallucination", np.bool_),
        ("trained", np.bool_),  # came from a production queue, where the replay says so
        ("unmasked", np.bool_),  # a hallucination that the replay passes off as a real unit
    ],
    align=True,
)


# Not frozen: a game has hundreds of these, and frozen ones take three times as long to make.
@dataclass(slots=True)
class Build:
    """One entry of a build order."""

    name: str
    seconds: float  # when it first shows in the replay
    started_seconds: float  # exact unless Chrono Boost may have shortened it
    supply: int  # at the last economy report before it started


@dataclass(frozen=True)
class Player:
    name: str
    race: str
    result: Result
    account: str  # empty for a computer, a bot or an offline game
    build_order: tuple[Build, ...]
    is_computer: bool = False  # the game's own A.I.; a bot plays in a person's seat
    # These three are only for people to read: the reader for data sets leaves them out.
    rating: int | None = None  # the ladder's MMR, where the replay has it
    apm: int | None = None  # actions a minute, over the whole game
    chose_random: bool = False  # the ladder rates Random apart from each race


@dataclass(frozen=True)
class Game:
    """A game's patch, map, date and players."""

    patch: str
    map: str
    # Of one published version of the map, in every language and region. Empty for a local map.
    map_id: str
    played_at: datetime | None
    duration_seconds: float  # of the recording, which may run on after a player has left
    players: tuple[Player, Player]
    warnings: tuple[str, ...]
    previewed_patch: str = ""  # the coming patch whose balance a mod applied, if any

    @property
    def balance_patch(self) -> str:
        """The patch whose costs and times the game was played with."""
        return self.previewed_patch or self.patch

    @property
    def winner(self) -> int | None:
        """0 or 1, or None unless exactly one player won."""
        winners = [side for side, player in enumerate(self.players) if player.result == "win"]
        return winners[0] if len(winners) == 1 else None


@dataclass(frozen=True)
class Economy:
    """One player's regular economy reports. Rates are by the minute of the players' clock."""

    loops: NDArray[np.int64]  # (reports,)
    figures: NDArray[np.float32]  # (reports, 39), named by ECONOMY_FIGURES

    def __getitem__(self, figure: str) -> NDArray[np.float32]:
        return self.figures[:, ECONOMY_FIGURES.index(figure)]


@dataclass(frozen=True)
class Production:
    """One player's build order as arrays, for models. Unmasked hallucinations stay in it."""

    loops: NDArray[np.int64]
    items: NDArray[np.int64]  # catalog numbers
    started_loops: NDArray[np.int64]  # dated back, so for labels only


@dataclass(frozen=True)
class Upgrade:
    loop: int
    owner: int
    name: str


@dataclass(frozen=True)
class Timeline:
    """Everything that was read from a replay. Pairs follow the order of `game.players`.

    Every event is earlier than `end_loop`, and events are in order of time.
    """

    game: Game
    game_id: str  # the same in every recording of the game
    has_start: bool  # false for a resumed game whose first events are missing
    end_loop: int
    economy: tuple[Economy, Economy]
    production: tuple[Production, Production]
    upgrades: tuple[Upgrade, ...]
    unit_events: Records  # of UNIT_EVENT
    type_names: tuple[str, ...]

    @property
    def births(self) -> Records:
        """Every unit's and building's first appearance, the map's own included."""
        return self._events(Action.BORN, Action.STARTED)

    @property
    def deaths(self) -> Records:
        """What was destroyed, as opposed to consumed, cancelled, expired or salvaged."""
        deaths = self._events(Action.KILLED, Action.LOST)
        ran_out = deaths["unmasked"] & (deaths["action"] == Action.LOST)
        return deaths.compress(~ran_out)

    @property
    def positions(self) -> Records:
        """Where units were when they fought."""
        return self._events(Action.FOUGHT)

    def _events(self, *actions: Action) -> Records:
        return self.unit_events[np.isin(self.unit_events["action"], actions)]
