import csv
import json
import shutil
from dataclasses import astuple

import numpy as np
import pytest

from longgame import sc2
from longgame.core.folders import claim_folder
from longgame.sc2.paper_study import run as study_run
from longgame.sc2.paper_study import verdicts
from longgame.sc2.paper_study.estimates import Estimate, Stratum
from longgame.sc2.paper_study.plan import MATCHUPS, Cell, plan_cells
from longgame.sc2.paper_study.report import write_report
from longgame.sc2.paper_study.results import Results, result_path
from longgame.sc2.paper_study.tables import breakdowns
from tests.sc2.support.msc import write_tree

pytestmark = pytest.mark.usefixtures("no_export")


@pytest.fixture(scope="module")
def msc(tmp_path_factory):
    root = tmp_path_factory.mktemp("msc")
    for race in ("Protoss", "Terran"):
        write_tree(root / "MSC", (race, race), games=(10, 2, 4))
    sc2.ingest(root / "MSC", root / "data")
    return root / "data"


def read_rows(folder):
    with (folder / "study.csv").open() as file:
        rows = csv.DictReader(file)
        return {(row["table"], row["matchup"], row["model"], row["task"]): row for row in rows}


def test_a_study_resumes_and_reports_what_its_runs_score(longgame, msc, tmp_path, monkeypatch):
    train_recipe, trained = study_run.train_recipe, []

    def stop_at_the_fourth(dataset, recipe, out, *rest, **options):
        trained.append(out.name)
        if len(trained) == 4:
            raise KeyboardInterrupt
        train_recipe(dataset, recipe, out, *rest, **options)

    monkeypatch.setattr(study_run, "train_recipe", stop_at_the_fourth)
    with pytest.raises(KeyboardInterrupt):
        sc2.study(msc, tmp_path, matchups=["TvT"])
    assert {table for table, *_ in read_rows(tmp_path)} == {"III"}
    assert (tmp_path / "study.md").read_text().count("not run") == 3

    sc2.study(msc, tmp_path, matchups=["TvT"])
    shutil.rmtree(tmp_path / "runs")
    outcome = longgame("sc2", "study", msc, "--out", tmp_path, "--matchup", "PvP")
    assert outcome.status == 0
    # Five presets on two matchups, and two transfers. Only the stopped one is begun again, and
    # the two that a transfer starts from, one of which was deleted.
    assert (len(trained), len(set(trained))) == (15, 12)
    for part in ("Table III", "Table IV", "Table V", "H1", "H3", "Calibration", "games of ZvZ"):
        assert part in outcome.out
        assert part in (tmp_path / "study.html").read_text(encoding="utf-8")
    assert "not run" not in outcome.out

    rows = read_rows(tmp_path)
    transfer = rows["IV", "PvP", "transfer from TvT", "build"]
    scores = sc2.evaluate(tmp_path / "runs/paper-PvP-from-TvT-seed0", msc)["build"]
    measured = [float(transfer[name]) for name in ("accuracy", "low", "high", "baseline", "paper")]
    expected = [
        scores["accuracy"],
        *scores["accuracy_interval"],
        scores["baseline_accuracy"],
        0.7657,
    ]
    assert measured == pytest.approx(expected, abs=1e-4)

    wins = {
        (preset, matchup): float(rows["III", matchup, preset, "win"]["accuracy"])
        for preset in ("paper", "gru")
        for matchup in ("TvT", "PvP")
    }
    pooled = rows["V", "TvT and PvP", "paper", "win"]
    assert pooled["games"] == "8"
    paper, gru = ((wins[name, "TvT"] + wins[name, "PvP"]) / 2 for name in ("paper", "gru"))
    assert float(pooled["accuracy"]) == pytest.approx(paper, abs=1e-4)
    first_finding = next(line for line in outcome.out.splitlines() if "H1" in line)
    gap = float(first_finding.split("Winner ")[1].split()[0])
    assert gap == pytest.approx(100 * (paper - gru), abs=0.07)

    other = longgame("sc2", "study", msc, "--out", tmp_path, "--scale", "paper")
    assert "holds a study at --scale small" in other.errors[0]


def test_an_unfinished_study_plots_both_models_on_the_same_games(kept_study):
    def plotted(*cells):
        return breakdowns(Results(kept_study, cells, seeds=1))

    pair = Cell("gru", "TvT"), Cell("paper", "TvT")
    assert [breakdown.model for breakdown in plotted(*pair)] == ["gru", "paper"]
    assert plotted(*pair, Cell("gru", "ZvZ")) == plotted(*pair)
    assert plotted(pair[0]) == plotted(*pair)[:1]


def test_the_kept_study_unpacks_to_a_folder_that_a_study_can_go_on_in(kept_study, tmp_path):
    folder = shutil.copytree(kept_study, tmp_path / "study")
    with claim_folder(folder, "sc2-study"):
        assert json.loads((folder / "study.json").read_text())["scale"] == "paper"


def test_several_seeds_are_averaged_and_each_is_shown(kept_study, tmp_path):
    cell = Cell("paper", "TvT")
    (tmp_path / "results").mkdir()
    wins = []
    # Two models' results on the same games stand in for two seeds of one.
    for seed, preset in enumerate(("paper", "gru")):
        source = result_path(kept_study, Cell(preset, "TvT"), 0)
        shutil.copy(source, result_path(tmp_path, cell, seed))
        wins.append(json.loads(source.read_text())["summary"]["win"]["accuracy"])

    def report(seeds):
        write_report(tmp_path, Results(tmp_path, [cell], seeds), setting="")
        return (tmp_path / "study.md").read_text(encoding="utf-8")

    assert "Winner by seed" not in report(seeds=1)
    assert f"| {100 * wins[0]:.1f}, {100 * wins[1]:.1f} |" in report(seeds=2)
    mean = float(read_rows(tmp_path)["III", "TvT", "paper", "win"]["accuracy"])
    assert mean == pytest.approx(sum(wins) / 2, abs=1e-4)


def test_a_matchup_without_games_is_refused(longgame, msc, tmp_path):
    outcome = longgame("sc2", "study", msc, "--out", tmp_path / "study", "--matchup", "zvz")
    assert outcome.status == 2
    assert "lacks train or test games of ZvZ" in outcome.errors[0]
    assert not (tmp_path / "study").exists()


@pytest.mark.parametrize(
    ("low", "high", "better", "equal", "no_worse"),
    [
        (0.03, 0.08, True, False, True),
        (0.001, 0.015, None, True, True),
        (0.005, 0.019, True, True, True),
        (-0.003, -0.001, None, True, True),
        (-0.01, 0.01, None, True, True),
        (-0.05, 0.05, None, None, None),
        (-0.04, -0.01, False, None, None),
        (-0.08, -0.03, False, False, False),
    ],
)
def test_a_verdict_needs_the_whole_interval(low, high, better, equal, no_worse):
    gap = Estimate((low + high) / 2, low, high)
    tests = (verdicts.is_better, verdicts.is_equal, verdicts.is_no_worse)
    assert [test(gap) for test in tests] == [better, equal, no_worse]


def test_an_interval_holds_the_spread_between_seeds():
    def estimate(*accuracies):
        by_seed = np.repeat(accuracies, 50).reshape(-1, 50) * 10
        return Estimate.of([Stratum([by_seed], np.full(50, 10.0))])

    assert astuple(estimate(0.6, 0.6)) == pytest.approx((0.6, 0.6, 0.6))
    assert astuple(estimate(0.5, 0.7)) == pytest.approx((0.6, 0.5, 0.7))


def test_a_task_that_neither_model_learnt_decides_nothing(kept_study):
    def judged(seeds):
        return verdicts.verdicts(Results(kept_study, plan_cells(MATCHUPS), seeds))

    first, _, transfer, *_ = judged(seeds=2)
    assert first.outcome == "undecided"
    assert "Build -0.2 points" in first.evidence
    assert "neither model beats the trivial baseline by a point" in first.evidence
    assert ": holds. Build" in transfer.evidence
    assert transfer.outcome == "undecided"
    assert "undecided with one seed" in judged(seeds=1)[2].evidence


def test_the_pooled_comparison_resumes_and_uses_every_matchup(longgame, msc, tmp_path):
    sc2.study(msc, tmp_path, matchups=["pooled"])
    first = result_path(tmp_path, Cell("gru", "pooled"), 0)
    written = first.stat().st_mtime_ns
    outcome = longgame("sc2", "study", msc, "--out", tmp_path, "--matchup", "Pooled", "--seeds", 2)
    assert first.stat().st_mtime_ns == written
    assert len(list((tmp_path / "results").iterdir())) == 4
    assert (
        len(json.loads((tmp_path / "runs/paper-pooled-seed1/games.json").read_text())["train"])
        == 20
    )

    wins = {
        preset: read_rows(tmp_path)["III", "pooled", preset, "win"] for preset in ("paper", "gru")
    }
    assert {(row["games"], row["seeds"], row["paper"]) for row in wins.values()} == {("8", "2", "")}
    finding = next(line for line in outcome.out.splitlines() if "all matchups at once" in line)
    gap = float(wins["paper"]["accuracy"]) - float(wins["gru"]["accuracy"])
    assert float(finding.split("Winner ")[1].split()[0]) == pytest.approx(100 * gap, abs=0.07)
