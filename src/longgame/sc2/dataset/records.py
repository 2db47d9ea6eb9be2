"""One game as the data set holds it."""

from dataclasses import dataclass
from datetime import datetime

from longgame.sc2.dataset.features import Figures, compute_figures, next_builds
from longgame.sc2.dataset.steps import Ints
from longgame.sc2.replay.errors import ReplayError
from longgame.sc2.replay.reader import parse_replay
from longgame.sc2.replay.timeline import LOOPS_PER_SECOND, Timeline

# Shorter games say little about who plays better, and are left out of win labels and scores.
SHORTEST_RATED_SECONDS = 120


@dataclass(frozen=True, slots=True)
class GameInfo:
    """What is known of a game as a whole. None of it is a model's input."""

    game_id: str
    patch: str
    map: str
    map_id: str
    played_at: datetime | None
    seconds: float  # until the first player left
    steps: int
    winner: int | None
    races: tuple[str, str]
    names: tuple[str, str]
    accounts: tuple[str, str]

    @property
    def is_rated(self) -> bool:
        return self.winner is not None and self.seconds >= SHORTEST_RATED_SECONDS

    @property
    def matchup(self) -> str:
        """Such as "PvT", with the races in alphabetical order."""
        return "v".join(sorted(race[0] for race in self.races))


@dataclass(frozen=True)
class GameRecord:
    info: GameInfo
    figures: Figures
    next_builds: Ints  # (players, steps)


def record_of(timeline: Timeline) -> GameRecord:
    game, figures = timeline.game, compute_figures(timeline)
    first, second = game.players
    info = GameInfo(
        game_id=timeline.game_id,
        patch=game.patch,
        map=game.map,
        map_id=game.map_id,
        played_at=game.played_at,
        seconds=timeline.end_loop / LOOPS_PER_SECOND,
        steps=figures.steps,
        winner=game.winner,
        races=(first.race, second.race),
        names=(first.name, second.name),
        accounts=(first.account, second.account),
    )
    return GameRecord(info, figures, next_builds(timeline))


def _read_record(content: bytes | ReplayError) -> GameRecord | ReplayError:
    if isinstance(content, ReplayError):
        return content
    try:
        return record_of(parse_replay(content))
    except ReplayError as error:
        # A fresh error holds no traceback, and so none of the replay's arrays.
        return ReplayError(error.reason)


def read_records(contents: list[bytes | ReplayError]) -> list[GameRecord | ReplayError]:
    """A worker's task: each replay's record, or why it has none."""
    return [_read_record(content) for content in contents]
