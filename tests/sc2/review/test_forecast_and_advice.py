"""The shipped model's forecast, adviser and warnings, as `analyze` gives them."""

import numpy as np
import pytest

from longgame import sc2
from longgame.sc2.gamedata.catalog import ITEMS, item_number
from tests.sc2.support.games import played_game
from tests.sc2.support.script import Script, at


@pytest.fixture
def analyze(tmp_path):
    def review(script, **options):
        return sc2.analyze(script.save(tmp_path / "game.SC2Replay"), **options)

    return review


def names(guesses):
    return {guess.name for guess in guesses}


@pytest.mark.parametrize("view", ["observer", "player"])
def test_the_forecast_is_of_the_opponents_race_likeliest_first(analyze, view):
    opening = analyze(Script().report_until(at(15)).leave(at(15), 2), view=view)
    assert "Barracks" in names(opening.steps[0].forecast[1])
    review = analyze(played_game(0), view=view)
    for step in review.steps:
        for forecast, opponent in zip(step.forecast, review.game.players[::-1], strict=True):
            assert {ITEMS[item_number(name)].race for name in names(forecast)} <= {opponent.race}
            chances = [guess.probability for guess in forecast]
            assert chances == sorted(chances, reverse=True)


def test_the_observer_forecasts_nothing_that_is_not_new(analyze):
    review = analyze(played_game(0))
    for step in review.steps:
        for forecast, opponent in zip(step.forecast, review.game.players[::-1], strict=True):
            had = [build for build in opponent.build_order if build.seconds <= step.seconds]
            assert not names(forecast) & names(had)


def test_advice_is_the_same_in_both_views(analyze):
    observer, player = (analyze(played_game(0), view=view) for view in ("observer", "player"))
    assert any(step.advice[0] for step in observer.steps)
    assert [step.advice for step in observer.steps] == [step.advice for step in player.steps]


def test_unknown_units_and_upgrades_change_no_prediction_and_are_named(analyze):
    script = played_game(0)
    for seconds in range(20, 120, 10):
        script.born(at(seconds), "HyperTank", 1, ability="FactoryTrain")
    script.upgrade(at(60), "HyperDrive", 1)
    plain, strange = analyze(played_game(0)), analyze(script)
    chances = ([step.win_probability for step in review.steps] for review in (plain, strange))
    np.testing.assert_array_equal(*chances)
    (warning,) = set(strange.warnings) - set(plain.warnings)
    assert "does not know Hyper Drive, Hyper Tank" in warning


@pytest.mark.parametrize(
    ("version", "seconds", "expected"),
    [
        ((4, 11, 4, 78285), 200, None),
        ((6, 1, 0, 99999), 200, "None of the model's"),
        ((5, 0, 14, 93333), 200, "patch 5.0.14 or later"),
        ((3, 1, 0, 39576), 200, "patch 3.1.0 or earlier"),
        ((4, 11, 4, 78285), 3000, "few games that went past"),
    ],
)
def test_a_game_unlike_the_training_games_gets_a_warning(analyze, version, seconds, expected):
    script = played_game(0, seconds)
    script.version = version
    warnings = analyze(script).warnings
    assert [expected in warning for warning in warnings] == ([True] if expected else [])


def test_a_model_warns_of_a_matchup_that_it_never_saw(analyze, run):
    review = analyze(played_game(0, races=("Zerg", "Zerg")), model=sc2.Model(run))
    assert "The model learnt from no ZvZ games." in review.warnings
