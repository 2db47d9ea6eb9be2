"""Writes that a crash cannot leave half done, and JSON files that carry their format's version."""

import json
import os
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from longgame.core.errors import LonggameError

PARTIAL_SUFFIX = ".partial"


@contextmanager
def atomic_path(path: Path) -> Iterator[Path]:
    """Yield a temporary path that replaces `path` if the block ends without an error."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}{PARTIAL_SUFFIX}")
    try:
        yield temporary
        with temporary.open("rb+") as written:
            os.fsync(written.fileno())
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    """Write UTF-8 text atomically."""
    with atomic_path(path) as temporary:
        temporary.write_text(text, encoding="utf-8", newline="\n")


class _Fields(dict[str, Any]):
    """An object of a stored file. A missing field is an error for the user, not a crash."""

    def __init__(self, path: Path, fields: dict[str, Any]) -> None:
        super().__init__(fields)
        self._path = path

    def __missing__(self, name: str) -> Any:
        raise LonggameError(f"{self._path}: damaged (no {name!r}); restore or rebuild it")


@dataclass(frozen=True)
class Format:
    """A stored JSON format. Its files name it and give its version."""

    name: str
    version: int

    def write(self, path: Path, content: Mapping[str, Any]) -> None:
        document = {"format": self.name, "version": self.version, **content}
        write_text(path, json.dumps(document, indent=1, allow_nan=False) + "\n")

    def read(self, path: Path) -> dict[str, Any]:
        """Return the file's content; refuse another format or a newer version."""
        try:
            document: dict[str, Any] = json.loads(
                path.read_bytes(), object_hook=partial(_Fields, path)
            )
        except (FileNotFoundError, NotADirectoryError):
            raise LonggameError(
                f"{path.parent}: not a {self.name} (no {path.name} there); check the path"
            ) from None
        except (ValueError, RecursionError) as error:
            raise LonggameError(f"{path}: damaged ({error}); restore or rebuild it") from None
        is_ours = isinstance(document, dict) and document.pop("format", None) == self.name
        if not is_ours or not isinstance(document.get("version"), int):
            raise LonggameError(f"{path}: not a {self.name}; check the path")
        version = document.pop("version")
        if version > self.version:
            raise LonggameError(
                f"{path}: {self.name} version {version} is newer than this release reads "
                f"({self.version}); upgrade longgame"
            )
        return document
