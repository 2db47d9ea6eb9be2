"""What is usual in each matchup: the spread of key timings and of worker counts in a corpus.

`python -m longgame.sc2.review.norms REPLAYS` replaces the ones that ship.
"""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from longgame.core.files import Format
from longgame.sc2.replay.reader import parse_sources
from longgame.sc2.replay.sources import find_sources
from longgame.sc2.replay.timeline import Timeline
from longgame.sc2.review.macro import key_timings, workers_by_minute

_FORMAT = Format("longgame StarCraft II norms file", 1)
_SHIPPED = Path(__file__).with_name("norms.json")
# A timing or a minute needs this many players, and a timing this share of them, to have a norm.
_FEWEST_PLAYERS, _SMALLEST_SHARE = 30, 0.25


@dataclass(frozen=True)
class Norms:
    """For one race against another. Each spread is the three quartiles."""

    players: int
    timings: dict[str, list[int]]  # in seconds
    workers: list[list[int]]  # at 1:00, 2:00 and so on


def _key(races: Sequence[str], side: int) -> str:
    return f"{races[side]} against {races[1 - side]}"


def _quartiles(values: Sequence[float]) -> list[int]:
    return [round(value) for value in np.percentile(values, [25, 50, 75])]


def measure_norms(timelines: Iterable[Timeline]) -> dict[str, Norms]:
    players: Counter[str] = Counter()
    timings: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    workers: dict[str, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
    for timeline in timelines:
        for side, player in enumerate(timeline.game.players):
            key = _key([player.race for player in timeline.game.players], side)
            players[key] += 1
            for label, seconds in key_timings(player).items():
                timings[key][label].append(seconds)
            for minute, count in enumerate(workers_by_minute(timeline.economy[side])):
                workers[key][minute].append(count)

    norms = {}
    for key, count in sorted(players.items()):
        enough = max(_FEWEST_PLAYERS, _SMALLEST_SHARE * count)
        common = {label: times for label, times in timings[key].items() if len(times) >= enough}
        minutes = [counts for counts in workers[key].values() if len(counts) >= _FEWEST_PLAYERS]
        spreads = {label: _quartiles(times) for label, times in common.items()}
        norms[key] = Norms(count, spreads, list(map(_quartiles, minutes)))
    return norms


def shipped_norms(races: Sequence[str]) -> list[Norms]:
    """For each of a game's two players."""
    stored = _FORMAT.read(_SHIPPED, dict[str, Norms])
    return [stored[_key(races, side)] for side in range(2)]


def _ordinary_games(folder: Path) -> Iterator[Timeline]:
    for result in parse_sources(find_sources(folder)):
        if isinstance(result, Timeline) and not result.game.warnings:
            yield result


if __name__ == "__main__":
    measured = measure_norms(_ordinary_games(Path(sys.argv[1])))
    _FORMAT.write(_SHIPPED, {key: asdict(norms) for key, norms in measured.items()})
