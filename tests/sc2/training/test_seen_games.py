"""A score is of games that the run has not seen, with one on players that it has not seen."""

import csv
import json
import shutil

import pytest

from longgame import sc2
from longgame.sc2.training.seen_games import SeenGames
from tests.sc2.support.games import played_game, save_games


def game_between(seed, accounts):
    game = played_game(seed)
    game.seats[0].account, game.seats[1].account = accounts
    return game


@pytest.fixture
def mixed(tmp_path):
    """Three training games and one validation game of `run`, then three that are new to it."""
    save_games(tmp_path / "mixed/test", [0, 1, 2, 100])
    for seed, accounts in {300: (1, 2), 301: (1, 50), 302: (51, 52)}.items():
        for folder in ("mixed", "new", *["strangers"] * (seed == 302)):
            game_between(seed, accounts).save(tmp_path / f"{folder}/test/{seed}.SC2Replay")
    for folder in ("mixed", "new", "strangers"):
        sc2.ingest(tmp_path / folder, tmp_path / f"{folder}-data")
    return tmp_path / "mixed-data"


def test_games_that_the_run_has_seen_are_left_out(longgame, run, mixed, tmp_path):
    found = sc2.evaluate(run, mixed, predictions=tmp_path / "rows.csv")
    assert (found["games"], found["games_left_out"], found["games_seen_in_training"]) == (3, 4, 0)
    assert found["win"] == sc2.evaluate(run, tmp_path / "new-data")["win"]
    with (tmp_path / "rows.csv").open() as file:
        assert len({row["game_id"] for row in csv.DictReader(file)}) == 3
    assert "3 games of the test split, leaving out 4" in longgame("sc2", "evaluate", run, mixed).out


def test_a_test_split_of_seen_games_has_no_score(longgame, run, tmp_path):
    sc2.ingest(save_games(tmp_path / "test", [0, 1]), tmp_path / "data")
    outcome = longgame("sc2", "evaluate", run, tmp_path / "data")
    assert (outcome.status, outcome.out) == (2, "")
    assert "every game of the test split" in outcome.errors[0]


def test_unseen_players_are_scored_apart(longgame, run, dataset, mixed, tmp_path):
    unseen = sc2.evaluate(run, mixed)["unseen_players"]
    assert unseen["games"] == 1
    assert unseen["win"] == sc2.evaluate(run, tmp_path / "strangers-data")["win"]
    assert "1 game between players that the model" in longgame("sc2", "evaluate", run, mixed).out
    assert "has seen a player of every game" in longgame("sc2", "evaluate", run, dataset).out


def test_a_released_runs_players_are_found_in_its_data_set(run, dataset, mixed, tmp_path):
    released, seen = shutil.copytree(run, tmp_path / "run"), SeenGames.read(run)
    listed = {"format": "longgame StarCraft II list of games", "version": 1}
    (released / "games.json").write_text(
        json.dumps(listed | {"train": seen.train, "val": seen.val})
    )
    assert sc2.evaluate(released, mixed)["unseen_players"] is None

    extended = shutil.copytree(dataset, tmp_path / "extended")
    sc2.ingest(tmp_path / "new", extended)
    assert sc2.evaluate(released, extended)["unseen_players"]["games"] == 1


def test_the_shipped_model_is_not_scored_on_its_own_games(real_data, tmp_path):
    (tmp_path / "test").mkdir()
    for split, count in {"train": 3, "val": 1, "test": 2}.items():
        for path in sorted((real_data / "corpus" / split).iterdir())[:count]:
            shutil.copy(path, tmp_path / "test")
    sc2.ingest(tmp_path / "test", tmp_path / "data")
    found = sc2.evaluate(None, tmp_path / "data")
    assert (found["games"], found["games_left_out"]) == (2, 4)
    assert found["unseen_players"]["games"] == 1


def test_players_are_known_by_their_games_under_other_accounts(run, tmp_path):
    """The run saw game 0 under the accounts 1 and 2."""
    game_between(0, (71, 72)).save(tmp_path / "games/train/0.SC2Replay")
    for seed, accounts in {300: (71, 80), 301: (81, 82)}.items():
        game_between(seed, accounts).save(tmp_path / f"games/test/{seed}.SC2Replay")
    sc2.ingest(tmp_path / "games", tmp_path / "data")
    assert sc2.evaluate(run, tmp_path / "data")["unseen_players"]["games"] == 1
