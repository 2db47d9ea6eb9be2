"""Tells the user why the first run is slow."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from numba.core import event

from longgame.core.terminal import note


@cache
def _announce_once(what: str) -> None:
    note(f"Compiling {what}. Only the first run does this.")


class _Announcer(event.Listener):  # type: ignore[misc]
    def __init__(self, what: str) -> None:
        self.what = what

    def on_start(self, _: object) -> None:
        _announce_once(self.what)

    def on_end(self, _: object) -> None:
        """Numba's listeners must define this; there is nothing to add."""


@contextmanager
def announce_compiling(what: str) -> Iterator[None]:
    """Print one line if Numba compiles inside the block, and none if its cache serves."""
    with event.install_listener("numba:compile", _Announcer(what)):
        yield
