"""A data set as one SQLite file in the user's cache, so that a command parses only what it uses."""

import hashlib
import json
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from longgame.core.files import atomic_path
from longgame.fgo.gamedata import layout
from longgame.fgo.gamedata.cache import cache_folder
from longgame.fgo.gamedata.constants import read_constants
from longgame.fgo.gamedata.names import Entry, equipment_entry, quest_entry, servant_entry

VERSION = 1
_INDEXES_KEPT = 4
_SCHEMA = "CREATE TABLE records (kind TEXT, key, json TEXT, PRIMARY KEY (kind, key))"
# Pictures, stories and rewards: most of the bytes, and nothing that a battle reads.
_UNUSED_FIELDS = {"extraAssets", "profile", "drops", "extraPassive", "bondGifts", "costumes"}

_Row = tuple[str, int | str, Any]


class Index:
    """Records by kind and key. It is built on first use, and again when the folder changes."""

    def __init__(self, folder: Path) -> None:
        path = cache_folder() / "indexes" / f"{_fingerprint(folder)}.sqlite"
        self._database = _open(path) or _build(folder, path)

    def get(self, kind: str, key: int | str) -> Any:
        """The record, or None."""
        query = "SELECT json FROM records WHERE kind = ? AND key = ?"
        row = self._database.execute(query, (kind, key)).fetchone()
        return row and json.loads(row[0])

    def entries(self, kind: str) -> list[Entry]:
        return [Entry(*fields) for fields in self.get("entries", kind)]

    def __del__(self) -> None:
        with suppress(AttributeError):
            self._database.close()


def check_data(folder: Path) -> None:
    """Refuse a folder that could not be indexed."""
    for _ in _checked_rows(folder):
        pass


def _fingerprint(folder: Path) -> str:
    files = [(path.resolve(), path.stat()) for path in layout.source_files(folder)]
    facts = [(str(path), status.st_size, status.st_mtime_ns) for path, status in files]
    return hashlib.sha256(json.dumps([VERSION, facts]).encode()).hexdigest()[:16]


def _open(path: Path) -> sqlite3.Connection | None:
    """The stored index, unless it is absent or damaged."""
    try:
        database = sqlite3.connect(
            f"{path.as_uri()}?immutable=1", uri=True, check_same_thread=False
        )
    except sqlite3.DatabaseError:
        return None
    with suppress(sqlite3.DatabaseError):
        if database.execute("PRAGMA quick_check").fetchone() == ("ok",):
            database.execute("SELECT kind FROM records LIMIT 1")
            return database
    database.close()
    return None


def _build(folder: Path, path: Path) -> sqlite3.Connection:
    database = sqlite3.connect(":memory:", check_same_thread=False)
    rows = ((kind, key, json.dumps(record)) for kind, key, record in _checked_rows(folder))
    with database:
        database.execute(_SCHEMA)
        database.executemany("INSERT OR REPLACE INTO records VALUES (?, ?, ?)", rows)
    with suppress(OSError, sqlite3.OperationalError):  # without a cache, loading is only slower
        with atomic_path(path) as temporary, closing(sqlite3.connect(temporary)) as stored:
            database.backup(stored)
        by_age = sorted(path.parent.glob("*.sqlite"), key=lambda index: index.stat().st_mtime)
        for old in by_age[:-_INDEXES_KEPT]:
            old.unlink()
    return database


def _checked_rows(folder: Path) -> Iterator[_Row]:
    with layout.reading(folder):
        yield from _rows(folder)


def _rows(folder: Path) -> Iterator[_Row]:
    constants = layout.read_json(folder / "constData.json", dict)
    read_constants(constants)  # a damaged table is found now, and is never stored
    yield "constants", "", constants
    english = layout.read_translations(folder)
    for table, names in english.items():
        yield "english", table, names

    tables = {table: layout.read_list(folder, table) for table in layout.RECORD_TABLES}
    for table, records in tables.items():
        for record in records:
            key = record[layout.RECORD_TABLES[table]]
            if table == "questPhases":
                key = f"{key}/{record['phase']}"
            yield table, key, {name: record[name] for name in record.keys() - _UNUSED_FIELDS}
    yield from _entry_rows(tables, english, layout.read_list(folder, "wars"))


def _entry_rows(
    tables: Mapping[str, list[Any]], english: Mapping[str, Mapping[str, str]], wars: list[Any]
) -> Iterator[_Row]:
    playable = [one for one in tables["servants"] if one.get("type") in (None, "normal", "heroine")]
    yield "entries", "servant", [servant_entry(one, english["svt_names"]) for one in playable]
    for kind, table, names in (
        ("craft essence", "craftEssences", "ce_names"),
        ("mystic code", "mysticCodes", "mc_names"),
    ):
        yield "entries", kind, [equipment_entry(one, english[names]) for one in tables[table]]
    places = {
        spot["id"]: (
            war.get("name", "").strip("-") or war.get("longName", ""),
            spot.get("name", ""),
        )
        for war in wars
        for spot in war.get("spots", ())
    }
    yield "entries", "quest", [quest_entry(one, places, english) for one in tables["questPhases"]]
