import os
import subprocess
import sys


def test_damaged_replays_are_read_or_refused_within_bounds(tmp_path, pytestconfig):
    checked = {**os.environ, "NUMBA_BOUNDSCHECK": "1", "NUMBA_CACHE_DIR": str(tmp_path)}
    result = subprocess.run(
        [sys.executable, "-m", "tests.sc2.support.fuzz", "2000"],
        cwd=pytestconfig.rootpath,
        env=checked,
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stderr
    read, refused = map(int, result.stdout.split())
    assert read > 500
    assert refused > 500
