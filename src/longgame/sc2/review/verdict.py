"""Where a game was decided, in a sentence or two."""

from collections.abc import Sequence

from longgame.sc2.dataset.records import SHORTEST_RATED_SECONDS
from longgame.sc2.dataset.steps import STEP_SECONDS
from longgame.sc2.replay.timeline import Game
from longgame.sc2.review.swings import SHARP
from longgame.sc2.review.turning_points import TurningPoint
from longgame.sc2.review.wording import clock, short_names

# A chance below this, held for half a minute, is far behind; one above its mirror, far ahead.
FAR_BEHIND = 0.25
_HELD_STEPS = 3
# A swing has decided the game if it leaves the winner this far ahead, and never behind again.
_AHEAD, _NOT_BEHIND = 0.6, 0.45
# A small swing must leave the winner further ahead than that.
_LARGE_SWING, _WELL_AHEAD = 0.2, 0.65


def low_point(chances: Sequence[float]) -> tuple[float, float]:
    """The lowest chance that was not passed for half a minute, and its time in seconds."""
    starts = range(max(len(chances) - _HELD_STEPS, 0) + 1)
    windows = (range(start, min(start + _HELD_STEPS, len(chances))) for start in starts)
    highest = (max(window, key=chances.__getitem__) for window in windows)
    step = min(highest, key=chances.__getitem__)
    return chances[step], float((step + 1) * STEP_SECONDS)


def decisive_point(points: Sequence[TurningPoint], chances: Sequence[float]) -> TurningPoint | None:
    """The earliest swing to the winner that was never undone. `chances` are the winner's."""
    for point in points:
        start, end = point.steps
        gain = chances[end] - chances[start]
        is_lead = gain > 0 and chances[end] >= (_AHEAD if gain >= _LARGE_SWING else _WELL_AHEAD)
        if is_lead and min(chances[end:]) >= _NOT_BEHIND:
            return point
    return None


def _how_it_went(loser: str, points: Sequence[TurningPoint], chances: Sequence[float]) -> str:
    losers_chances = [1 - chance for chance in chances]
    point = decisive_point(points, chances)
    if point is None and chances[-1] < _AHEAD:
        return (
            f"The replay's figures do not show why: at {clock(len(chances) * STEP_SECONDS)} "
            f"the model still gave {loser} {losers_chances[-1]:.0%}."
        )
    if point is None:
        even_steps = [step for step, chance in enumerate(chances, start=1) if chance < _AHEAD]
        since = clock((max(even_steps, default=0) + 1) * STEP_SECONDS)
        return (
            f"No one moment decided it: {loser} was behind from {since} on, "
            f"and ended at {losers_chances[-1]:.0%}."
        )
    start, end = point.steps
    change = f"{loser}'s chance fell from {point.change(losers_chances)}"
    if end - start > SHARP.longest_steps:
        return f"It slipped away over {point.window}, as {change}. {point.summary}"
    return f"It turned for good at {point.window}, when {change}. {point.summary}"


def find_verdict(game: Game, points: Sequence[TurningPoint], chances: Sequence[float]) -> str:
    """`chances` are the first player's, step by step."""
    names = short_names(game)
    if game.winner is None:
        if not chances:
            return "The replay names no winner."
        return f"The replay names no winner. {names[0]} ended at {chances[-1]:.0%}."
    winner, loser = names[game.winner], names[1 - game.winner]
    if len(chances) * STEP_SECONDS < SHORTEST_RATED_SECONDS and not points:
        return f"{winner} won within two minutes, too early for the figures to show why."
    winners_chances = [1 - chance if game.winner else chance for chance in chances]
    lowest, seconds = low_point(winners_chances)
    result = f"{winner} won."
    if lowest < FAR_BEHIND and winners_chances[-1] >= _AHEAD:
        result = f"{winner} came back from {lowest:.0%} at {clock(seconds)}."
    return f"{result} {_how_it_went(loser, points, winners_chances)}"
