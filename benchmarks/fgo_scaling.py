"""What Fate/Grand Order's commands cost past each limit, and at ten times the usual size.

    python -m benchmarks.fgo_scaling

The data is made up. Each job has a forked process, which is stopped at a cap on its time and
memory. Times are the processor's, and leave out start-up. This needs Linux.
"""

import io
import multiprocessing
import os
import resource
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stderr
from functools import partial
from pathlib import Path

from longgame import LonggameError, fgo
from longgame.fgo.agents.batch import Battles
from longgame.fgo.battle.team_files import load_matchup
from longgame.fgo.cli import app
from tests.fgo import made_up, oversized
from tests.fgo.made_up import area_np, buff, effect, enemy, servant, skill

CAP_SECONDS, CAP_BYTES = 120, 3 * 2**30
TEAM = fgo.Team(servant=[{"name": 1}] * 3)
HERO = servant(
    skills=[skill(effect("gainNp", Value=10_000)), skill(buff("upAtk", 200), cooldown=1)],
    np=[*area_np(), effect("gainNp", Value=10_000)],
)

Job = Callable[[], object]


def _capped(job: Job) -> tuple[str, float, float]:
    resource.setrlimit(resource.RLIMIT_CPU, (CAP_SECONDS,) * 2)
    resource.setrlimit(resource.RLIMIT_DATA, (CAP_BYTES,) * 2)
    started, outcome = time.process_time(), "done"
    try:
        with redirect_stderr(io.StringIO()):
            job()
    except LonggameError:
        outcome = "refused"
    seconds = time.process_time() - started
    peak = Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]
    return outcome, seconds, int(peak) / 1000


def measure(title: str, job: Job) -> tuple[float, float]:
    """Seconds, and peak megabytes."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as child:
        outcome, seconds, megabytes = child.submit(_capped, job).result()
    print(f"  {title}: {outcome} in {seconds:.2f} s, {megabytes:.0f} MB", flush=True)
    return seconds, megabytes


def growth(what: str, usual: int, job_of: Callable[[int], Job]) -> None:
    small, large = (measure(f"{size:,} {what}", job_of(size)) for size in (usual, 10 * usual))
    time_ratio, memory_ratio = large[0] / small[0], large[1] / small[1]
    print(f"Ten times the {what}: {time_ratio:.1f}x time, {memory_ratio:.1f}x memory")


def run_command(arguments: list[str]) -> None:
    app(arguments, standalone_mode=False)


def train(data: Path, games: int) -> None:
    """Without the export, whose cost is fixed."""
    from longgame.fgo.agents.recipe import Recipe
    from longgame.rl.training import fit

    recipe = Recipe(Battles(load_matchup(TEAM, 9001, data)), 0, games)
    fit(recipe, 0, data.parent / f"run-{games}")


def main(scratch: Path) -> None:
    def quest(name: str, waves: list[list[dict]], servants: int = 1) -> Path:
        return made_up.write(scratch / name, [HERO] * servants, waves)

    usual = quest("usual", [[enemy(1500)] * 3] * 3)
    endless = quest("endless", [[enemy(10**9, atk=0)]])
    fgo.plan(TEAM, 9001, data=usual)  # imports the planner
    for write, _ in oversized.CASES:
        arguments = list(map(str, write(scratch / write.__name__)))
        measure(write.__name__, partial(run_command, arguments))

    chance = partial(fgo.clear_chance, TEAM, 9001)
    growth("runs", 1000, lambda runs: partial(chance, "a4,#,4,#,4", runs=runs, data=usual))
    growth("turns", 30, lambda n: partial(chance, ",".join(["b4"] * n), runs=20, data=endless))
    growth("servants", 400, lambda n: partial(fgo.load_data, quest(f"{n}", [[enemy()]], n)))
    growth(
        "waves of a plan",
        3,
        lambda n: partial(fgo.plan, TEAM, 9001, data=quest(f"{n}", [[enemy(1500)] * 3] * n)),
    )
    train(usual, 1)  # imports PyTorch, and loads the compiled forecast
    growth("training games", 64, lambda games: partial(train, usual, games))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["LONGGAME_CACHE"] = folder
        main(Path(folder))
