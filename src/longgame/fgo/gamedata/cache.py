"""Where downloaded data and indexes live."""

from pathlib import Path

from longgame.core.cache import cache_root
from longgame.core.errors import LonggameError
from longgame.core.files import Format

POINTER_FORMAT = Format("Fate/Grand Order data pointer", 1)
POINTER_FILE = "current.json"


def cache_folder() -> Path:
    return cache_root() / "fgo"


def downloaded_folder() -> Path:
    """The set that `update` last finished."""
    pointer = cache_folder() / POINTER_FILE
    if not pointer.exists():
        raise LonggameError(
            f"{cache_folder()}: holds no game data yet; run 'longgame fgo update', or name a "
            "folder with --data"
        )
    return cache_folder() / "sets" / str(POINTER_FORMAT.read(pointer)["set"])
