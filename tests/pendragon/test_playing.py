"""`evaluate` and `watch`, with the shipped team and the baseline."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from longgame.core.sampling import wilson
from longgame.pendragon import Level, evaluate, watch
from longgame.pendragon.teams import SHIPPED

EXAMPLES = Path(__file__).parents[2] / "examples" / "pendragon"


@pytest.mark.parametrize(
    ("level", "floor"), [("easy", 0.995), ("hard", 0.84), ("hard-printed", 0.4)]
)
def test_the_shipped_team_keeps_its_strength(level, floor):
    assert evaluate(level=level, games=8000).interval[1] > floor


def test_the_shipped_team_plays_a_level_it_never_saw():
    level = EXAMPLES / "long.toml"
    assert evaluate(level=level, games=1000).win_rate > 0.5
    assert evaluate("random", level, games=1000).win_rate < 0.05


def test_wilsons_interval_matches_newcombes_worked_examples():
    assert wilson(81, 263) == pytest.approx((0.2553, 0.3662), abs=5e-5)
    assert wilson(0, 20) == pytest.approx((0, 0.1611), abs=5e-5)
    assert wilson(20, 20) == pytest.approx((0.8389, 1), abs=5e-5)


def test_json_follows_the_contract_and_the_seed(longgame):
    def result(seed):
        options = ["--level", "easy", "--games", 3000, "--seed", seed, "--json"]
        return json.loads(longgame("pendragon", "evaluate", "random", *options).out)

    first = result(1)
    assert list(first) == ["schema", "level", "games", "win_rate", "interval", "mean_turns"]
    assert (first["level"], first["games"]) == ("easy", 3000)
    assert first["interval"][0] < first["win_rate"] < first["interval"][1]
    assert first["mean_turns"] == pytest.approx(11.55, abs=0.15)
    assert result(1) == first != result(2)


def test_the_text_result_stands_beside_random_play(longgame):
    heading, team, baseline = longgame("pendragon", "evaluate", "--games", 500).out.splitlines()
    assert heading == "hard, 500 games"
    assert f"wins {evaluate(games=500).win_rate:.2%}" in team
    assert baseline.startswith(f"Random play  wins {evaluate('random', games=500).win_rate:.2%}")


@pytest.mark.parametrize("team", [None, "random"])
def test_a_replay_adds_up(team):
    replay = watch(team, "hard", seed=4)
    assert replay == watch(team, "hard", seed=4) != watch(team, "hard", seed=5)
    for turn in replay.turns:
        assert turn.end.team_hp == max(0, turn.start.team_hp - turn.damage_taken)
        if turn.end.waves_cleared == turn.start.waves_cleared:
            assert turn.end.enemy_hp == pytest.approx(turn.start.enemy_hp - turn.damage_dealt)
        assert turn.fired == tuple(hero.name for hero in turn.ready.heroes if hero.gauge >= 100)
        assert turn.pick.chosen.label == ", ".join(turn.hand[at].label for at in turn.played)
        for choice in (*turn.skills, turn.pick):
            assert sum(option.probability for option in choice.options) == pytest.approx(
                1, abs=1e-4
            )
    last = replay.turns[-1].end
    assert replay.won == (last.waves_cleared == 3 and last.team_hp > 0)


def test_ticket_heroes_hold_extra_passes_in_the_first_wave():
    merlin, ishtar, _ = watch("random", Level(heroes=("Merlin", "Ishtar", "Nero"))).turns[0].skills
    assert [option.probability * 8 for option in ishtar.options] == [5, 1, 1, 1]
    assert [option.probability * 24 for option in merlin.options] == pytest.approx(
        [15, 3, 3, 1, 1, 1]
    )
    assert merlin.options[-1].label.startswith("skill 3 on Nero: ally's Buster +80%")


def test_names_stay_text_in_the_terminal_and_the_page(longgame, tmp_path):
    name = r"<i>[red]:smile:\u001b[2J"
    level, page = tmp_path / "level.toml", tmp_path / "battle.html"
    level.write_text(
        f'name = "{name}"\nheroes = ["{name}", "Nero", "Nero"]\n[[hero]]\nname = "{name}"'
    )
    turns = len(watch("random", level).turns)

    text = longgame("pendragon", "watch", "random", "--level", level).out
    assert r"<i>[red]:smile:\x1b[2J" in text
    assert "\x1b" not in text
    assert text.count("  Hand ") == turns

    assert longgame("pendragon", "watch", "random", "--level", level, "--html", page).status == 0
    html = page.read_text(encoding="utf-8")
    assert "&lt;i&gt;[red]" in html
    assert "<i>[red]" not in html
    assert html.count('class="hand"') == turns


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["evaluate", "nowhere"], "nowhere: not a Pendragon team"),
        (["evaluate", "--level", "hrad"], "did you mean 'hard'?"),
        (["evaluate", "--level", "missing.toml"], "missing.toml: neither"),
        (["evaluate", "--games", 0], "cannot play 0 games"),
        (["watch", "--seed", -1], "cannot use the seed -1"),
        (["watch", "--level", EXAMPLES / "merlin.toml"], "has Merlin, Ishtar, Nero; train a team"),
    ],
)
def test_bad_input_gets_one_line(longgame, arguments, message):
    outcome = longgame("pendragon", *arguments)
    assert (outcome.status, outcome.out, len(outcome.errors)) == (2, "", 1)
    assert message in outcome.errors[0]


@pytest.mark.parametrize(
    ("file", "damage", "message"),
    [
        ("picker.onnx", lambda data: data[:-1], "picker.onnx: missing or damaged"),
        ("team.json", lambda data: data.replace(b'"player"', b"3"), "team.json: damaged"),
    ],
)
def test_a_damaged_team_is_refused(longgame, tmp_path, file, damage, message):
    team = shutil.copytree(SHIPPED, tmp_path / "team")
    (team / file).write_bytes(damage((team / file).read_bytes()))
    assert message in longgame("pendragon", "evaluate", team).errors[0]


def test_the_base_install_plays_and_says_what_training_needs(tmp_path):
    script = """
import sys
sys.modules.update(dict.fromkeys(["torch", "gymnasium", "pettingzoo", "safetensors", "onnx"]))
from longgame.core.errors import LonggameError
from longgame import pendragon
print(pendragon.evaluate(games=100).games, len(pendragon.watch(html="page.html").turns) > 3)
for job in (lambda: pendragon.train("run"), lambda: pendragon.study("study"), pendragon.gym_env):
    try:
        job()
    except LonggameError as error:
        print('pip install ".[train]"' in str(error))
"""
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.stdout.split() == ["100", "True", "True", "True", "True"], done.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["page.html"]
