"""Replays to a data set."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Any

from longgame.core.compiling import announce_compiling
from longgame.core.errors import LonggameError
from longgame.core.folders import claim_folder
from longgame.core.parallel import map_in_order, process_pool
from longgame.core.terminal import progress_bar
from longgame.sc2.dataset.records import GameRecord, read_records
from longgame.sc2.dataset.writer import DatasetWriter
from longgame.sc2.replay.errors import ReplayError
from longgame.sc2.replay.sources import Source, find_sources, read_sources

_FILES_PER_TASK = 8
# Enough tasks in hand that no worker waits while a shard is being written.
_TASKS_PER_WORKER = 4
# Below this, starting the workers takes longer than the work.
_FEWEST_FILES_FOR_A_POOL = 64


@dataclass(frozen=True)
class IngestReport:
    games: int  # in the data set, from this run and earlier ones
    rows: int  # likewise: one for each game, player and step
    added: int  # games that are new in this run
    duplicates: int  # files read in this run that repeat a stored game
    unchanged: int  # replays that an earlier run had read
    errors: tuple[ReplayError, ...]  # one for each skipped file

    @property
    def skipped(self) -> int:
        return len(self.errors)

    def to_json(self) -> dict[str, Any]:
        counts = ("games", "skipped", "rows", "added", "duplicates", "unchanged")
        return {name: getattr(self, name) for name in counts}


def _read_games(sources: Sequence[Source], workers: int) -> Iterator[GameRecord | ReplayError]:
    contents = read_sources(sources)
    tasks = iter(lambda: list(islice(contents, _FILES_PER_TASK)), [])
    # The first task runs here, so that the kernels compile once and the workers find them cached.
    with announce_compiling("the replay reader"):
        first = read_records(next(tasks, []))
    yield from first
    if workers == 1 or len(sources) < _FEWEST_FILES_FOR_A_POOL:
        for task in tasks:
            yield from read_records(task)
        return
    with process_pool(workers) as pool:
        for records in map_in_order(pool, read_records, tasks, workers * _TASKS_PER_WORKER):
            yield from records


def ingest(
    sources: str | PathLike[str] | Iterable[str | PathLike[str]],
    out: str | PathLike[str],
    *,
    workers: int = 1,
    progress: bool = False,
) -> IngestReport:
    """Add the replays in files, folders and zipped packs to the data set at `out`.

    Only files that are new or changed are read. A file that cannot be read is skipped, listed
    in the report, and tried again next time. With several `workers`, call
    this under `if __name__ == "__main__":`.
    """
    if workers < 1:
        raise LonggameError(f"{workers} workers cannot ingest anything; ask for 1 or more")
    paths = [sources] if isinstance(sources, str | PathLike) else sources
    found = [source for path in paths for source in find_sources(Path(path))]

    with claim_folder(Path(out), "sc2-dataset"), progress_bar(enabled=progress) as bar:
        writer = DatasetWriter(Path(out))
        games_before = len(writer.games)
        new = [source for source in found if not writer.has_read(source)]
        errors = []
        task = bar.add_task("Reading replays", total=len(new))
        for source, record in zip(new, _read_games(new, workers), strict=True):
            if isinstance(record, ReplayError):
                errors.append(ReplayError(record.reason, source.name))
            else:
                writer.add_game(source, record)
            bar.advance(task)
        writer.flush()

    added = len(writer.games) - games_before
    return IngestReport(
        games=len(writer.games),
        rows=sum(2 * game.info.steps for game in writer.games.values()),
        added=added,
        duplicates=len(new) - len(errors) - added,
        unchanged=len(found) - len(new),
        errors=tuple(errors),
    )
