"""The manual's examples run as written."""

import re
from pathlib import Path

import pytest

from longgame.pendragon import load_level

DOCS = Path(__file__).parents[2] / "docs"


def blocks(page, language):
    text = (DOCS / page).read_text(encoding="utf-8")
    return re.findall(f"```{language}\n(.*?)```", text, re.DOTALL)


def test_the_level_file(tmp_path):
    path = tmp_path / "level.toml"
    path.write_text(blocks("pendragon-game.md", "toml")[0])
    assert [len(hero.skill_uses()) for hero in load_level(path).party] == [4, 3, 3]


@pytest.mark.parametrize(
    ("page", "low", "high"),
    [("pendragon-game.md", 0.28, 0.34), ("rl.md", -0.8, 1), ("pendragon.md", 0.8, 0.9)],
)
def test_the_python_examples(page, low, high, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for block in blocks(page, "python"):
        exec(block, {})
    assert low < float(capsys.readouterr().out.split()[0]) < high
