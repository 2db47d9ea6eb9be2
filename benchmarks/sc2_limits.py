"""What a review costs past each limit, at the limits, and at ten times the usual size.

    python -m benchmarks.sc2_limits

Each file is reviewed by a fresh process, which is stopped at a cap on its time and memory. Times
are the processor's, and leave out start-up. This needs Linux.
"""

import multiprocessing
import resource
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from longgame.sc2.models.exported import shipped_model
from longgame.sc2.replay.errors import ReplayError
from longgame.sc2.replay.sources import find_sources
from longgame.sc2.review.analyze import analyze_sources
from longgame.sc2.review.page import write_review_page
from tests.sc2.support import oversized
from tests.sc2.support.games import played_game

CAP_SECONDS, CAP_BYTES = 120, 2 * 2**30
USUAL_SECONDS, USUAL_GAMES = 700, 30


def review(path):
    for result in analyze_sources(find_sources(path), "observer", shipped_model()):
        if isinstance(result, ReplayError):
            return f"refused: {result.reason.split(';')[0]}"
        if path.is_file():
            write_review_page(result, path.with_suffix(".html"))
    return "reviewed"


def peak_megabytes():
    """Unlike `getrusage`, this does not start from the parent's size."""
    status = Path("/proc/self/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) / 1000


def capped_review(warm_up, path):
    review(warm_up)
    start = time.process_time()
    resource.setrlimit(resource.RLIMIT_CPU, (int(start) + CAP_SECONDS,) * 2)
    resource.setrlimit(resource.RLIMIT_DATA, (CAP_BYTES,) * 2)
    return review(path), time.process_time() - start, peak_megabytes()


def measure(title, path):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
        job = fresh.submit(capped_review, path.parent / "warm-up.SC2Replay", path)
        outcome, seconds, megabytes = job.result()
    print(f"{title}: {seconds:.2f} s, {megabytes:.0f} MB, {outcome}")
    return seconds, megabytes


def past_the_limits(folder):
    for cause, make in oversized.REPLAYS.items():
        (folder / "game.SC2Replay").write_bytes(make())
        measure(cause, folder / "game.SC2Replay")
    for write in (oversized.write_crowded_pack, oversized.write_swelling_pack):
        write(folder / "pack.zip")
        measure(write.__name__, folder / "pack.zip")


def growth(title, save):
    usual, large = (measure(f"{title} x{times}", save(times)) for times in (1, 10))
    print(f"Ten times {title}: {large[0] / usual[0]:.1f}x time, {large[1] / usual[1]:.1f}x memory")


def main():
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        played_game(0).save(folder / "warm-up.SC2Replay")

        def long_game(times):
            return played_game(0, USUAL_SECONDS * times).save(folder / "long.SC2Replay")

        def many_games(times):
            for number in range(USUAL_GAMES * times):
                played_game(number).save(folder / "many" / f"{number}.SC2Replay")
            return folder / "many"

        past_the_limits(folder)
        measure("the costliest game", oversized.costliest_game().save(folder / "most.SC2Replay"))
        growth("the length", long_game)
        growth("the games", many_games)


if __name__ == "__main__":
    main()
