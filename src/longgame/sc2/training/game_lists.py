"""The record of which games a run learnt from."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from longgame.core.files import Format

_GAMES_FORMAT = Format("longgame StarCraft II list of games", 1)
GAMES_FILE = "games.json"


def write_game_ids(folder: Path, splits: Mapping[str, Sequence[str]]) -> None:
    _GAMES_FORMAT.write(folder / GAMES_FILE, splits)


def read_game_ids(folder: Path) -> dict[str, list[str]]:
    return _GAMES_FORMAT.read(folder / GAMES_FILE)
