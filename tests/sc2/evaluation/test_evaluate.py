import csv
import json
import math
import shutil

import numpy as np
import pytest

from longgame import sc2
from longgame.sc2.dataset.storage.store import Dataset
from longgame.sc2.evaluation import forecast_and_advice
from longgame.sc2.evaluation.scores import AveragePrecision, Calibration, ScoreTotals, win_accuracy
from longgame.sc2.features.game_features import compute_features
from longgame.sc2.gamedata.catalog import is_worker
from tests.sc2.support.games import CYCLES, played_game
from tests.sc2.support.script import UNDECIDED


def scores_from_reviews(paths, view):
    """The protocol worked out afresh, from what `analyze` tells users."""
    losses, hits = [], []
    for path in paths:
        review = sc2.analyze(path, view=view)
        for step in review.steps:
            for side, player in enumerate(review.game.players):
                chance = step.win_probability[side]
                losses.append(-math.log(chance if player.result == "win" else 1 - chance))
                later = [build for build in player.build_order if build.seconds > step.seconds]
                if names := [build.name for build in later if not is_worker(build.name)]:
                    hits.append([guess.name == names[0] for guess in step.next_builds[side][:3]])
    return np.mean(losses), np.array(hits)[:, 0].mean(), np.any(hits, axis=1).mean()


def test_scores_follow_the_protocol(longgame, tmp_path):
    rated = [
        played_game(seed, seconds).save(tmp_path / f"test/{seed}.SC2Replay")
        for seed, seconds in enumerate([130, 200, 400])
    ]
    played_game(3, seconds=100).save(tmp_path / "test/short.SC2Replay")
    undecided = played_game(4)
    undecided.seats[0].result = undecided.seats[1].result = UNDECIDED
    undecided.save(tmp_path / "test/undecided.SC2Replay")
    sc2.ingest(tmp_path / "test", tmp_path / "data")

    result = json.loads(longgame("sc2", "evaluate", "shipped", tmp_path / "data", "--json").out)
    assert (result["schema"], result["games"]) == (1, 3)
    for view, scores in (("observer", result), ("player", result["player_view"])):
        found = (scores["win"]["log_loss"], scores["build"]["accuracy"], scores["build"]["top3"])
        assert found == pytest.approx(scores_from_reviews(rated, view), abs=2e-3)
    assert result["win"]["coin_log_loss"] == pytest.approx(math.log(2))
    bands = {name: band["games"] for name, band in result["by_minute"].items()}
    assert bands == {"0-1": 3, "1-3": 3, "3-5": 2, "5-7": 1}


def test_the_forecast_is_scored_on_what_the_opponent_then_got(run, tmp_path):
    path = played_game(0, 300).save(tmp_path / "test/game.SC2Replay")
    sc2.ingest(path, tmp_path / "data")
    timeline, model = sc2.read_replay(path), sc2.Model(run)
    inputs = compute_features(timeline)
    forecast = model.predict(inputs)["player"].forecast
    errors = []
    for side, opponent in enumerate(timeline.game.players[::-1]):
        happened = np.zeros_like(forecast[side])
        for name in CYCLES[opponent.race]:
            first = min(build.seconds for build in opponent.build_order if build.name == name)
            for step in range(inputs.steps):
                is_soon = 0 < first - 10 * (step + 1) <= 120 and name != "SupplyDepot"
                happened[step, model.item_names.index(name)] = is_soon
        candidates = forecast[side, 0] > 0
        errors.append(np.square(forecast[side] - happened)[:, candidates].mean())
    found = sc2.evaluate(run, tmp_path / "data")["player_view"]["forecast"]
    assert found["brier"] == pytest.approx(np.mean(errors), rel=0.05)


def test_average_precision_is_the_mean_precision_at_each_hit():
    ranking = AveragePrecision()
    ranking.add(np.array([0.9, 0.001]), np.array([True, True]))
    ranking.add(np.array([0.5, 0.4, 0.0]), np.array([False, True, False]))
    assert ranking.value == pytest.approx((1 + 2 / 3 + 3 / 4) / 3)


def test_the_baselines_find_what_they_should(run, dataset):
    scores = sc2.evaluate(run, dataset)
    # In these games the winner has more supply, and four builds follow each other in a cycle.
    assert scores["win"]["baseline_accuracy"] > 0.95
    assert scores["build"]["baseline_accuracy"] == 1
    assert scores["build"]["commonest_accuracy"] == pytest.approx(5 / 19)
    assert scores["forecast"]["baseline_average_precision"] > 0.9


def test_the_tables_show_baselines_and_training_games_are_flagged(longgame, run, dataset):
    outcome = longgame("sc2", "evaluate", run, dataset, "--split", "train")
    for row in ("Player view", "More supply wins", "Counts after", "Table by matchup", "PvT"):
        assert row in outcome.out
    assert "trained or tuned on 80 of these games" in outcome.err
    assert sc2.evaluate(run, dataset, split="val")["games_seen_in_training"] == 10
    assert longgame("sc2", "evaluate", run, dataset).err == ""


@pytest.mark.parametrize(
    ("file", "edit", "cause"),
    [
        ("model.onnx", lambda data: data[:999], "model.onnx: damaged"),
        ("run.json", lambda data: data.replace(b'"version": 2', b'"version": 9'), "is newer"),
        ("run.json", lambda data: data.replace(b'"items"', b'"i"'), "damaged (layout.items: "),
        ("run.json", lambda data: data.replace(b"own.Marine", b"own.Medic"), "feature own.Medic"),
    ],
)
def test_a_run_that_cannot_be_used_gets_one_line(
    longgame, run, dataset, tmp_path, file, edit, cause
):
    copy = shutil.copytree(run, tmp_path / "run")
    # Without the file's own checksum, as in a released run, its fields are still checked.
    (copy / file).write_bytes(edit((copy / file).read_bytes().replace(b'"sha256"', b'"unread"')))
    outcome = longgame("sc2", "evaluate", copy, dataset)
    assert outcome.status == 2
    assert cause in outcome.errors[0]


def test_swapped_arguments_and_unknown_splits_are_named(longgame, run, dataset):
    assert "not a longgame StarCraft II run" in longgame("sc2", "evaluate", dataset, run).err
    assert "no split 'dev'" in longgame("sc2", "evaluate", run, dataset, "--split", "dev").err


def test_an_even_chance_is_half_right():
    chances, won = np.array([0.5, 0.6, 0.6, 0.1]), np.array([True, True, False, False])
    assert win_accuracy(chances, won).tolist() == [0.5, 1, 0, 1]


def test_intervals_resample_games_not_rows():
    totals = ScoreTotals()
    for game in range(100):
        totals.add_game({"score": np.array([game % 2] * 500 + [np.nan])})
    assert totals.mean("score") == 0.5
    # The standard error of 100 coin tosses is 0.05.
    assert totals.interval("score") == pytest.approx((0.402, 0.598), abs=0.02)


def test_calibration_error_weighs_bins_by_their_rows():
    calibration = Calibration()
    calibration.add_game(np.array([0.25] * 4 + [1.0]), np.array([1, 0, 0, 0, 0], bool))
    assert calibration.error == pytest.approx(0.2)


def test_the_predictions_file_gives_the_scores_back(longgame, run, dataset, tmp_path):
    path = tmp_path / "predictions.csv"
    path.write_text("my notes")
    assert longgame("sc2", "evaluate", run, dataset, "--predictions", path).status == 2
    assert path.read_text() == "my notes"
    path.unlink()

    for _ in range(2):
        scores = sc2.evaluate(run, dataset, predictions=path)
    with path.open() as file:
        rows = list(csv.DictReader(file))
    assert (
        len({(row["game_id"], row["player"], row["clock.seconds"]) for row in rows}) == 20 * 2 * 20
    )
    assert len(rows) == scores["rows"]
    chances = [float(row["player_win_probability"]) for row in rows]
    right = np.greater(chances, 0.5) == [row["win"] == "true" for row in rows]
    assert np.mean(right) == pytest.approx(scores["player_view"]["win"]["accuracy"])
    hits = [row["observer_build"] == row["build"] for row in rows if row["build"]]
    assert np.mean(hits) == pytest.approx(scores["build"]["accuracy"])


def test_the_adviser_is_not_scored_on_games_that_it_learnt_from(dataset, monkeypatch):
    assert sc2.evaluate(None, dataset)["advice"]["differs"] is not None
    test_games = {game.info.game_id for game in Dataset(dataset).games("test")}
    monkeypatch.setattr(forecast_and_advice, "_advisers_games", lambda: test_games)
    assert sc2.evaluate(None, dataset)["advice"]["differs"] is None
