import json
import os
import subprocess
import sys

import pytest

from longgame import LonggameError, sc2
from longgame.sc2.gamedata.catalog import ITEMS, item_number
from tests.sc2.support.games import played_game, save_games
from tests.sc2.support.script import Script, Seat


@pytest.fixture
def replay(tmp_path):
    return played_game(0).save(tmp_path / "래더 games" / "a.SC2REPLAY")


def bad_files():
    whole = played_game(0)
    return {
        "not a 1v1 game": Script(*[Seat("A", "Zerg")] * 4).report_until(500).to_bytes(),
        "no tracker events": whole.to_bytes(tracker=b""),
        "cut short": whole.to_bytes()[:-200],
        "empty": b"",
        "not a StarCraft II replay": b"<html>Not found</html>",
    }


def test_the_json_follows_the_contract(longgame, replay):
    outcome = longgame("sc2", "analyze", replay, "--json")
    review = json.loads(outcome.out)
    assert outcome.status == 0
    assert review == sc2.analyze(replay).to_json()
    assert list(review) == [
        *("schema", "file", "patch", "map", "duration_seconds", "view", "warnings"),
        *("players", "steps", "turning_points", "verdict", "decided_seconds", "no_comparison"),
        *("verdict_figures", "me"),
    ]
    assert (review["schema"], review["file"], review["view"]) == (1, str(replay), "observer")
    assert [step["seconds"] for step in review["steps"]] == list(range(10, 201, 10))
    assert list(review["players"][0]) == [
        *("name", "race", "result", "build_order", "key_timings", "rating", "apm"),
        *("mistakes", "mistakes_note", "pace"),
    ]
    first_build = review["players"][0]["build_order"][0]
    assert list(first_build) == ["name", "seconds", "started_seconds", "supply"]

    for step in review["steps"]:
        assert sum(step["win_probability"]) == pytest.approx(1, abs=1e-9)
        for player, builds in zip(review["players"], step["next_builds"], strict=True):
            chances = [build["probability"] for build in builds]
            assert len(chances) == 5
            assert chances == sorted(chances, reverse=True)
            items = [ITEMS[item_number(build["name"])] for build in builds]
            assert all(item.race == player["race"] and item.role != "worker" for item in items)


def test_the_player_view_gives_each_player_their_own_chance(longgame, replay):
    review = json.loads(longgame("sc2", "analyze", replay, "--json", "--view", "player").out)
    assert review["view"] == "player"
    assert any(abs(sum(step["win_probability"]) - 1) > 0.01 for step in review["steps"])
    assert "Player2's chance to win" in longgame("sc2", "analyze", replay, "--view", "player").out
    with pytest.raises(LonggameError, match="choose observer or player"):
        sc2.analyze(replay, view="caster")


def test_the_summary_has_the_curve_and_the_builds(longgame, replay):
    text = longgame("sc2", "analyze", replay).out
    for part in ("Player1 (Terran, lost) vs Player2 (Zerg, won)", " 50% |", "█", "Siege Tank"):
        assert part in text


def test_a_model_of_ones_own_is_used(longgame, replay, run):
    review = json.loads(longgame("sc2", "analyze", replay, "--json", "--model", run).out)
    assert review == sc2.analyze(replay, model=sc2.Model(run)).to_json()
    for path in (run, str(run)):
        assert review == sc2.analyze(replay, model=path).to_json()
    with pytest.raises(LonggameError, match="check the path"):
        sc2.analyze(replay, model="no such run")
    assert review["steps"] != sc2.analyze(replay).to_json()["steps"]


@pytest.mark.parametrize("seconds", [3, 12, 25])
def test_a_game_of_seconds_is_analysed(longgame, tmp_path, seconds):
    path = played_game(0, seconds).save(tmp_path / "short.SC2Replay")
    assert len(sc2.analyze(path).steps) == seconds // 10
    outcome = longgame("sc2", "analyze", path)
    assert outcome.status == 0
    assert ("nothing to predict" in outcome.err) == (seconds < 10)


@pytest.mark.parametrize("cause", bad_files())
def test_a_bad_file_gets_one_line(longgame, tmp_path, cause):
    path = tmp_path / "bad.SC2Replay"
    path.write_bytes(bad_files()[cause])
    outcome = longgame("sc2", "analyze", path)
    assert (outcome.status, outcome.out) == (2, "")
    (line,) = outcome.err.splitlines()
    assert line.startswith(f"error: {path}: ")
    assert cause in line.removeprefix(f"error: {path}")


def test_in_a_folder_the_rest_go_on(longgame, tmp_path):
    for number, data in enumerate(bad_files().values()):
        (tmp_path / f"bad{number}.SC2Replay").write_bytes(data)
    good = save_games(tmp_path / "season/week", range(2))
    (tmp_path / "notes.txt").touch()
    (tmp_path / "season/again").symlink_to(tmp_path)

    outcome = longgame("sc2", "analyze", tmp_path, "--json")
    lines = [json.loads(line) for line in outcome.out.splitlines()]
    assert (outcome.status, len(outcome.errors)) == (1, 5)
    assert [sorted(line) for line in lines[:5]] == [["error", "file", "schema"]] * 5
    assert [line["file"] for line in lines[5:]] == list(map(str, good))
    assert longgame("sc2", "analyze", tmp_path).out.count("chance to win") == 2


def test_names_stay_text(longgame, tmp_path):
    script = played_game(0)
    script.seats[0].name, script.map = "[red]해적:smile:\x1b[2J", "[/b]\u202eMap\n"
    path = script.save(tmp_path / "a.SC2Replay")
    text = longgame("sc2", "analyze", path).out
    assert "[red]해적:smile:\\x1b[2J (Terran" in text
    assert "[/b]\\u202eMap\\n, " in text
    assert "\x1b" not in text
    assert sc2.analyze(path).to_json()["players"][0]["name"] == script.seats[0].name


def run_command(*arguments, **environment):
    command = [sys.executable, "-m", "longgame", *map(str, arguments)]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, check=True)


def test_a_narrow_ascii_terminal_gets_a_curve(replay):
    result = run_command("sc2", "analyze", replay, PYTHONIOENCODING="ascii", COLUMNS="40")
    lines = result.stdout.decode("ascii").splitlines()
    assert any(line.startswith("  0% |##") for line in lines)
    assert max(map(len, lines)) <= 40
