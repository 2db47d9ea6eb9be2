"""The command as other people's systems run it, each time in a process of its own."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from longgame.core.compiling import kernel
from tests.sc2.support.games import played_game, save_games


def start(*arguments, stdout=subprocess.PIPE, **environment):
    command = [sys.executable, "-m", "longgame", *map(str, arguments)]
    environment = os.environ | {"PYTHONUNBUFFERED": ""} | environment
    return subprocess.Popen(command, stdout=stdout, stderr=subprocess.PIPE, env=environment)


@pytest.fixture
def replays(tmp_path, longgame):
    """The reader is compiled by the time that a test has them."""
    folder = tmp_path / "내 리플레이 (2026)"
    game = played_game(0)
    game.seats[0].name = "해적"
    longgame("sc2", "analyze", game.save(folder / "첫 경기.SC2REPLAY"))
    return folder


@pytest.mark.parametrize(
    "arguments",
    [["--version"], ["sc2", "analyze", "{}"], ["sc2", "analyze", "{}", "--json"]],
    ids=" ".join,
)
def test_a_closed_pipe_ends_the_command_quietly(replays, arguments):
    reader, writer = os.pipe()
    os.close(reader)
    process = start(*(word.format(replays) for word in arguments), stdout=writer)
    os.close(writer)
    assert (process.communicate()[1], process.returncode) == (b"", 1)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="no device that is always full")
def test_output_to_a_full_disk_gets_one_line():
    with Path("/dev/full").open("wb") as full:
        process = start("--version", stdout=full)
    (line,) = process.communicate()[1].splitlines()
    assert (line.startswith(b"error: No space left"), process.returncode) == (True, 2)


def test_korean_paths_and_names_on_a_narrow_western_terminal(replays):
    page = replays / "내 경향.HTML"
    (replays / "깨진.sc2replay").write_bytes(b"")
    process = start(
        "sc2", "trends", replays, "--html", page, PYTHONIOENCODING="cp1252", COLUMNS="30"
    )
    out, err = (stream.decode("cp1252") for stream in process.communicate())
    assert (process.returncode, err.count("error: ")) == (1, 1)
    assert out.startswith("??: 1 game")
    assert max(map(len, out.splitlines())) <= 30
    assert "해적" in page.read_text(encoding="utf-8")


def test_a_path_that_is_not_utf_8(longgame, tmp_path):
    folder = tmp_path / os.fsdecode("리플".encode("cp949"))
    save_games(folder, range(2))
    for command in (
        ["analyze", "--json"],
        ["trends", "--html", folder / f"{folder.name}.html"],
        ["ingest", "--out", folder / "data"],
    ):
        assert longgame("sc2", command[0], folder, *command[1:]).status == 0


def test_ctrl_c_ends_the_command_quietly(replays):
    save_games(replays, range(1, 30))
    process = start("sc2", "analyze", replays, "--json")
    process.stdout.read(1)
    process.send_signal(signal.SIGINT)
    assert (process.communicate()[1], process.returncode) == (b"", 130)


def test_workers_do_not_outlive_a_killed_command():
    code = (
        "import os; from longgame.core.parallel import process_pool; "
        "pool = process_pool(1); print(pool.submit(os.getpid).result(), flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([sys.executable, "-c", code], **pipes) as parent:
        worker = psutil.Process(int(parent.stdout.readline()))
        parent.kill()
        try:
            # The pipe ends once every process that holds it has.
            assert parent.communicate(timeout=60)[0] == b""
        except subprocess.TimeoutExpired:
            worker.kill()
            raise


def test_a_kernel_runs_where_nothing_can_be_cached(monkeypatch):
    def read_only(_):
        raise PermissionError

    monkeypatch.setattr("numba.core.caching._CacheLocator.ensure_cache_path", read_only)

    @kernel()
    def double(number):
        return 2 * number

    assert (double(21), double.stats.cache_path) == (42, None)
