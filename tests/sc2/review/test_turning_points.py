import numpy as np
import pytest

from longgame.sc2.dataset.features import compute_figures
from longgame.sc2.review.curve import curve_lines
from longgame.sc2.review.turning_points import TurningPoint, find_turning_points, lasting_swings
from tests.sc2.support.script import Script, at


@pytest.mark.parametrize(
    ("chances", "swings"),
    [
        ([0.5] * 20, []),
        ([0.5] * 5 + [0.35] + [0.2] * 14, [(4, 6)]),
        ([0.5] * 5 + [0.2] + [0.5] * 14, []),
        (np.linspace(0.5, 0.2, 40), []),
        ([0.5] * 3 + [0.3] * 12 + [0.9] * 5, [(2, 3), (14, 15)]),
    ],
    ids=["flat", "drop", "blip", "drift", "comeback"],
)
def test_only_swings_that_last_are_found(chances, swings):
    assert lasting_swings(chances) == swings


def turning_points(script, chances):
    timeline = script.report_until(at(60)).leave(at(61), 1).timeline()
    return find_turning_points(timeline.game, compute_figures(timeline), chances)


def test_the_summary_gives_the_losses_within_the_swing():
    script = Script()
    for seconds in (15, 22, 24, 26, 28, 45):
        script.die(at(seconds), script.born(at(1), "SCV", 1), killer_player=2)
    for _ in range(3):
        script.die(at(25), script.born(at(1), "Roach", 2), killer_player=1)
    summary = "Ann lost 4 SCVs; Bob lost army worth 300"
    found = turning_points(script, [0.5, 0.5, 0.2, 0.2, 0.2, 0.2])
    assert found == (TurningPoint(seconds=20, end_seconds=30, swing=-0.3, summary=summary),)


def test_a_swing_without_a_fight_gives_the_state_and_no_cause():
    script = Script()
    script.born(at(25), "Thor", 1)
    (point,) = turning_points(script, [0.5, 0.5, 0.7, 0.7, 0.7, 0.7])
    assert point.summary == (
        "Few units were lost. Bob had 12 workers and army worth 0; "
        "Ann had 12 workers and army worth 500"
    )


def test_the_curve_is_filled_up_to_the_chance():
    assert curve_lines([1, 1, 0.5, 0.5, 0.25, 0.25, 0, 0], width=14, ascii_only=True) == [
        "100% |##",
        "     |##",
        "     |##",
        " 50% |##......",
        "     |####",
        "     |####",
        "     |######",
        "  0% |######",
        "      ",
    ]
