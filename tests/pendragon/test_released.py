"""What release 0.1.0 stored still works, and what a later release stores is refused by name."""

import json
import shutil
from pathlib import Path

import pytest

from longgame import pendragon
from tests.rl.runs import assert_holds, curve_rows, make_newer, train_quickly

RELEASED = Path(__file__).parent / "released"


@pytest.mark.parametrize(("recipe", "options"), [("best", []), ("article", ["--level", "easy"])])
def test_a_team_plays_as_well_as_it_did(longgame, recipe, options):
    run = RELEASED / f"{recipe}-run"
    outcome = longgame("pendragon", "evaluate", run, *options, "--games", 2000, "--json")
    released = json.loads((RELEASED / "json" / f"evaluate-{recipe}.json").read_text())
    # Another processor may round a near tie between two actions the other way.
    assert_holds(json.loads(outcome.out), released, tolerance=0.02)


def test_the_articles_picker_is_shown_as_certain():
    assert pendragon.watch(RELEASED / "article-run").turns[0].pick.chosen.probability == 1


@pytest.mark.parametrize(
    ("recipe", "options", "stage", "iterations"),
    [("best", ["--level", RELEASED / "level.toml"], "team", 4), ("article", [], "heroes", 2)],
)
def test_an_unfinished_run_resumes(
    longgame, tmp_path, monkeypatch, recipe, options, stage, iterations
):
    train_quickly(monkeypatch)
    shutil.unpack_archive(RELEASED / f"unfinished-{recipe}-run.zip", tmp_path)
    outcome = longgame("pendragon", "train", "--out", tmp_path, "--resume", *options)
    assert f"Resuming {stage} after iteration {iterations - 1} of {iterations}" in outcome.err
    assert len(curve_rows(tmp_path, stage)) == iterations
    assert json.loads((tmp_path / "team.json").read_text())["recipe"] == recipe


def test_the_unfinished_study_goes_on(tmp_path):
    folder = shutil.copytree(RELEASED / "unfinished-study", tmp_path / "study")
    released = json.loads((folder / "study.json").read_text())["trials"]
    *kept, added = pendragon.study(folder, seeds=1, games=250).model_dump()["trials"]
    assert_holds(kept, released)
    assert added["condition"] == "joint-easy"
    assert "All four at once on easy" in (folder / "study.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("sample", "file", "command", "name"),
    [
        ("best-run", "team.json", ["evaluate"], "team"),
        ("best-run", "run.json", ["train", "--resume", "--out"], "run"),
        ("unfinished-study", "study.json", ["study", "--games", 250, "--out"], "study"),
    ],
)
def test_a_newer_file_is_refused_by_name(longgame, tmp_path, sample, file, command, name):
    folder = shutil.copytree(RELEASED / sample, tmp_path / sample)
    make_newer(folder / file)
    outcome = longgame("pendragon", *command, folder)
    assert f"{file}: Pendragon {name} version 99 is newer" in outcome.errors[0]
