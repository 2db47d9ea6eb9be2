"""The stretches of a win curve in which it moved, and stayed moved."""

from collections.abc import Iterator, Sequence
from math import copysign
from statistics import fmean, median
from typing import NamedTuple

_MOST_SWINGS = 4
# A swing has lasted as far as the chance stays there, on average, for the next 90 seconds.
_LASTING_STEPS = 9
USUAL_STEPS = 4
# From here on the leader is only finishing a won game, which tells the loser nothing.
_ALL_BUT_WON = 0.82


class _Kind(NamedTuple):
    smallest: float
    longest_steps: int
    # A longer window must gain this much for each step, or the shorter one tells the story.
    gain_per_step: float


SHARP = _Kind(smallest=0.12, longest_steps=6, gain_per_step=0.015)
_SLOW = _Kind(smallest=0.16, longest_steps=30, gain_per_step=0.004)


class Swing(NamedTuple):
    start: int  # steps
    end: int
    size: float  # of the part that lasted


def _candidates(chances: Sequence[float], kind: _Kind) -> Iterator[Swing]:
    # Recovering from a blip is no swing, so a swing must also leave the level that was usual.
    usual = [median(chances[max(step - USUAL_STEPS, 0) : step + 1]) for step in range(len(chances))]
    for end in range(1, len(chances)):
        afterwards = fmean(chances[end : end + _LASTING_STEPS])
        for start in range(max(end - kind.longest_steps, 0), end):
            change = chances[end] - chances[start]
            if abs(change) < kind.smallest:
                continue
            direction = copysign(1, change)
            kept = (direction * (afterwards - level) for level in (chances[start], usual[start]))
            size = min(abs(change), *kept)
            is_open = 0.5 + direction * (chances[start] - 0.5) < _ALL_BUT_WON
            if size >= kind.smallest and is_open:
                yield Swing(start, end, size)


def _apart(swing: Swing, others: Sequence[Swing]) -> bool:
    return all(swing.end <= other.start or swing.start >= other.end for other in others)


def lasting_swings(chances: Sequence[float]) -> list[tuple[int, int]]:
    """The first and last step of each of the largest swings that lasted, earliest first.

    Sharp swings come first; slow ones are then sought between them.
    """
    chosen: list[Swing] = []
    for kind in (SHARP, _SLOW):
        merits = {
            swing: swing.size - kind.gain_per_step * (swing.end - swing.start)
            for swing in _candidates(chances, kind)
        }
        for swing in sorted(merits, key=merits.__getitem__, reverse=True):
            if _apart(swing, chosen):
                chosen.append(swing)
    largest = sorted(chosen, key=lambda swing: swing.size, reverse=True)[:_MOST_SWINGS]
    return sorted((swing.start, swing.end) for swing in largest)
