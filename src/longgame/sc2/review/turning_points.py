"""The few swings in the win chance that lasted, each with what happened meanwhile."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import copysign
from statistics import fmean, median

from longgame.sc2.dataset.features import FEATURE_NAMES, Figures
from longgame.sc2.dataset.steps import STEP_SECONDS
from longgame.sc2.replay.timeline import Game

_MOST_POINTS = 4
_SMALLEST_SWING = 0.12
_LONGEST_SWING_STEPS = 6
# A swing has lasted as far as the chance stays there, on average, for the next 90 seconds.
_LASTING_STEPS = 9
_USUAL_STEPS = 4
# A longer window must gain this much for each step, or the shorter one tells the story.
_GAIN_PER_STEP = 0.015

_WORKERS = {"Protoss": "Probes", "Terran": "SCVs", "Zerg": "Drones"}
_NOTABLE_WORKERS = 3
_NOTABLE_VALUE = 300


@dataclass(frozen=True)
class TurningPoint:
    seconds: float
    end_seconds: float
    swing: float  # the change in the first player's chance
    summary: str


def lasting_swings(chances: Sequence[float]) -> list[tuple[int, int]]:
    """The first and last step of each of the largest swings that lasted, earliest first."""
    # Recovering from a blip is no swing, so a swing must also leave the level that was usual.
    usual = [
        median(chances[max(step - _USUAL_STEPS, 0) : step + 1]) for step in range(len(chances))
    ]
    candidates = []
    for end in range(1, len(chances)):
        afterwards = fmean(chances[end : end + _LASTING_STEPS])
        for start in range(max(end - _LONGEST_SWING_STEPS, 0), end):
            swing = chances[end] - chances[start]
            kept = (
                copysign(1, swing) * (afterwards - level)
                for level in (chances[start], usual[start])
            )
            lasting = min(abs(swing), *kept)
            if lasting >= _SMALLEST_SWING:
                candidates.append((lasting - _GAIN_PER_STEP * (end - start), start, end))

    chosen: list[tuple[int, int]] = []
    for _, start, end in sorted(candidates, reverse=True):
        if all(end <= other_start or start >= other_end for other_start, other_end in chosen):
            chosen.append((start, end))
    return sorted(chosen[:_MOST_POINTS])


def _join(parts: list[str]) -> str:
    return " and ".join([", ".join(parts[:-1]), parts[-1]]) if len(parts) > 1 else parts[0]


def _bases(count: int) -> str:
    return "a base" if count == 1 else f"{count} bases"


def _losses(change: dict[str, int], race: str) -> list[str]:
    losses = []
    if change["lost.bases"]:
        losses.append(_bases(change["lost.bases"]))
    if change["lost.workers"] >= _NOTABLE_WORKERS:
        losses.append(f"{change['lost.workers']} {_WORKERS[race]}")
    if change["lost.army_value"] >= _NOTABLE_VALUE:
        losses.append(f"army worth {change['lost.army_value']:,}")
    return losses


def _summary(game: Game, figures: Figures, start: int, end: int, setback_side: int) -> str:
    """Facts of the window, told from the side whose chance fell. They are not claimed as causes."""
    sides = (setback_side, 1 - setback_side)
    before, after = figures.features[:, start], figures.features[:, end]
    changes = (after - before).round().astype(int).tolist()
    clauses = []
    for side in sides:
        player = game.players[side]
        if losses := _losses(dict(zip(FEATURE_NAMES, changes[side], strict=True)), player.race):
            clauses.append(f"{player.name} lost {_join(losses)}")
    if clauses:
        return "; ".join(clauses)

    workers, army = (FEATURE_NAMES.index(name) for name in ("economy.workers", "total.army_value"))
    states = (
        f"{game.players[side].name} had {after[side, workers]:.0f} workers "
        f"and army worth {after[side, army]:,.0f}"
        for side in sides
    )
    return f"Few units were lost. {'; '.join(states)}"


def _first_informed_step(figures: Figures) -> int:
    """Where a resumed game's events begin late, the chance jumps as they arrive."""
    has_report = figures.features[0, :, FEATURE_NAMES.index("economy.supply_made")] > 0
    blind_steps = int(has_report.argmax()) if has_report.any() else 0
    return blind_steps + _USUAL_STEPS if blind_steps else 0


def find_turning_points(
    game: Game, figures: Figures, chances: Sequence[float]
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
                summary=_summary(game, figures, start, end, setback_side=0 if swing < 0 else 1),
            )
        )
    return tuple(points)
