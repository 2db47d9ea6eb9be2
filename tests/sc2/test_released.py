"""What each release stored must open in every later one, and a newer format is refused by name."""

import json
import os
import shutil
import tarfile
from pathlib import Path

import numpy as np
import pytest

from longgame import LonggameError, sc2
from longgame.core.files import Format
from longgame.core.ml.checkpoints import Checkpoint
from longgame.sc2.paper_study import run as study_run
from longgame.sc2.replay.files.sources import Source
from longgame.sc2.training.recipe import PRESETS
from tests.sc2.support.games import save_games
from tests.sc2.support.release import GAME, RELEASED, later_outputs, outputs
from tests.sc2.support.tiny import tiny

FIRST, *LATER = sorted(RELEASED.iterdir())


@pytest.fixture(autouse=True, params=[FIRST, *LATER], ids=lambda path: path.name)
def samples(request, tmp_path, monkeypatch):
    with tarfile.open(request.param) as archive:
        archive.extractall(tmp_path, filter="data")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(PRESETS, "paper", tiny(PRESETS["paper"]))


def keys_of(value, place=""):
    """Every key's place, at any depth."""
    if isinstance(value, list):
        return {key for entry in value for key in keys_of(entry, place)}
    if not isinstance(value, dict):
        return set()
    inner = (keys_of(entry, f"{place}.{key}") for key, entry in value.items())
    return {f"{place}.{key}" for key in value}.union(*inner)


def test_the_data_set_and_the_runs_give_what_they_gave():
    then, now = json.loads(Path("outputs.json").read_text()), json.loads(json.dumps(outputs()))
    assert keys_of(then) <= keys_of(now)
    for count in ("games", "rows", "splits"):
        assert now["ingest"][count] == then["ingest"][count]
    for run in ("evaluate default", "evaluate paper"):
        assert now[run]["win"]["log_loss"] == pytest.approx(then[run]["win"]["log_loss"], abs=1e-4)
        assert now[run]["build"]["baseline_top3"] == then[run]["build"]["baseline_top3"]
    old, new = ([step["win_probability"] for step in at["analyze"]["steps"]] for at in (then, now))
    np.testing.assert_allclose(new, old, atol=1e-3)


@pytest.mark.parametrize("samples", LATER, indirect=True)
def test_the_trees_and_the_agent_give_what_they_gave(samples):
    then, now = json.loads(Path("later-outputs.json").read_text()), later_outputs()
    assert keys_of(then) <= keys_of(json.loads(json.dumps(now)))
    for command, model in [("evaluate lightgbm", "win"), ("agent evaluate", "predictor")]:
        before = then[command][model]["log_loss"]
        assert now[command][model]["log_loss"] == pytest.approx(before, abs=2e-4)
    assert sc2.play_agent(GAME, player="Player1", run="agent").items


def test_the_data_set_takes_more_games():
    report = sc2.ingest(save_games(Path("more/test"), [20]), "data")
    assert (report.games, report.added) == (8, 1)
    assert len(list(sc2.TorchDataset("data", "test", planes=True))) == 6


@pytest.mark.usefixtures("no_export")
def test_the_stopped_run_resumes():
    sc2.train("data", "stopped", preset="paper", epochs=2, resume=True)
    resumed, unbroken = (sc2.evaluate(run, "data")["win"] for run in ("stopped", "paper"))
    assert resumed["log_loss"] == pytest.approx(unbroken["log_loss"], abs=1e-4)


@pytest.mark.usefixtures("no_export")
def test_the_default_run_is_a_source_for_transfer():
    sc2.train("data", "transferred", preset="default", transfer_from="default", epochs=1)
    assert json.loads(Path("transferred/run.json").read_text())["finished"]


def test_resuming_the_finished_default_run_leaves_it_alone():
    before = Path("default/run.json").read_bytes()
    sc2.train("data", "default", epochs=2, resume=True)
    assert Path("default/run.json").read_bytes() == before


def test_the_study_is_reported_again_without_training(monkeypatch):
    monkeypatch.delattr(study_run, "train_recipe")
    table = Path("study/study.csv").rename("earlier.csv").read_text()
    sc2.study("data", "study")
    assert set(table.splitlines()) <= set(Path("study/study.csv").read_text().splitlines())


@pytest.mark.parametrize("samples", [FIRST], indirect=True)
def test_the_study_does_not_go_on_with_other_labels(longgame, samples):
    sc2.ingest("replays", "relabelled")
    outcome = longgame("sc2", "study", "relabelled", "--out", "study")
    assert "of other games or labels" in outcome.errors[0]


def test_the_cache_gives_the_games_that_it_gave(monkeypatch):
    monkeypatch.setenv("LONGGAME_CACHE", "cache")
    monkeypatch.setattr(Source, "key", property(lambda source: os.fsencode(source.name)))
    entries = sorted(Path("cache").rglob("*.json"))
    then, now = json.loads(Path("outputs.json").read_text())["trends"], sc2.trends("replays")
    assert (now.games, now.wins) == (then["games"], then["wins"])
    assert sorted(Path("cache").rglob("*.json")) == entries


STORED = {
    "data/dataset.json": ["ingest", "replays", "--out", "data"],
    "default/run.json": ["analyze", "replays", "--model", "default"],
    "default/games.json": ["evaluate", "default", "data"],
    "default/baselines.json": ["evaluate", "default", "data"],
    "study/study.json": ["study", "data", "--out", "study"],
    "study/results/gru-TvZ-seed0.json": ["study", "data", "--out", "study"],
}


@pytest.mark.parametrize("file", STORED)
def test_a_newer_version_is_refused_by_name(longgame, file):
    content = json.loads(Path(file).read_text())
    Path(file).write_text(json.dumps(content | {"version": 99}))
    outcome = longgame("sc2", *STORED[file])
    assert outcome.status == 2
    assert f"{content['format']} version 99 is newer" in outcome.errors[0]
    assert json.loads(Path(file).read_text())["version"] == 99


def test_a_newer_checkpoint_is_refused_by_name():
    newer = Format("longgame StarCraft II checkpoint", 99)
    Checkpoint(Path("stopped/checkpoint.safetensors"), newer, "history", {}).save([])
    with pytest.raises(LonggameError, match="checkpoint version 99 is newer"):
        sc2.train("data", "stopped", preset="paper", epochs=2, resume=True)


@pytest.mark.parametrize("file", STORED)
def test_a_field_of_the_wrong_type_gets_one_line(longgame, file):
    content = json.loads(Path(file).read_text())
    for field in content.keys() - {"format", "version"}:
        Path(file).write_text(json.dumps(content | {field: [None]}))
        outcome = longgame("sc2", *STORED[file])
        assert outcome.status == 2
        assert f"{file}: damaged" in outcome.errors[0]


@pytest.mark.parametrize(
    ("file", "run"),
    [
        ("data/index/000000.parquet", "default"),
        ("data/test/000000.parquet", "default"),
        ("default/model.onnx", "default"),
        ("default/forecast_table.npz", "default"),
        ("paper/weights.safetensors", "paper"),
    ],
)
def test_a_file_that_was_cut_short_gets_one_line(longgame, file, run):
    Path(file).write_bytes(Path(file).read_bytes()[:-100])
    outcome = longgame("sc2", "evaluate", run, "data")
    assert outcome.status == 2
    assert file in outcome.errors[0]


def test_another_runs_weights_get_one_line(longgame):
    shutil.copy("default/weights.safetensors", "paper")
    assert "from another run" in longgame("sc2", "evaluate", "paper", "data").errors[0]


def test_a_lost_index_file_is_noticed_and_a_sync_tools_copy_is_not_read():
    sc2.ingest(save_games(Path("more/test"), [20]), "data")
    shutil.copy("data/index/000000.parquet", "data/index/000000 (1).parquet")
    assert sc2.ingest("more", "data").games == 8
    Path("data/index/000000.parquet").unlink()
    with pytest.raises(LonggameError, match=r"000000\.parquet: missing"):
        sc2.evaluate("default", "data")
