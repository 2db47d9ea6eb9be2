"""The stretches of a win curve in which it moved, and stayed moved."""

from collections.abc import Iterator, Sequence
from statistics import fmean, median
from typing import NamedTuple

import numpy as np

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
    """The best first."""
    curve, steps = np.array(chances), range(len(chances))
    # Recovering from a blip is no swing, so a swing must also leave the level that was usual.
    usual = np.array([median(chances[max(at - USUAL_STEPS, 0) : at + 1]) for at in steps])
    afterwards = np.array([fmean(chances[at : at + _LASTING_STEPS]) for at in steps])
    lengths = np.arange(kind.longest_steps, 0, -1)
    ends, length_numbers = np.nonzero(np.array(steps)[:, None] >= lengths)
    starts = ends - lengths[length_numbers]

    changes = curve[ends] - curve[starts]
    directions = np.sign(changes)
    kept = (directions * (afterwards[ends] - level[starts]) for level in (curve, usual))
    sizes = np.min([np.abs(changes), *kept], axis=0)
    is_open = 0.5 + directions * (curve[starts] - 0.5) < _ALL_BUT_WON
    found = np.flatnonzero(is_open & (sizes >= kind.smallest))
    merits = sizes - kind.gain_per_step * (ends - starts)
    ranked = found[np.argsort(-merits[found], kind="stable")]
    return map(Swing, starts[ranked].tolist(), ends[ranked].tolist(), sizes[ranked].tolist())


def _apart(swing: Swing, others: Sequence[Swing]) -> bool:
    return all(swing.end <= other.start or swing.start >= other.end for other in others)


def lasting_swings(chances: Sequence[float]) -> list[tuple[int, int]]:
    """The first and last step of each of the largest swings that lasted, earliest first.

    Sharp swings come first; slow ones are then sought between them.
    """
    chosen: list[Swing] = []
    for kind in (SHARP, _SLOW):
        for swing in _candidates(chances, kind):
            if _apart(swing, chosen):
                chosen.append(swing)
    largest = sorted(chosen, key=lambda swing: swing.size, reverse=True)[:_MOST_SWINGS]
    return sorted((swing.start, swing.end) for swing in largest)
