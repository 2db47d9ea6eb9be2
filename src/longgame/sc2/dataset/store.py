"""Opens a data set for reading."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from os import PathLike
from pathlib import Path

from longgame.core.files import Format
from longgame.sc2.dataset.index import StoredGame, read_entries
from longgame.sc2.dataset.records import GameRecord
from longgame.sc2.dataset.shards import read_shard

DATASET_FORMAT = Format("longgame StarCraft II data set", 1)
MANIFEST = "dataset.json"
SPLITS = ("train", "val", "test")


def by_shard(games: Iterable[StoredGame]) -> dict[str, list[StoredGame]]:
    shards = defaultdict(list)
    for game in games:
        shards[game.shard].append(game)
    return dict(shards)


class Dataset:
    """A folder made by `ingest`. Only its index is held in memory."""

    def __init__(self, folder: str | PathLike[str]) -> None:
        self.folder = Path(folder)
        manifest = DATASET_FORMAT.read(self.folder / MANIFEST)
        self.feature_names: tuple[str, ...] = tuple(manifest["features"])
        self.item_names: tuple[str, ...] = tuple(manifest["items"])
        stored = (entry.game for entry in read_entries(self.folder) if entry.game)
        self._games = {game.info.game_id: game for game in stored}

    def games(self, split: str | None = None) -> list[StoredGame]:
        """The games of one split, or of all."""
        return [game for game in self._games.values() if split in (None, game.split)]

    def read(
        self, games: Iterable[StoredGame], feature_names: Sequence[str] | None = None
    ) -> Iterator[GameRecord]:
        """The records of `games`, shard by shard. A game that ended before 0:10 has none."""
        for shard, stored in by_shard(games).items():
            wanted = {game.info.game_id: game.info for game in stored}
            yield from read_shard(self.folder / shard, wanted, feature_names or self.feature_names)
