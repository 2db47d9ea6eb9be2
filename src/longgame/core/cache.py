"""Where longgame keeps what it can make or fetch again."""

import os
from pathlib import Path

from platformdirs import user_cache_path


def cache_root() -> Path:
    root = os.environ.get("LONGGAME_CACHE") or user_cache_path("longgame", appauthor=False)
    return Path(root).absolute()
