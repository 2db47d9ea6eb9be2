"""Adds games to a data set. Each is stored once, and a crash loses at most one shard's work."""

import os
from dataclasses import replace
from pathlib import Path

from longgame.core.errors import LonggameError
from longgame.sc2.dataset.features import FEATURE_NAMES
from longgame.sc2.dataset.index import Entry, StoredGame, index_files, read_entries, write_entries
from longgame.sc2.dataset.records import GameInfo, GameRecord
from longgame.sc2.dataset.shards import keep_games, write_shard
from longgame.sc2.dataset.store import DATASET_FORMAT, MANIFEST, SPLITS, by_shard
from longgame.sc2.replay.catalog import ITEM_NAMES
from longgame.sc2.replay.sources import Source

# About 120 games, and 35 MB in memory.
SHARD_ROWS = 16_384
_MOST_PENDING_ENTRIES = 4096


def _file_key(source: Source) -> bytes:
    return os.fsencode(replace(source, path=os.path.realpath(source.path)).name)


def _completeness(info: GameInfo) -> tuple[bool, float]:
    """A crash, or an observer leaving early, gives a recording that is short or has no result."""
    return info.winner is not None, info.seconds


def _split_of(source: Source, info: GameInfo) -> str:
    """The innermost folder named after a split decides; otherwise the game's id does, 7:1:2."""
    named = [folder.lower() for folder in source.folders if folder.lower() in SPLITS]
    if named:
        return named[-1]
    tenth = int(info.game_id, 16) % 10
    return "train" if tenth < 7 else "val" if tenth < 8 else "test"


class DatasetWriter:
    """The caller must hold the folder, and `flush` at the end."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.games: dict[str, StoredGame] = {}
        self._stamps: dict[bytes, str] = {}
        self._pending_entries: list[Entry] = []
        self._pending_records: dict[str, GameRecord] = {}
        self._outdated_shards: set[str] = set()
        self._check_manifest()
        self._number = max((int(path.stem) + 1 for path in index_files(folder)), default=0)
        for entry in read_entries(folder):
            self._remember(entry)
        # A killed run may have left shards that no index file lists.
        for split in SPLITS:
            (folder / split / self._file_name).unlink(missing_ok=True)

    def has_read(self, source: Source) -> bool:
        """Whether this file's game is stored, and the file has not changed since."""
        return self._stamps.get(_file_key(source)) == source.stamp

    def add_game(self, source: Source, record: GameRecord) -> None:
        """Store a game, unless a recording of it that is as complete is already stored."""
        info, game = record.info, None
        earlier = self.games.get(info.game_id)
        if earlier is None or _completeness(info) > _completeness(earlier.info):
            split = earlier.split if earlier else _split_of(source, info)
            game = StoredGame(info, split, f"{split}/{self._file_name}")
            self._pending_records[info.game_id] = record
        self._add(Entry(_file_key(source), source.stamp, game))

    def flush(self) -> None:
        shards = by_shard(self.games[game_id] for game_id in self._pending_records)
        for shard, games in shards.items():
            records = [self._pending_records[game.info.game_id] for game in games]
            write_shard(self.folder / shard, records)
        if self._pending_entries:
            write_entries(self.folder, self._file_name, self._pending_entries)
            self._number += 1
        self._pending_entries, self._pending_records = [], {}

        for shard in self._outdated_shards:
            current = {game_id for game_id, game in self.games.items() if game.shard == shard}
            keep_games(self.folder / shard, current)
        self._outdated_shards.clear()

    @property
    def _file_name(self) -> str:
        return f"{self._number:06d}.parquet"

    def _check_manifest(self) -> None:
        content = {"features": list(FEATURE_NAMES), "items": list(ITEM_NAMES)}
        path = self.folder / MANIFEST
        if not path.exists():
            DATASET_FORMAT.write(path, content)
        elif DATASET_FORMAT.read(path) != content:
            raise LonggameError(
                f"{self.folder}: holds another release's features. It can still be read, "
                "but not added to; ingest into a new folder"
            )

    def _remember(self, entry: Entry) -> None:
        self._stamps[entry.file] = entry.stamp
        if entry.game:
            earlier = self.games.get(entry.game.info.game_id)
            if earlier and earlier.shard != entry.game.shard:
                self._outdated_shards.add(earlier.shard)
            self.games[entry.game.info.game_id] = entry.game

    def _add(self, entry: Entry) -> None:
        self._remember(entry)
        self._pending_entries.append(entry)
        rows = sum(2 * record.info.steps for record in self._pending_records.values())
        if rows >= SHARD_ROWS or len(self._pending_entries) >= _MOST_PENDING_ENTRIES:
            self.flush()
