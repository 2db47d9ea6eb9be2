"""A shard: one Parquet file with a row for each game, player and step."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from longgame.core.errors import LonggameError
from longgame.core.files import atomic_path
from longgame.sc2.dataset.features import FEATURE_NAMES, RECENT_BUILDS, Figures
from longgame.sc2.dataset.records import GameInfo, GameRecord

_RECENT_COLUMNS = [f"recent_build_{place}" for place in range(RECENT_BUILDS)]


def write_table(path: Path, table: pa.Table) -> None:
    with atomic_path(path) as temporary, temporary.open("wb") as file:
        pq.write_table(
            table,
            file,
            # Twice the size of Zstandard with dictionaries, but under half the time either way.
            compression="lz4",
            use_dictionary=False,
            write_statistics=False,
            write_page_checksum=True,
        )


def read_table(path: Path, columns: Sequence[str] | None = None) -> pa.Table:
    try:
        with path.open("rb") as file:
            parquet = pq.ParquetFile(file, page_checksum_verification=True)
            return parquet.read(columns, use_threads=False)
    except (OSError, pa.ArrowException) as error:
        cause = str(error).splitlines()[0]
        raise LonggameError(
            f"{path}: missing or damaged ({cause}); restore it, or ingest into a new folder"
        ) from None


def write_shard(path: Path, records: Sequence[GameRecord]) -> None:
    """Write each game's rows together: all of the first player's steps, then the second's."""
    infos = [record.info for record in records]
    rows = np.array([2 * info.steps for info in infos])
    players = np.concatenate([np.repeat([0, 1], info.steps) for info in infos])
    winners = np.repeat([-1 if info.winner is None else info.winner for info in infos], rows)
    labels = np.concatenate([record.next_builds.ravel() for record in records])
    recent = np.concatenate(
        [record.figures.recent_builds.reshape(-1, RECENT_BUILDS) for record in records]
    )
    # Turning one game at a time into columns keeps the copying within the processor's cache.
    features = np.empty((len(FEATURE_NAMES), rows.sum()), np.float32)
    for record, end, count in zip(records, rows.cumsum(), rows, strict=True):
        features[:, end - count : end] = record.figures.features.reshape(count, len(features)).T

    columns = {
        "game_id": pa.array([info.game_id for info in infos]).take(
            np.repeat(np.arange(len(infos)), rows)
        ),
        "player": players.astype(np.int8),
        "win": pa.array(players == winners, mask=winners < 0),
        "next_build": labels.astype(np.int16),
        **dict(zip(_RECENT_COLUMNS, recent.T.astype(np.int16, order="C"), strict=True)),
        **dict(zip(FEATURE_NAMES, features, strict=True)),
    }
    write_table(path, pa.table(columns))


def read_shard(
    path: Path, wanted: Mapping[str, GameInfo], feature_names: Sequence[str]
) -> Iterator[GameRecord]:
    """The records of the `wanted` games, by id, with the named features."""
    table = read_table(path, ["game_id", "next_build", *_RECENT_COLUMNS, *feature_names])
    game_ids = table["game_id"].combine_chunks().dictionary_encode()
    _, starts = np.unique(game_ids.indices.to_numpy(), return_index=True)
    labels = table["next_build"].to_numpy().astype(np.int64)
    recent = np.stack([table[name].to_numpy() for name in _RECENT_COLUMNS], 1).astype(np.int64)
    features = np.stack([table[name].to_numpy() for name in feature_names])
    for game_id, start in zip(game_ids.dictionary.to_pylist(), starts, strict=True):
        if info := wanted.get(game_id):
            rows = slice(start, start + 2 * info.steps)
            figures = Figures(
                features[:, rows].T.copy().reshape(2, info.steps, -1),
                recent[rows].reshape(2, info.steps, -1),
            )
            yield GameRecord(info, figures, labels[rows].reshape(2, -1))


def keep_games(path: Path, game_ids: set[str]) -> None:
    """Rewrite a shard without the rows of any other game."""
    table = read_table(path)
    keep = [game_id in game_ids for game_id in table["game_id"].to_pylist()]
    write_table(path, table.filter(pa.array(keep, pa.bool_())))
