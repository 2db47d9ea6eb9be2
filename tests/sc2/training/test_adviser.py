"""Games in which one unit wins, and the other is built more often."""

import random

import pytest

from longgame import sc2
from tests.sc2.support.script import LOSS, WIN, Script, Seat, at


def game_with_one_choice(seed):
    """At 2:05 the first player makes a Reaper and wins, or more often a Marine and loses."""
    wins = random.Random(seed).random() < 0.35
    results = (WIN, LOSS) if wins else (LOSS, WIN)
    script = Script(Seat("Ann", "Terran", results[0]), Seat("Bob", "Zerg", results[1]))
    script.saved_at += seed
    script.start(at(1) + seed % 100, "Barracks", 1, done=at(8))
    script.born(at(125), "Reaper" if wins else "Marine", 1)
    return script.report_until(at(140)).leave(at(141), 2 if wins else 1)


@pytest.mark.usefixtures("tiny_presets")
def test_the_adviser_prefers_what_wins_to_what_is_usual(tmp_path):
    for seed in range(100):
        game_with_one_choice(seed).save(
            tmp_path / "in" / ("train" if seed < 80 else "test") / f"{seed}.SC2Replay"
        )
    sc2.ingest(tmp_path / "in", tmp_path / "data")
    sc2.train(tmp_path / "data", tmp_path / "run", epochs=20, learning_rate=0.01)

    review = sc2.analyze(tmp_path / "in/test/99.SC2Replay", model=sc2.Model(tmp_path / "run"))
    step = review.steps[9]
    assert (step.next_builds[0][0].name, step.advice[0][0].name) == ("Marine", "Reaper")
    advice = sc2.evaluate(tmp_path / "run", tmp_path / "data")["advice"]
    assert advice["gain"] > 0 > advice["baseline_gain"]
    assert advice["lead_interval"][0] > 0
