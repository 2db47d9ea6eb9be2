"""Faults at each of a command's writes. Every stored file is synced just before it takes its name.

`benchmarks/faults.py` does the same to whole processes, with real signals at random moments.
"""

import errno
import os
import shutil
from contextlib import contextmanager
from itertools import count
from unittest import mock

from longgame.core.files import PARTIAL_SUFFIX


@contextmanager
def _before_each_write(action):
    numbers = count()
    with mock.patch.object(os, "fsync", side_effect=lambda _: action(next(numbers))):
        yield


@contextmanager
def remains_of_kills(folder, copies):
    """Yield a list of copies of `folder`, each as a kill in the middle of one write would leave it.

    The list fills as the block writes.
    """
    remains = []

    def keep(number):
        copy = shutil.copytree(folder, copies / f"killed {number}", symlinks=True)
        for unfinished in copy.rglob(f"*{PARTIAL_SUFFIX}"):
            if unfinished.is_file():
                os.truncate(unfinished, unfinished.stat().st_size // 2)
        remains.append(copy)

    with _before_each_write(keep):
        yield remains


def disk_full_after(writes):
    """A context in which every write after the first `writes` fails."""

    def refuse(number):
        if number >= writes:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    return _before_each_write(refuse)
