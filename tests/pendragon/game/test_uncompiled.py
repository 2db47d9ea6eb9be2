"""With NUMBA_DISABLE_JIT=1 the rules run as plain Python, for a debugger, to the same results."""

import os
import subprocess
import sys

from longgame import pendragon

SCRIPT = """
from longgame import pendragon
for team in (None, "random"):
    print(repr(pendragon.watch(team, seed=3)), repr(pendragon.evaluate(team, games=8)))
"""


def test_uncompiled_rules_play_the_same_battles_without_a_warning():
    uncompiled = subprocess.run(
        [sys.executable, "-c", SCRIPT],
        env={**os.environ, "NUMBA_DISABLE_JIT": "1"},
        capture_output=True,
        text=True,
    )
    assert uncompiled.stderr == ""
    assert uncompiled.stdout.splitlines() == [
        f"{pendragon.watch(team, seed=3)!r} {pendragon.evaluate(team, games=8)!r}"
        for team in (None, "random")
    ]
