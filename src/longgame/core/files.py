"""Writes that a crash cannot leave half done, and JSON files that carry their format's version."""

import json
import os
import uuid
from collections.abc import Hashable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

from pydantic import TypeAdapter, ValidationError

from longgame.core.errors import LonggameError

PARTIAL_SUFFIX = ".partial"
# A temporary name holds this much of the real one, which may be as long as the system allows.
_NAME_SHOWN = 40

_Content = TypeVar("_Content")


class NewerFormatError(LonggameError):
    """A file that a later release wrote."""


@contextmanager
def atomic_path(path: Path) -> Iterator[Path]:
    """Yield a temporary path that replaces `path` if the block ends without an error."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{path.name[:_NAME_SHOWN]}.{uuid.uuid4().hex[:8]}{PARTIAL_SUFFIX}")
    try:
        yield temporary
        with temporary.open("rb+") as written:
            os.fsync(written.fileno())
        temporary.replace(path)
    except OSError as error:
        if error.errno and error.filename in (None, str(temporary)):
            error.filename = str(path)
        raise
    finally:
        # On a read-only disk even this fails, and would hide the first error.
        with suppress(OSError):
            temporary.unlink()


def write_text(path: Path, text: str) -> None:
    """Write UTF-8 text atomically."""
    with atomic_path(path) as temporary:
        temporary.write_text(text, encoding="utf-8", newline="\n")


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def check_fields(path: Path, kind: type[_Content], content: Any) -> _Content:
    """`content`, which came from the stored file `path`, as the dataclass or container `kind`."""
    try:
        return cast(_Content, _adapter(cast(Hashable, kind)).validate_python(content))
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, fault["loc"]))
        raise LonggameError(
            f"{path}: damaged ({place}: {fault['msg']}); restore or rebuild it"
        ) from None


@dataclass(frozen=True)
class Format:
    """A stored JSON format. Its files name it and give its version."""

    name: str
    version: int

    def write(self, path: Path, content: Mapping[str, Any]) -> None:
        write_text(path, json.dumps(self.wrap(content), indent=1, allow_nan=False) + "\n")

    def read(self, path: Path, kind: type[_Content]) -> _Content:
        """The file's content as a `kind`. Refuse another format, or a newer version."""
        try:
            document = json.loads(path.read_bytes())
        except (FileNotFoundError, NotADirectoryError):
            raise LonggameError(
                f"{path.parent}: not a {self.name} (no {path.name} there); check the path"
            ) from None
        except (ValueError, RecursionError) as error:
            raise LonggameError(f"{path}: damaged ({error}); restore or rebuild it") from None
        return check_fields(path, kind, self.unwrap(path, document))

    def wrap(self, content: Mapping[str, Any]) -> dict[str, Any]:
        return {"format": self.name, "version": self.version, **content}

    def unwrap(self, path: Path, document: Any) -> dict[str, Any]:
        """The reverse of `wrap`, for a document that was found in or at `path`."""
        is_ours = isinstance(document, dict) and document.pop("format", None) == self.name
        if not is_ours or not isinstance(document.get("version"), int):
            raise LonggameError(f"{path}: not a {self.name}; check the path")
        content: dict[str, Any] = document
        version = content.pop("version")
        if version > self.version:
            raise NewerFormatError(
                f"{path}: {self.name} version {version} is newer than this release reads "
                f"({self.version}); upgrade longgame"
            )
        return content
