"""`sc2 agent play`, and how the shipped agent plays."""

import json

import numpy as np
import pytest

from longgame import sc2
from longgame.sc2.agent.environment.seats import Seat, read_seats
from longgame.sc2.agent.judging.contest import play_seats
from longgame.sc2.agent.run import SEATS_FILE, SHIPPED, shipped_agent
from longgame.sc2.gamedata.catalog import RACES
from longgame.sc2.predictor.inputs import OWN_COLUMNS, column_of, total
from tests.sc2.support.games import played_game
from tests.sc2.support.script import at

RUSHES = {"Protoss": ("Zealot", 6), "Terran": ("Marine", 12), "Zerg": ("Zergling", 24)}


@pytest.fixture
def replay(tmp_path):
    script = played_game(0, seconds=400)
    script.seats[0].name = "[red]<b>Ann"
    return script.save(tmp_path / "game.SC2Replay")


def test_the_build_stands_beside_the_players_and_simulate_gives_its_times(longgame, replay):
    out, page = replay.with_name("agent.txt"), replay.with_name("agent.html")
    command = ["sc2", "agent", "play", replay, "--player", "[red]<b>Ann"]
    played = json.loads(longgame(*command, "--out", out, "--html", page, "--json").out)
    assert [minute["seconds"] for minute in played["real"]["minutes"]] == list(range(60, 361, 60))
    assert "SiegeTank" in {item["name"] for item in played["real"]["items"]}
    assert played["economy"][-1]["seconds"] == 360
    simulated = sc2.simulate(out, patch=played["patch"])
    starts = [item["started_seconds"] for item in played["items"]]
    assert starts == [item.started_seconds for item in simulated.items]
    assert "<th>[red]&lt;b&gt;Ann</th>" in page.read_text(encoding="utf-8")
    assert longgame(*command).out.count("[red]<b>Ann") == 2


def test_a_drone_that_is_becoming_a_building_is_no_worker(tmp_path):
    def report(*buildings):
        script = played_game(0, seconds=130)
        for name in buildings:
            script.start(at(55), name, 2, done=at(70))
        return sc2.play_agent(script.save(tmp_path / "game.SC2Replay"), player="Player2")

    plain, building = report(), report("Hatchery", "Extractor", "CreepTumor")
    assert building.real.minutes[0].workers[1] == plain.real.minutes[0].workers[1] - 2
    simulated = {point.seconds: point.workers for point in plain.economy}
    assert [minute.workers[0] for minute in plain.real.minutes] == [simulated[60], simulated[120]]


def test_the_agent_stops_with_the_real_game(replay):
    report = sc2.play_agent(replay, player="Player2", until="20:00")
    assert (report.race, report.economy[-1].seconds) == ("Zerg", 400)
    assert "stops there" in report.warnings[0]
    assert "only imitates" in report.warnings[1]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ([], "Add --player"),
        (["--player", "Player2", "--until", "soon"], "cannot play until"),
        (["--player", "Player2", "--run", "nowhere"], "not a longgame StarCraft II agent"),
    ],
)
def test_bad_input_gets_one_line(longgame, replay, options, cause):
    outcome = longgame("sc2", "agent", "play", replay, *options)
    assert outcome.status == 2
    assert cause in outcome.errors[0]


@pytest.mark.parametrize("race", RACES)
def test_the_shipped_agent_plays_a_whole_economy_and_answers_a_rush(race):
    stored = [
        it for it in read_seats(SHIPPED / SEATS_FILE) if it.race == race and it.seconds >= 360
    ]
    seats = []
    for is_rush in (False, True):
        for seat in stored[:12]:
            rows = seat.rows.copy()
            rows[:, OWN_COLUMNS.stop :] = 0
            name, count = RUSHES[RACES[rows[0, 4:7].argmax()]]
            rows[16:, column_of("seen", name)] = count * is_rush
            seats.append(Seat(seat.patch, rows))
    agent = shipped_agent()
    quiet, rushed = np.split(play_seats(agent, agent.agent, seats), 2)
    assert 40 <= total(quiet[:, -1], "own.worker").mean() <= 85
    assert total(quiet[:, -1], "own.tech_value").min() > 0 or race == "Terran"
    assert total(quiet[:, -1], "own.gas").min() >= 2
    assert total(quiet[:, -1], "own.army_value").mean() >= 400
    assert (
        total(rushed[:, 26], "own.army_value").mean() > total(quiet[:, 26], "own.army_value").mean()
    )
