from datetime import UTC, datetime

import pytest

from longgame import sc2
from longgame.sc2.replay.reader import parse_replay
from tests.sc2.support.encoding import encode_events
from tests.sc2.support.games import played_game
from tests.sc2.support.script import LOSS, UNDECIDED, WIN, Script, Seat, at


def test_the_facts_of_a_game():
    script = Script(
        Seat("&lt;T1&gt;<sp/>해적", "Protoss", LOSS, account=77, race_name="프로토스"),
        Seat("Bob", "Zerg", WIN, race_name="저그"),
    ).report_until(2240)
    game = script.timeline().game
    assert [player.name for player in game.players] == ["<T1> 해적", "Bob"]
    assert [player.race for player in game.players] == ["Protoss", "Zerg"]
    assert [player.account for player in game.players] == ["2-S2-1-77", ""]
    assert (game.winner, game.patch, game.map) == (1, "5.0.6.83830", "Test Plains")
    assert game.duration_seconds == 100
    assert game.played_at == datetime(2019, 9, 7, 0, 36, 20, tzinfo=UTC)
    assert game.warnings == ()


def test_a_map_keeps_its_id_in_another_language_and_region():
    english, korean = Script().report_until(500), Script().report_until(500)
    korean.map, korean.map_handle = "평원", korean.map_handle.replace(b"EU", b"KR")
    assert english.timeline().game.map_id == korean.timeline().game.map_id != ""


def test_supply_is_scaled_and_negative_figures_are_kept():
    script = Script()
    script.report(1, 1, supply_used=13.5, minerals_lost_technology=-113)
    script.report(1, 2)
    economy = script.timeline().economy[0]
    assert economy["supply_used"].tolist() == [13.5]
    assert economy["minerals_lost_technology"].tolist() == [-113]


@pytest.mark.parametrize(
    ("version", "rates"), [((3, 2, 0, 41743), [700, 160]), ((3, 1, 4, 41219), [500, 114])]
)
def test_income_is_by_the_players_clock_in_every_patch(version, rates):
    script = Script()
    script.version = version
    script.report(1, 1, minerals_per_minute=rates[0], gas_per_minute=rates[1])
    script.report(1, 2)
    economy = script.timeline().economy[0]
    assert (economy["minerals_per_minute"][0], economy["gas_per_minute"][0]) == (700, 160)


@pytest.mark.parametrize("leave_loop", [1000, 960], ids=["between reports", "at a report"])
def test_the_game_ends_when_the_first_player_leaves(leave_loop):
    script = Script().report_until(5000).leave(leave_loop, 2).leave(5000, 1)
    script.born(1200, "Marine", 1)
    script.recorded_loops = 300_000
    timeline = script.timeline()
    assert timeline.end_loop == leave_loop
    assert timeline.game.duration_seconds == pytest.approx(300_000 / 22.4, abs=0.05)
    assert timeline.game.players[0].build_order == ()
    first, second = timeline.economy
    assert first.loops.tolist() == second.loops.tolist()
    assert second.loops.max() < leave_loop


def test_without_a_departure_the_header_does_not_stretch_the_game():
    script = Script().report_until(960)
    script.recorded_loops = 2**40
    assert script.timeline().end_loop == 960 + 160


def test_an_event_stamped_in_the_past_loses_nothing():
    script = Script().report_until(960)
    script.born(900, "Marine", 1)
    events = sorted(script.events, key=lambda event: event[0])
    events.insert(-4, (0, 9, {0: 1, 1: 1}))
    timeline = parse_replay(script.to_bytes(tracker=encode_events(events)))
    assert [build.name for build in timeline.game.players[0].build_order] == ["Marine"]
    assert timeline.economy[0].loops.tolist() == [1, 160, 320, 480, 640, 800, 960]


def test_an_impossible_clock_is_refused():
    script = Script().report_until(960)
    script.born(2**31, "Marine", 1)
    with pytest.raises(sc2.ReplayError, match="longest game possible"):
        script.timeline()


@pytest.mark.parametrize("results", [(WIN, WIN), (LOSS, LOSS), (UNDECIDED, UNDECIDED)])
def test_a_game_without_one_winner_is_read(results):
    seats = [Seat("A", "Terran", result) for result in results]
    game = Script(*seats).report_until(500).timeline().game
    assert game.winner is None
    assert game.warnings == ("The replay does not name one winner.",)


def test_unusual_starts_and_speeds_are_warned_of():
    script = Script(workers=8).report_until(500)
    script.speed = 2
    workers, speed = script.timeline().game.warnings
    assert "start with 8 workers" in workers
    assert "Faster" in speed


def test_old_coordinates_count_blocks_of_four():
    script = Script().report_until(500)
    script.version = (2, 0, 8, 25604)
    marine = script.born(100, "Marine", 1, (10, 20))
    script.fight(240, {marine: (11, 21)})
    timeline = script.timeline()
    assert timeline.births[-1][["x", "y"]].tolist() == (40, 80)
    assert timeline.positions[-1][["x", "y"]].tolist() == (44, 84)


def test_observers_listed_as_players_are_left_out():
    seats = (Seat("Caster", None), Seat("Ann", "Terran", LOSS), Seat("Bob", "Zerg", WIN))
    script = Script(*seats, start_loop=500).report_until(3000).leave(700, 1).leave(2500, 2)
    script.born(900, "Drone", 3)
    timeline = script.timeline()
    assert [player.name for player in timeline.game.players] == ["Ann", "Bob"]
    assert timeline.end_loop == 2500
    assert [len(player.build_order) for player in timeline.game.players] == [0, 1]
    assert "Play starts 22 seconds" in timeline.game.warnings[0]


def test_a_resumed_game_without_its_beginning_is_read_with_a_warning():
    script = played_game(0, races=("Protoss", "Zerg"))
    script.seats[0].race_name = "프로토스"
    script.events = [event for event in script.events if event[0] >= at(100)]
    game = script.timeline().game
    assert [player.race for player in game.players] == ["Protoss", "Zerg"]
    assert "resumed from a replay" in game.warnings[0]


@pytest.mark.parametrize(
    ("seats", "cause"),
    [
        ([Seat("A", "Terran", team=number // 2) for number in range(4)], "4 players"),
        ([Seat("A", "Zerg") for _ in range(3)], "3 players"),
        ([Seat("A", "Terran")], "no opponent"),
        ([Seat("A", None), Seat("B", None)], "arcade"),
        ([Seat("A", "Zerg"), Seat("B", "Zerg"), Seat("Amon", None, human=False)], "co-op"),
        ([Seat("A", race, team=team) for team in (0, 1) for race in ("Zerg", None)], "archon mode"),
    ],
)
def test_other_kinds_of_game_are_refused_by_name(seats, cause):
    with pytest.raises(sc2.ReplayError, match=f"not a 1v1 game .*{cause}"):
        Script(*seats).report_until(500).timeline()


@pytest.mark.parametrize(
    ("version", "cause"),
    [((1, 5, 2, 22875), "patch 1.5.2.22875"), ((4, 1, 2, 60604), "anonymised")],
)
def test_a_replay_without_tracker_events_says_why(version, cause):
    script = Script()
    script.version = version
    with pytest.raises(sc2.ReplayError, match=f"no tracker events .*{cause}"):
        parse_replay(script.to_bytes(tracker=b""))


@pytest.mark.parametrize("zeros", [4, 16, 32, 50, 64, 500])
def test_a_replay_whose_tail_is_zeros_is_damaged(zeros):
    data = Script().report_until(500).to_bytes()
    with pytest.raises(sc2.ReplayError, match="damaged replay"):
        parse_replay(data[:-zeros] + bytes(zeros))


def test_the_computer_is_told_from_a_person():
    script = Script(Seat("Ann", "Terran"), Seat("A.I. 1 (Easy)", "Zerg", human=False))
    players = script.report_until(500).timeline().game.players
    assert [player.is_computer for player in players] == [False, True]


def test_errors_name_the_file(tmp_path):
    with pytest.raises(sc2.ReplayError, match=r"absent\.SC2Replay: No such file"):
        sc2.read_replay(tmp_path / "absent.SC2Replay")


def test_recordings_of_one_game_share_an_id():
    winners, observers = played_game(1), played_game(1).cut(at(150))
    winners.recorded_loops, winners.saved_at = 9000, 132_122_901_905_300_070
    winners.seats[0].name = "Renamed"
    ids = [script.timeline().game_id for script in (played_game(1), winners, observers)]
    assert ids == [ids[0]] * 3
    assert played_game(2).timeline().game_id != ids[0]
