"""Both recipes and the study, end to end on small budgets."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch
from safetensors.torch import load_file

from longgame.pendragon import evaluate, study, train, watch
from longgame.pendragon.experiments import running, trials
from longgame.pendragon.recipes.article import shaped_results
from longgame.rl.interface import Observation
from longgame.rl.rollout import END, Decisions

MERLIN = Path(__file__).parents[2] / "examples" / "pendragon" / "merlin.toml"
GAMES = 1600

# Trains as the command does, and dies without any clean-up just after its tenth checkpoint.
DOOMED = f"""
import os, sys
from longgame.pendragon import train
from longgame.rl import training

def save_then_die(path, learners, curves, save=training.save_checkpoint):
    save(path, learners, curves)
    if len(curves) == 10:
        os._exit(9)

training.CHECKPOINT_SECONDS, training.save_checkpoint = 0, save_then_die
train(sys.argv[1], level=sys.argv[2], seed=3, games={GAMES})
"""


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return train(tmp_path_factory.mktemp("best") / "my run", level=MERLIN, seed=3, games=GAMES)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_short_run_learns_a_users_level(run):
    result = evaluate(run, games=2000)
    assert result.level == "merlin"
    assert result.win_rate > evaluate("random", MERLIN, games=2000).win_rate + 0.15


def test_a_killed_run_resumes_to_the_same_team(run, longgame, tmp_path):
    folder = tmp_path / "killed"
    assert subprocess.run([sys.executable, "-c", DOOMED, folder, MERLIN]).returncode == 9
    assert "--resume" in longgame("pendragon", "evaluate", folder).errors[0]
    assert "add --resume" in longgame("pendragon", "train", "--out", folder).errors[0]

    outcome = longgame("pendragon", "train", "--out", folder, "--resume")
    assert outcome.status == 0
    assert "after iteration 10 of 32" in outcome.err
    resumed, unbroken = (load_file(f / "checkpoints" / "team.safetensors") for f in (folder, run))
    assert all(torch.equal(resumed[key], unbroken[key]) for key in unbroken)
    assert (folder / "team.json").read_text() == (run / "team.json").read_text()


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        ([], 2, "holds a finished run"),
        (["--resume", "--seed", 4], 2, "began with --seed 3"),
        (["--resume", "--level", "easy"], 2, "began with another level"),
        (["--resume", "--level", MERLIN, "--seed", 3], 0, "already finished"),
    ],
)
def test_a_finished_run_is_never_overwritten(run, longgame, options, status, message):
    before = contents(run)
    outcome = longgame("pendragon", "train", "--out", run, *options)
    assert outcome.status == status
    assert message in outcome.err
    assert contents(run) == before


@pytest.mark.parametrize(
    "arguments",
    [
        ["train", "--recipe", "fast"],
        ["train", "--level", "nowhere"],
        ["train", "--games", 0],
        ["train", "--seed", -1],
        ["study", "--seeds", 0],
    ],
)
def test_a_bad_request_makes_no_folder(longgame, tmp_path, arguments):
    outcome = longgame("pendragon", *arguments, "--out", tmp_path / "out")
    assert (outcome.status, len(outcome.errors)) == (2, 1)
    assert not (tmp_path / "out").exists()


def test_the_articles_recipe_learns(tmp_path):
    run = train(tmp_path / "run", "article", games=24_000)
    assert evaluate(run, "easy", games=2000).win_rate > 0.5  # random play wins 0.34
    assert watch(run).turns[0].pick.chosen.probability == 1
    assert {path.name for path in (run / "curves").glob("*.csv")} == {"picker.csv", "heroes.csv"}


def test_the_shaped_reward_pays_bonuses_only_for_wins():
    waves, actions = np.array([1, 1, 2, 2, 3, 3, 3]), np.array([0, 1, 0, 2, 0, 3, 3])
    seen = Observation.plain(np.float32(waves[:, None] / 3), np.ones((7, 4), bool))
    results = np.float32([1, 1, 1, 1, 1, 1, -1])
    decisions = Decisions(seen, actions, results, np.full(7, END), [slice(0, 7)])
    assert shaped_results(decisions).tolist() == [3, 2, 2, 3, 0, 3.5, -2]


def test_the_study_reports_every_condition_and_keeps_finished_trials(
    longgame, tmp_path, monkeypatch
):
    monkeypatch.setattr(running, "_TEST_GAMES", 100)
    folder = tmp_path / "study"
    first = study(folder, seeds=1, games=250)

    seeds_run, run_trial = [], trials.run_trial

    def spy(result, name, seed, place):
        seeds_run.append(seed)
        return run_trial(result, name, seed, place)

    monkeypatch.setattr(trials, "run_trial", spy)
    outcome = longgame("pendragon", "study", "--out", folder, "--seeds", 2, "--games", 250)
    assert seeds_run == [1] * 8
    stored = json.loads((folder / "study.json").read_text())["trials"]
    assert stored[:10] == first.model_dump()["trials"]

    rates = sorted(100 * t["win_rates"]["easy"] for t in stored if t["condition"] == "final")
    cell = f"{sum(rates) / 2:.1f} ({rates[0]:.1f}-{rates[1]:.1f})"
    page = (folder / "study.html").read_text(encoding="utf-8")
    assert cell in outcome.out
    assert cell in page
    assert page.count('class="chart"') == 8
    assert first.skill_use("shipped")[4][0] > 0.9  # Ishtar's second skill, in the first wave
    assert "began with --games 250" in longgame("pendragon", "study", "--out", folder).errors[0]
