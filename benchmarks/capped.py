"""Measures a job in a forked process, which is stopped at a cap on its time and memory.

Times are the processor's, and leave out what the parent has imported and compiled. This needs
Linux.
"""

import io
import multiprocessing
import resource
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stderr
from pathlib import Path

from longgame import LonggameError

CAP_SECONDS, CAP_BYTES = 120, 3 * 2**30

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
