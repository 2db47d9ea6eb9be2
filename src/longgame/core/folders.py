"""Output folders that belong to one command."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from longgame.core.errors import LonggameError
from longgame.core.files import PARTIAL_SUFFIX

LOCK_NAME = ".lock"
# What a file manager leaves in a folder that its user thinks of as empty.
_CLUTTER = {".DS_Store", "Thumbs.db", "desktop.ini"}


@contextmanager
def claim_folder(folder: Path, kind: str) -> Iterator[None]:
    """Hold `folder` for writing a `kind` of output, such as "sc2-run".

    The folder must be new, empty, or made by an earlier claim of the same kind. While the block
    runs, no other process can claim it.
    """
    marker = folder / f".longgame-{kind}"
    if folder.exists() and not marker.exists():
        if not folder.is_dir():
            raise LonggameError(f"{folder}: is a file; name a new or empty folder")
        if any(entry.name not in _CLUTTER for entry in folder.iterdir()):
            raise LonggameError(
                f"{folder}: holds files that this command did not make; name a new or empty folder"
            )
    folder.mkdir(parents=True, exist_ok=True)
    marker.touch()
    lock = FileLock(folder / LOCK_NAME)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise LonggameError(
            f"{folder}: another longgame command is writing here; wait for it to finish"
        ) from None
    try:
        for abandoned in folder.rglob(f".*{PARTIAL_SUFFIX}"):
            abandoned.unlink()
        yield
    finally:
        lock.release()
