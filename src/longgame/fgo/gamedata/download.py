"""Downloads the game's data into the user's cache.

Each set has a folder of its own, and one small file names the current set. Replacing that file is
the only step that changes what other commands see.
"""

import hashlib
import re
import shutil
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from http.client import HTTPException
from pathlib import Path
from urllib.request import Request, urlopen

from filelock import FileLock, Timeout
from pydantic import BaseModel, Field, ValidationError

from longgame.core.errors import LonggameError
from longgame.core.terminal import note, progress_bar
from longgame.fgo.gamedata.cache import POINTER_FILE, POINTER_FORMAT, cache_folder
from longgame.fgo.gamedata.catalog import GameData
from longgame.fgo.gamedata.index import check_data
from longgame.fgo.gamedata.layout import NEEDED_KEYS, is_slice

DEFAULT_ADDRESS = "https://data.chaldea.center/"
_ESSENTIAL_KEYS = {"constData", "servants", "baseSkills", "baseTds", "baseFunctions", "questPhases"}
_TIMEOUT_SECONDS = 30
_MAX_BYTES = 200_000_000
_CHUNK_BYTES = 1 << 16
_KEPT = "your data is as it was"


class _File(BaseModel):
    key: str
    filename: str
    size: int = Field(ge=0, le=_MAX_BYTES)
    hash: str = Field(min_length=6)

    def is_whole(self, content: bytes) -> bool:
        digest = hashlib.md5(content, usedforsecurity=False).hexdigest()
        return len(content) == self.size and digest.startswith(self.hash.lower())


class _Listing(BaseModel):
    utc: str = "an unknown date"
    files: dict[str, _File]


@dataclass(frozen=True)
class Update:
    folder: Path
    published: str
    downloaded_files: int


def update(address: str = DEFAULT_ADDRESS) -> Update:
    """Bring the cached game data up to date. If anything fails, the old set stays whole."""
    if not re.match("https?://", address):
        raise LonggameError(f"{address}: not a web address; start it with https://")
    address = address.removesuffix("version.json").rstrip("/") + "/"
    sets = cache_folder() / "sets"
    sets.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(cache_folder() / "update.lock", timeout=0):
            result = _update(address, sets)
    except Timeout:
        raise LonggameError(f"{sets}: another update is running; wait for it to finish") from None
    GameData(result.folder)  # builds the index, so that the first battle starts at once
    return result


def _update(address: str, sets: Path) -> Update:
    published, files = _read_listing(address + "version.json")
    earlier = [folder for folder in sets.iterdir() if folder.is_dir()]
    fresh = Path(tempfile.mkdtemp(prefix="set-", dir=sets))
    try:
        wanted = [file for file in files if not _reuse(file, earlier, fresh)]
        _download(address, wanted, fresh)
        _check(address, fresh)
    except BaseException:
        shutil.rmtree(fresh, ignore_errors=True)
        raise
    POINTER_FORMAT.write(cache_folder() / POINTER_FILE, {"set": fresh.name, "published": published})
    for folder in earlier:
        shutil.rmtree(folder, ignore_errors=True)
    return Update(fresh, published, len(wanted))


def _read_listing(url: str) -> tuple[str, list[_File]]:
    try:
        listing = _Listing.model_validate_json(_fetch(url, 10_000_000, lambda _: None))
    except ValidationError:
        raise LonggameError(f"{url}: not a list of data files; {_KEPT}; try again later") from None
    needed = [file for file in listing.files.values() if file.key in NEEDED_KEYS]
    for file in needed:
        if not is_slice(file.filename, file.key):
            raise LonggameError(
                f"{url}: lists the unsafe file name '{file.filename}'; {_KEPT}; try again later"
            )
    if absent := _ESSENTIAL_KEYS - {file.key for file in needed}:
        raise LonggameError(f"{url}: lists no {min(absent)} file; {_KEPT}; try again later")
    return listing.utc, needed


def _reuse(file: _File, earlier: list[Path], fresh: Path) -> bool:
    """Copy the file from an earlier set, if it has not changed."""
    for folder in earlier:
        path = folder / file.filename
        if path.is_file() and file.is_whole(path.read_bytes()):
            shutil.copyfile(path, fresh / file.filename)
            return True
    return False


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
            (folder / file.filename).write_bytes(content)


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
        check_data(folder)
    except LonggameError:
        raise LonggameError(
            f"{address}: serves data that this release cannot read; {_KEPT}; upgrade longgame, or "
            "try again later"
        ) from None
