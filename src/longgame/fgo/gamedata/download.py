"""Downloads the game's data into the user's cache.

Each set has a folder of its own, named after its list of files, and one small file names the
current set. Replacing that file is the only step that changes what other commands see. An update
that fails leaves its whole files in the new folder, where the next one finds them.
"""

import hashlib
import re
import shutil
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import partial
from http.client import HTTPException
from pathlib import Path
from urllib.request import Request, urlopen

from filelock import FileLock, Timeout
from pydantic import BaseModel, Field, ValidationError

from longgame.core.errors import LonggameError
from longgame.core.files import PARTIAL_SUFFIX, atomic_path
from longgame.core.terminal import note, progress_bar
from longgame.fgo.gamedata import cache
from longgame.fgo.gamedata.catalog import GameData
from longgame.fgo.gamedata.layout import NEEDED_KEYS, check_sizes, is_slice

DEFAULT_ADDRESS = "https://data.chaldea.center/"
_ESSENTIAL_KEYS = {"constData", "servants", "baseSkills", "baseTds", "baseFunctions", "questPhases"}
_TIMEOUT_SECONDS = 30
_MAX_LISTING_BYTES = 1_000_000
_CHUNK_BYTES = 1 << 16
_KEPT = "your data is as it was"


class _File(BaseModel):
    key: str
    filename: str
    size: int = Field(ge=0)
    hash: str = Field(min_length=6)

    def is_whole(self, content: bytes) -> bool:
        digest = hashlib.md5(content, usedforsecurity=False).hexdigest()
        return len(content) == self.size and digest.startswith(self.hash.lower())


class _Listing(BaseModel):
    utc: str = "an unknown date"
    files: dict[str, _File]


@dataclass(frozen=True)
class Update:
    """Where the data now is, when its source published it, and how many files were fetched."""

    folder: Path
    published: str
    downloaded_files: int


def update(address: str = DEFAULT_ADDRESS) -> Update:
    """Bring the cached game data up to date. If anything fails, the old set stays whole."""
    if not re.match("https?://", address, re.IGNORECASE):
        raise LonggameError(f"{address}: not a web address; start it with https://")
    address = address.removesuffix("version.json").rstrip("/") + "/"
    folder = cache.cache_folder()
    try:
        cache.sets_folder().mkdir(parents=True, exist_ok=True)
        with FileLock(folder / "update.lock", timeout=0):
            return _update(address)
    except Timeout:
        raise LonggameError(f"{folder}: another update is running; wait for it to finish") from None
    except OSError as error:
        raise LonggameError(
            f"{error.filename or folder}: {error.strerror or error}; {_KEPT}; check the folder's "
            "rights and free space, or name another cache with LONGGAME_CACHE"
        ) from None


def _update(address: str) -> Update:
    current = cache.current_set()
    published, files = _read_listing(address + "version.json")
    fresh = cache.sets_folder() / _set_name(files)
    fresh.mkdir(exist_ok=True)
    for abandoned in cache.cache_folder().rglob(f".*.json.*{PARTIAL_SUFFIX}"):
        abandoned.unlink()

    earlier = [folder for folder in cache.stored_sets() if folder != fresh]
    wanted = [file for file in files if not _reuse(file, earlier, fresh)]
    _remove_sets(keeping=(current, fresh))
    _download(address, wanted, fresh)
    _check(address, fresh)
    cache.make_current(fresh, published)
    _remove_sets(keeping=(fresh,))
    return Update(fresh, published, len(wanted))


def _set_name(files: list[_File]) -> str:
    facts = [(file.filename, file.size, file.hash) for file in files]
    return f"set-{hashlib.sha256(repr(facts).encode()).hexdigest()[:12]}"


def _remove_sets(keeping: Collection[Path | None]) -> None:
    for folder in cache.stored_sets():
        if folder not in keeping:
            shutil.rmtree(folder, ignore_errors=True)


def _read_listing(url: str) -> tuple[str, list[_File]]:
    try:
        listing = _Listing.model_validate_json(_fetch(url, _MAX_LISTING_BYTES, lambda _: None))
    except ValidationError:
        raise LonggameError(f"{url}: not a list of data files; {_KEPT}; try again later") from None
    by_name = {file.filename: file for file in listing.files.values() if file.key in NEEDED_KEYS}
    needed = [by_name[name] for name in sorted(by_name)]
    for file in needed:
        if not is_slice(file.filename, file.key):
            raise LonggameError(
                f"{url}: lists the unsafe file name '{file.filename:.80}'; {_KEPT}; try later"
            )
    if absent := _ESSENTIAL_KEYS - {file.key for file in needed}:
        raise LonggameError(f"{url}: lists no {min(absent)} file; {_KEPT}; try again later")
    check_sizes(url, {file.filename: file.size for file in needed}, f"{_KEPT}; upgrade longgame")
    return listing.utc, needed


def _reuse(file: _File, earlier: list[Path], fresh: Path) -> bool:
    """Whether the file is in `fresh` already, or could be copied there from an earlier set."""
    for folder in (fresh, *earlier):
        path = folder / file.filename
        if path.is_file() and file.is_whole(content := path.read_bytes()):
            if folder != fresh:
                _store(fresh / file.filename, content)
            return True
    return False


def _store(path: Path, content: bytes) -> None:
    with atomic_path(path) as temporary:
        temporary.write_bytes(content)


def _download(address: str, files: list[_File], folder: Path) -> None:
    with progress_bar() as bar:
        task = bar.add_task("Downloading (kB)", total=sum(file.size for file in files) / 1000)
        for number, file in enumerate(files, start=1):
            if bar.disable:
                note(f"Downloading {file.filename} ({number} of {len(files)})")
            url = address + file.filename
            content = _fetch(url, file.size, partial(bar.advance, task))
            if not file.is_whole(content):
                cause = "was cut short" if len(content) < file.size else "has the wrong hash"
                raise LonggameError(f"{url}: the download {cause}; {_KEPT}; try again later")
            _store(folder / file.filename, content)


def _fetch(url: str, most_bytes: int, count_kilobytes: Callable[[float], None]) -> bytes:
    """The body, of which little more than `most_bytes` is read."""
    content = bytearray()
    try:
        request = Request(url, headers={"User-Agent": "longgame"})
        with urlopen(request, timeout=_TIMEOUT_SECONDS) as response:
            while len(content) <= most_bytes and (chunk := response.read(_CHUNK_BYTES)):
                content += chunk
                count_kilobytes(len(chunk) / 1000)
    except (OSError, HTTPException, ValueError) as error:
        raise LonggameError(
            f"{url}: {error}; {_KEPT}; check the connection and try again"
        ) from None
    return bytes(content)


def _check(address: str, folder: Path) -> None:
    try:
        GameData(folder)  # this also builds the index, so that the first battle starts at once
    except LonggameError:
        raise LonggameError(
            f"{address}: serves data that this release cannot read; {_KEPT}; upgrade longgame, or "
            "try again later"
        ) from None
