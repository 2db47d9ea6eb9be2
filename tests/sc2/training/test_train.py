import json
import shutil
import subprocess
import sys
from dataclasses import replace
from functools import partial

import pytest

from longgame import LonggameError, sc2
from longgame.sc2.models.exported import SHIPPED
from longgame.sc2.models.run_file import RunFile
from longgame.sc2.training.fit import Trainer
from longgame.sc2.training.recipe import PRESETS, PaperRecipe
from longgame.sc2.training.run_folder import recipe_of, stored_settings
from tests.sc2.support.games import save_games


def with_dropout(recipe):
    setting = "dropout" if isinstance(recipe, PaperRecipe) else "feature_dropout"
    return replace(recipe, architecture=replace(recipe.architecture, **{setting: 0.3}))


def weights(folder):
    return (folder / "weights.safetensors").read_bytes()


def test_a_planted_signal_is_learnt(run, dataset):
    scores = sc2.evaluate(run, dataset)
    for view in (scores, scores["player_view"]):
        assert view["win"]["accuracy"] > 0.85
        assert view["build"]["accuracy"] > 0.9
        assert view["forecast"]["average_precision"] > 0.9


@pytest.mark.usefixtures("no_export")
def test_a_random_winner_stays_at_chance(tmp_path):
    """These games differ by winner only in their result and in who leaves."""
    for split, seeds in (("train", range(60)), ("val", range(100, 200))):
        save_games(tmp_path / "in" / split, seeds, seconds=120, signal=False)
    sc2.ingest(tmp_path / "in", tmp_path / "data")
    sc2.train(tmp_path / "data", tmp_path / "run", epochs=12)
    history = RunFile.read(tmp_path / "run").history
    assert min(epoch[view] for epoch in history for view in ("observer_win", "player_win")) > 0.66
    assert history[-1]["build_accuracy"] > 0.9


@pytest.mark.usefixtures("no_export", "tiny_presets")
@pytest.mark.parametrize("preset", ["default", "paper", "gru"])
def test_a_stopped_run_resumes_to_the_same_weights(dataset, tmp_path, monkeypatch, preset):
    recipe = PRESETS[preset]
    monkeypatch.setitem(PRESETS, preset, with_dropout(replace(recipe, epochs=3)))
    train = partial(
        sc2.train, dataset, preset=preset, matchup=None if preset == "default" else "PvT"
    )
    train(tmp_path / "whole")
    train_epoch, epochs = Trainer.train_epoch, []

    def stop_in_the_third(trainer, games, epoch, advance):
        epochs.append(epoch)
        loss = train_epoch(trainer, games, epoch, advance)
        if len(epochs) == 3:
            raise KeyboardInterrupt
        return loss

    monkeypatch.setattr(Trainer, "train_epoch", stop_in_the_third)
    with pytest.raises(KeyboardInterrupt):
        train(tmp_path / "stopped")
    with pytest.raises(LonggameError, match="--resume"):
        sc2.evaluate(tmp_path / "stopped", dataset)
    train(tmp_path / "stopped", resume=True)
    assert epochs == [0, 1, 2, 2]
    assert weights(tmp_path / "stopped") == weights(tmp_path / "whole")

    train(tmp_path / "reseeded", seed=1)
    assert weights(tmp_path / "reseeded") != weights(tmp_path / "whole")


@pytest.mark.usefixtures("no_export", "tiny_presets")
def test_a_matchup_takes_its_games_in_either_order(longgame, dataset, tmp_path):
    outcome = longgame(
        "sc2", "train", dataset, "--out", tmp_path, "--matchup", "tvp", "--epochs", 1
    )
    assert outcome.status == 0
    assert "no validation games" in outcome.err
    assert len(json.loads((tmp_path / "games.json").read_text())["train"]) == 20


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ([], "holds a finished run"),
        (["--resume", "--epochs", 12, "--seed", 5], "began with seed 0;"),
        (["--matchup", "PvP"], "no PvP game"),
        (["--matchup", "XvY"], "not a matchup"),
        (["--preset", "huge"], "no preset 'huge'"),
        (["--epochs", 0], "1 or more epochs"),
    ],
)
def test_a_finished_run_is_never_overwritten(longgame, dataset, run, options, cause):
    before = weights(run)
    outcome = longgame("sc2", "train", dataset, "--out", run, *options)
    assert outcome.status == 2
    assert cause in outcome.errors[0]
    assert weights(run) == before


def test_weights_without_their_settings_are_not_overwritten(dataset, run, tmp_path):
    folder = shutil.copytree(run, tmp_path / "run", ignore=shutil.ignore_patterns("run.json"))
    with pytest.raises(LonggameError, match=r"run\.json: missing from its run"):
        sc2.train(dataset, folder, resume=True)
    assert weights(folder) == weights(run)


def test_a_recipe_is_stored_under_its_released_names():
    shipped = RunFile.read(SHIPPED)
    assert stored_settings(PRESETS["default"]) == shipped.recipe
    changed = replace(shipped, recipe={**shipped.recipe, "outlook_weight": 0.25})
    assert recipe_of(changed, SHIPPED).auxiliary_weight == 0.25


def test_the_models_and_the_public_train_import_neither_pyarrow_nor_pytorch():
    script = """
import sys
sys.modules["pyarrow"] = sys.modules["torch"] = None
from longgame.sc2.models import baselines, exported, forecast_table
from longgame import sc2
sc2.train("data", "run")
"""
    error = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr
    assert "LonggameError: sc2.train needs the 'train' extra" in error


def test_a_run_does_not_resume_on_other_games(run, tmp_path):
    sc2.ingest(save_games(tmp_path / "train", range(2)), tmp_path / "data")
    with pytest.raises(LonggameError, match="started on other games"):
        sc2.train(tmp_path / "data", run, epochs=12, resume=True)
