"""The manual's examples run as written."""

import shlex

import pytest

from longgame.pendragon import load_level
from tests.support.manual import ROOT, code_blocks

DOCS = ROOT / "docs"


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_level_file(tmp_path):
    path = tmp_path / "level.toml"
    path.write_text(code_blocks(DOCS / "pendragon-game.md", "toml")[0])
    assert [len(hero.skill_uses()) for hero in load_level(path).party] == [4, 3, 3]


@pytest.mark.parametrize(
    ("page", "low", "high"),
    [("pendragon-game.md", 0.28, 0.34), ("rl.md", -0.8, 1), ("pendragon.md", 0.8, 0.9)],
)
def test_the_python_examples(page, low, high, capsys):
    for block in code_blocks(DOCS / page, "python"):
        exec(block, {})
    assert low < float(capsys.readouterr().out.split()[0]) < high


def test_the_commands_that_need_no_training(longgame, tmp_path):
    """They stand before the blank line. `test_training.py` runs the others."""
    lines = code_blocks(DOCS / "pendragon.md", "")[0].split("\n\n")[0].splitlines()
    fewer_games = {"evaluate": ["--games", 200]}
    for line in lines:
        _, game, command, *options = shlex.split(line, comments=True)
        assert longgame(game, command, *options, *fewer_games.get(command, [])).status == 0
    assert "Pendragon Four on hard" in (tmp_path / "battle.html").read_text(encoding="utf-8")
