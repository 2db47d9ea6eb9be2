"""Habits, ratings and openings over many games, and what is said of them."""

import random

import pytest
from scipy import stats

from longgame import sc2
from longgame.sc2.history import findings
from longgame.sc2.history.game_summary import GameSummary, PlayerSummary
from longgame.sc2.history.habits.comparison import Average, habit_trends
from longgame.sc2.history.habits.measures import HABIT_BY_KEY, measure_habits
from longgame.sc2.history.habits.sentences import improvement_sentences, losing_sentences
from longgame.sc2.history.habits.significance import (
    Observation,
    chance_of_so_many_losses,
    rank_score,
)
from longgame.sc2.history.players import PlayerGame
from longgame.sc2.replay.files.sources import Source
from tests.sc2.review.scripted import kill, review
from tests.sc2.support.script import Script, at


def played(won, against="Zerg", opening="", workers=12, **habits):
    players = (
        PlayerSummary("Ann", "a", "Terran", "win" if won else "loss", "", habits=habits),
        PlayerSummary("Bob", "b", against, "loss" if won else "win", opening),
    )
    summary = GameSummary("id", None, 400, "Map", ("id",), players, (50,), "", (), workers)
    return PlayerGame(Source("game", "", (), ""), summary, side=0)


def trend_of(key, games):
    return next(trend for trend in habit_trends(games) if trend.key == key)


def test_each_habit_counts_only_the_first_six_minutes():
    script = Script()
    for seconds in (20, 40, 355, 365):
        script.born(at(seconds), "SCV", 1)
        script.born(at(seconds), "Marine", 1)
    kill(script, 100, 2, "SCV", 1)
    kill(script, 370, 3, "SCV", 1)
    script.start(at(100), "CommandCenter", 1, (60, 30))
    script.start(at(380), "Hatchery", 2, (120, 150))

    def economy(loop, player):
        is_blocked = player == 1 and loop > at(340)
        return {"supply_used": 15 if is_blocked else 12, "minerals": 9000 if loop > at(360) else 80}

    found = review(script, [0.5] * 40, economy=economy)
    habits = measure_habits(found, 0)
    assert {key: figure for key, figure in habits.items() if not key.endswith("_cost")} == {
        "workers_made": 3 + 5,  # `kill` makes its victims too
        "workers_lost": 2,
        "blocked_seconds": pytest.approx(20, abs=4),
        "unspent": 80,
        "second_base_seconds": 100,
        "army_worth": 150,
    }
    assert "second_base_seconds" not in measure_habits(found, 1)
    assert measure_habits(review(Script(), [0.5] * 35), 0) == {}


def test_the_tests_agree_with_scipy():
    chance = random.Random(0)
    chosen, others = ([chance.randrange(9) + shift for _ in range(12)] for shift in (2, 0))
    observations = [Observation(figure, True, "") for figure in chosen]
    observations += [Observation(figure, False, "") for figure in others]
    expected = stats.mannwhitneyu(
        chosen, others, alternative="greater", use_continuity=False, method="asymptotic"
    )
    assert stats.norm.sf(rank_score(observations)) == pytest.approx(expected.pvalue)
    exact = stats.fisher_exact([[5, 1], [4, 9]], alternative="greater")
    assert chance_of_so_many_losses(5, 6, 9, 19) == pytest.approx(exact.pvalue)


def test_a_habit_that_goes_with_losing_and_one_that_improves_are_named():
    games = [
        played(number % 2, blocked_seconds=10 if number % 2 else 40, workers_made=20 + number)
        for number in range(20)
    ]
    assert list(losing_sentences(habit_trends(games))) == [
        "Worse in your losses: supply blocks by 6:00. "
        "The average is 40 s in 10 losses, and 10 s in 10 wins."
    ]
    assert list(improvement_sentences(habit_trends(games))) == [
        "Better lately: workers made by 6:00. "
        "The average is 34.5 in your newer 10 games, and was 24.5 before."
    ]
    assert trend_of("workers_made", games[::-1]).lately == "worse"


def test_nothing_is_said_of_few_games():
    games = [played(number > 3, workers_made=10 * number) for number in range(9)]
    trend = trend_of("workers_made", games)
    assert (trend.in_losses, trend.lately) == ("too_few_games", "too_few_games")
    assert "takes 5 wins and 5 losses" in next(losing_sentences([trend]))


@pytest.mark.parametrize("change", [{"against": "Protoss"}, {"workers": 8}])
def test_another_matchup_or_start_is_no_change_of_habit(change):
    games = [played(True, workers_made=40 + number % 3) for number in range(12)]
    games += [played(False, workers_made=25 + number % 3, **change) for number in range(12)]
    trend = trend_of("workers_made", games)
    assert (trend.in_losses, trend.lately) == ("unclear", "unclear")


def test_each_matchup_has_its_own_averages():
    games = [played(True, unspent=100), played(False, unspent=300), played(True)]
    games.append(played(True, "Protoss", unspent=50))
    zerg, protoss = trend_of("unspent", games).by_matchup
    assert (zerg.name, zerg.all, zerg.losses) == ("TvZ", Average(2, 200), Average(1, 300))
    assert (protoss.name, protoss.wins, protoss.losses) == ("TvP", Average(1, 50), Average(0, None))


def test_luck_is_seldom_named():
    chance, false_alarms = random.Random(0), 0
    for _ in range(300):
        games = [
            played(
                chance.random() < 0.5,
                chance.choice(["Zerg", "Protoss", "Terran"]),
                **{key: chance.expovariate(0.1) for key in HABIT_BY_KEY},
            )
            for _ in range(30)
        ]
        false_alarms += any(trend.lately != "unclear" for trend in habit_trends(games))
    assert false_alarms / 300 < 0.06


def test_an_opening_is_named_only_if_it_wins_more_than_its_race():
    usual = [played(number % 5, opening="Hatchery") for number in range(20)]
    rushes = [played(False, opening="Pool") for _ in range(7)]
    hard_race = [played(False, "Protoss", opening) for opening in ["Forge", "Nexus"] * 7]
    assert findings.hard_openings(usual + rushes + hard_race) == (
        findings.WinLoss("Pool", 7, 0, 7),
    )
    assert findings.hard_openings(usual + rushes[:4]) == ()


def test_a_real_thrown_lead_is_timed_as_in_its_verdict(real_data):
    replay = real_data / "ladder/one-player/c22eff532876.SC2Replay"
    (game,) = sc2.trends(replay, player="Player2001").rewatch
    assert (game.best_chance, game.best_seconds) == (0.96, 920)
    assert "came back from 4% at 15:20" in sc2.analyze(replay).verdict_figures


def test_a_summary_keeps_the_verdicts_low_point_unrounded():
    script = Script()
    kill(script, 25, 10, "Marine", 1)
    kill(script, 125, 20, "Roach", 2)
    found = review(script, [0.5] * 3 + [0.104] * 3 + [0.096] * 3 + [0.5] * 3 + [0.9] * 6)
    assert "came back from 10% at 1:10" in found.verdict_figures
    loser = PlayerGame(Source("game", "", (), ""), GameSummary.of(found), side=1)
    ((_, entry),) = findings.worth_rewatching([loser])
    assert (entry.best_chance, entry.best_seconds) == (0.9, 70)
