"""`sc2 agent train` and `evaluate`, on a few made-up games."""

import json
import shutil
from itertools import count

import numpy as np
import pytest

from longgame import LonggameError, sc2
from longgame.rl import training
from longgame.sc2.agent.corpus import read_games
from longgame.sc2.agent.judging import evaluate
from longgame.sc2.agent.learning import reinforcement, train
from longgame.sc2.agent.learning.ranges import WinnersRanges
from longgame.sc2.agent.run import PREDICTOR_FILE
from longgame.sc2.dataset.storage.store import Dataset
from longgame.sc2.predictor.inputs import column_of
from tests.sc2.support.games import save_games


@pytest.fixture(scope="module", autouse=True)
def _few_games():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(reinforcement, "GAMES_PER_ITERATION", 12)
        patch.setattr(train, "_PREDICTOR_EPOCHS", 2)
        yield


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    root = tmp_path_factory.mktemp("agent")
    for split, seeds in {"train": range(8), "val": [10, 11], "test": range(20, 23)}.items():
        save_games(root / "replays" / split, seeds, seconds=365)
    sc2.ingest(root / "replays", root / "data")
    return root / "data"


@pytest.fixture(scope="module")
def trained(data):
    """The run's folder, and the games from which each of the two win models learnt."""
    with pytest.MonkeyPatch.context() as patch:
        learnt_from = {}

        def spy(name):
            function = getattr(train, name)

            def record(games, *others):
                learnt_from[name] = {game.info.game_id for game in games}
                return function(games, *others)

            patch.setattr(train, name, record)

        spy("fit_referee")
        spy("_train_predictor")
        sc2.train_agent(data, data.with_name("run"), iterations=2)
    return data.with_name("run"), learnt_from


def test_the_referee_and_the_predictor_share_no_game(trained):
    referee, predictor = trained[1].values()
    assert len(referee | predictor) == len(referee) + len(predictor) == 8


def test_a_run_is_judged_and_plays(longgame, trained, data):
    result = json.loads(longgame("sc2", "agent", "evaluate", trained[0], data, "--json").out)
    assert (result["schema"], result["games"]) == (1, 3)
    assert list(result["leads"]) == ["imitation", "scripted", "human"]
    shown = longgame("sc2", "agent", "evaluate", trained[0], data, "--split", "val")
    assert "A scripted macro player" in shown.out
    assert "flatters" in shown.err
    replay = data.with_name("replays") / "test/20.SC2Replay"
    own, shipped = (sc2.play_agent(replay, player="Player1", run=it) for it in (trained[0], None))
    assert own.items != shipped.items


@pytest.mark.parametrize("split", ["test", "test-players", "test-ladder"])
def test_no_test_split_is_judged_on_games_that_the_run_has_seen(trained, data, monkeypatch, split):
    seen, new = (read_games(Dataset(data), name) for name in ("val", "test"))
    monkeypatch.setattr(evaluate, "read_games", lambda *_: seen + new)
    result = sc2.evaluate_agent(trained[0], data, split=split)
    assert (result["games"], result["games_left_out"]) == (3, 2)


def test_a_killed_run_resumes_to_the_same_agent(trained, data, tmp_path, monkeypatch):
    def copy_predictor(network, path):
        shutil.copy(trained[0] / PREDICTOR_FILE, path)

    iterate, calls = reinforcement.ReinforcementStage.iterate, count()

    def stop_in_the_second(*arguments):
        if next(calls) == 1:
            raise KeyboardInterrupt
        return iterate(*arguments)

    monkeypatch.setattr(train, "export_predictor", copy_predictor)
    monkeypatch.setattr(training, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(reinforcement.ReinforcementStage, "iterate", stop_in_the_second)
    with pytest.raises(KeyboardInterrupt):
        sc2.train_agent(data, tmp_path, iterations=2)
    with pytest.raises(LonggameError, match="--resume"):
        sc2.evaluate_agent(tmp_path, data)
    with pytest.raises(LonggameError, match="began with"):
        sc2.train_agent(data, tmp_path, seed=1, resume=True)
    sc2.train_agent(data, tmp_path, resume=True)
    assert next(calls) == 3
    assert (tmp_path / "team.json").read_text() == (trained[0] / "team.json").read_text()


def test_a_damaged_file_is_named(trained, data, tmp_path):
    run = shutil.copytree(trained[0], tmp_path / "run")
    (run / "referee.txt.xz").write_bytes(b"")
    with pytest.raises(LonggameError, match=r"referee\.txt\.xz: missing or damaged"):
        sc2.evaluate_agent(run, data)


def test_only_play_outside_the_winners_ranges_costs(data):
    game = read_games(Dataset(data), "train")[0]
    ranges = WinnersRanges([game], 36)
    rows = np.repeat(game.rows[game.winner][None, :36], 2, axis=0)
    rows[1, 30:, column_of("own", "SCV")] += 20
    distances = ranges.distances(rows, np.full(2, 12))
    np.testing.assert_allclose(distances, [[0] * 36, [0] * 30 + [0.5] * 6], atol=1e-5)


def test_a_games_two_seats_count_as_one_sample():
    leads = np.random.default_rng(0).normal(0.1, 1, (400, 1))
    once, twice = (
        evaluate._lead(values, np.ones(values.shape, bool))
        for values in (leads, leads.repeat(2, 1))
    )
    assert once == twice
    assert np.ptp(once["interval"]) == pytest.approx(2 * 1.96 * leads.std() / 20, abs=1e-3)
