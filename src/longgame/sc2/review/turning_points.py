"""The few swings in the win chance that lasted, each with what happened meanwhile."""

from collections.abc import Sequence
from dataclasses import dataclass

from longgame.sc2.dataset.features import FEATURE_NAMES, Figures
from longgame.sc2.dataset.steps import STEP_SECONDS
from longgame.sc2.replay.timeline import Timeline
from longgame.sc2.review.story import tell
from longgame.sc2.review.swings import USUAL_STEPS, lasting_swings
from longgame.sc2.review.wording import clock


@dataclass(frozen=True)
class TurningPoint:
    seconds: float
    end_seconds: float
    swing: float  # the change in the first player's chance
    summary: str

    @property
    def steps(self) -> tuple[int, int]:
        """The places of its start and end among a review's steps."""
        return int(self.seconds) // STEP_SECONDS - 1, int(self.end_seconds) // STEP_SECONDS - 1

    @property
    def window(self) -> str:
        return f"{clock(self.seconds)}-{clock(self.end_seconds)}"

    def change(self, chances: Sequence[float]) -> str:
        """Such as "58% to 31%", from one player's chance at each step."""
        return " to ".join(f"{chances[step]:.0%}" for step in self.steps)


def _first_informed_step(figures: Figures) -> int:
    """Where a resumed game's events begin late, the chance jumps as they arrive."""
    has_report = figures.features[0, :, FEATURE_NAMES.index("economy.supply_made")] > 0
    blind_steps = int(has_report.argmax()) if has_report.any() else 0
    return blind_steps + USUAL_STEPS if blind_steps else 0


def find_turning_points(
    timeline: Timeline, figures: Figures, chances: Sequence[float]
) -> tuple[TurningPoint, ...]:
    """`chances` are the first player's, step by step."""
    points = []
    first = _first_informed_step(figures)
    for swing_steps in lasting_swings(chances[first:]):
        start, end = (first + step for step in swing_steps)
        swing = chances[end] - chances[start]
        points.append(
            TurningPoint(
                seconds=float((start + 1) * STEP_SECONDS),
                end_seconds=float((end + 1) * STEP_SECONDS),
                swing=round(swing, 4),
                summary=tell(timeline, figures, start, end, setback_side=0 if swing < 0 else 1),
            )
        )
    return tuple(points)
