import csv
import json
import math
import runpy
import shutil
import sys

import pytest
from pyarrow import csv as arrow_csv
from pyarrow import parquet

from longgame import LonggameError, sc2
from longgame.sc2.training.seen_games import SeenGames
from tests.sc2.support.games import save_games
from tests.support.manual import ROOT

KEYS = ["game_id", "player", "clock.seconds"]


@pytest.fixture(scope="module")
def shipped(dataset, tmp_path_factory):
    """The shipped model's file of predictions, and its scores."""
    path = tmp_path_factory.mktemp("shipped") / "shipped.csv"
    return path, sc2.evaluate(None, dataset, predictions=path)


@pytest.fixture
def rows(shipped):
    with shipped[0].open() as file:
        return list(csv.DictReader(file))


def save(path, rows, columns=None, **dialect):
    with path.open("w", newline="", encoding="utf-8-sig") as file:
        writer = csv.DictWriter(file, columns or rows[0], extrasaction="ignore", **dialect)
        writer.writeheader()
        writer.writerows(rows)
    return path


def without(value, *keys):
    if not isinstance(value, dict):
        return value
    return {key: without(inner, *keys) for key, inner in value.items() if key not in keys}


@pytest.mark.parametrize("name", ["shipped.csv", "shipped.parquet"])
def test_the_shipped_models_file_scores_exactly_as_the_model(longgame, dataset, tmp_path, name):
    path = tmp_path / name
    evaluated = longgame("sc2", "evaluate", "shipped", dataset, "--predictions", path, "--json")
    scored = longgame("sc2", "score", path, dataset, "--json")
    # The file has no forecasts, and its model may have seen the players of this train split.
    expected = without(json.loads(evaluated.out), "forecast", "advice", "unseen_players")
    assert without(json.loads(scored.out), "unseen_players") == expected
    assert expected["player_view"]["build"]["top3_interval"]


def test_the_file_joins_to_every_row_of_the_data_set(dataset, shipped):
    stored = parquet.read_table(dataset / "test")
    written = arrow_csv.read_csv(shipped[0])
    shared = sorted(set(stored.column_names) & set(written.column_names))
    assert shared == sorted([*KEYS, "win", "next_build"])
    assert written.select(shared).to_pylist() == stored.select(shared).to_pylist()


def test_a_lead_is_the_difference_on_paired_games(longgame, dataset, shipped, rows, tmp_path):
    for row in rows:
        row["player_win_probability"] = 0.8 if row["win"] == "true" else 0.2
    path = save(tmp_path / "mine.csv", rows[::-1], [*KEYS, "player_win_probability"])
    result = sc2.score(path, dataset, against="shipped")
    assert (result["view"], result["win"]["accuracy"]) == ("player", 1)
    assert result["win"]["log_loss"] == pytest.approx(-math.log(0.8))
    theirs = shipped[1]["player_view"]["win"]
    assert result["lead"] == pytest.approx(theirs["log_loss"] + math.log(0.8))
    interval = [bound + math.log(0.8) for bound in theirs["log_loss_interval"]]
    assert result["interval"] == pytest.approx(interval)
    assert list(result["leads"]["player"]) == ["win_accuracy", "win_log_loss"]
    assert sc2.score(path, dataset, against=shipped[0]) == result

    shown = longgame("sc2", "score", path, dataset, "--against", "shipped").out
    assert f"{result['lead']:+.3f}" in shown
    assert "More supply wins" not in shown


def test_a_file_as_a_spreadsheet_saves_it_scores_the_same(dataset, shipped, rows, tmp_path):
    typed = [
        {f" {name.upper()}": cell.replace(".", ",") + " " for name, cell in row.items()}
        for row in rows
    ]
    path = save(tmp_path / "typed.csv", [*typed, {}], delimiter=";")
    assert sc2.score(path, dataset) == sc2.score(shipped[0], dataset)


def changed(**cells):
    return lambda rows: [rows[0], rows[1] | cells, *rows[2:]]


def dropped(*columns):
    return lambda rows: [without(row, *columns) for row in rows]


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda rows: rows[:1] + rows[2:], "lacks 1 row of the test split, .* player 0, at 20 s"),
        (lambda rows: rows[40:], "lacks 40 rows"),
        (lambda rows: [*rows, rows[0]], "line 802: repeats an earlier row"),
        (changed(game_id="1.2E+46"), "line 3: .* has no game '1.2E"),
        (changed(player="2"), "line 3: player is '2'"),
        (changed(**{"clock.seconds": "25"}), "line 3: clock.seconds is '25'"),
        (changed(**{"clock.seconds": "210"}), "from 10 to 200"),
        (changed(player_win_probability="1.5"), "line 3: player_win_probability is '1.5'"),
        (changed(observer_win_probability="nan"), "a number from 0 to 1"),
        (changed(observer_win_probability=""), "a number from 0 to 1"),
        (changed(observer_build_2="Dragoon"), "line 3: observer_build_2 is 'Dragoon'"),
        (changed(observer_build="-1"), "give a name or an index"),
        (dropped("player"), "has no column player"),
        (dropped("player_build_3"), "has no column player_build_3"),
        (dropped("player_win_probability"), "has no column player_win_probability"),
    ],
)
def test_a_missing_repeated_or_impossible_row_is_an_error(dataset, rows, tmp_path, edit, message):
    with pytest.raises(LonggameError, match=message):
        sc2.score(save(tmp_path / "mine.csv", edit(rows)), dataset)


def test_other_mistakes_get_one_line(longgame, dataset, shipped, rows, tmp_path):
    views = [
        save(tmp_path / f"{view}.csv", rows, [*KEYS, f"{view}_win_probability"])
        for view in ("observer", "player")
    ]
    (tmp_path / "cut.parquet").write_bytes(b"PAR1")
    for arguments, message in [
        ([shipped[0], dataset, "--split", "val"], "is in the test split, not in val"),
        ([shipped[0], dataset, "--split", "test-ladder"], "only the corpus has it"),
        ([views[0], dataset, "--against", views[1]], "compare two models of one view"),
        ([views[0], dataset, "--against", tmp_path / "none"], "not found"),
        ([tmp_path / "cut.parquet", dataset], "damaged"),
        ([dataset, dataset], "no such file"),
    ]:
        (error,) = longgame("sc2", "score", *arguments).errors
        assert message in error


def test_the_games_that_the_shipped_model_saw_may_be_left_out(dataset, rows, tmp_path, monkeypatch):
    seen = SeenGames([rows[0]["game_id"]], [], players=[])
    monkeypatch.setattr(SeenGames, "read", lambda folder: seen)
    part, whole = save(tmp_path / "part.csv", rows[40:]), save(tmp_path / "whole.csv", rows)
    for result in (sc2.score(part, dataset), sc2.score(whole, dataset, against="shipped")):
        assert (result["games"], result["games_left_out"]) == (19, 1)
    result = sc2.score(whole, dataset)
    assert result["games"] == 20
    # The shipped baselines have seen a test game, so they are fitted again, to these games' cycle.
    assert result["build"]["baseline_accuracy"] == 1


def test_rows_of_a_game_that_does_not_count_are_ignored(tmp_path):
    save_games(tmp_path / "test", [0])
    save_games(tmp_path / "test", [1], seconds=60)
    sc2.ingest(tmp_path / "test", tmp_path / "data")
    table = parquet.read_table(tmp_path / "data/test", columns=KEYS)
    coin = table.append_column("observer_win_probability", [[0.5] * len(table)])
    parquet.write_table(coin, tmp_path / "coin.parquet")
    result = sc2.score(tmp_path / "coin.parquet", tmp_path / "data")
    assert (result["games"], result["win"]["log_loss"]) == (1, pytest.approx(math.log(2)))


def test_real_games_score_exactly_with_their_unseen_players(real_data, tmp_path):
    replays = sorted((real_data / "corpus" / "test").iterdir())[:3]
    stranger = shutil.copytree(real_data / "ladder" / "mixed", tmp_path / "test")
    sc2.ingest([*replays, min(stranger.iterdir())], tmp_path / "data")
    evaluated = sc2.evaluate(None, tmp_path / "data", predictions=tmp_path / "shipped.csv")
    assert evaluated["unseen_players"]["games"] == 3
    expected = without(evaluated, "forecast", "advice")
    assert sc2.score(tmp_path / "shipped.csv", tmp_path / "data") == expected


def test_the_example_trains_a_model_and_scores_it(dataset, tmp_path, monkeypatch, capsys):
    example = ROOT / "examples" / "sc2" / "own_model.py"
    assert len(example.read_text().splitlines()) < 80
    monkeypatch.setattr(sys, "argv", [example.name, str(dataset), str(tmp_path / "mine.csv")])
    result = runpy.run_path(str(example))["result"]
    assert result["win"]["accuracy"] > 0.9
    assert result["build"]["top3"] > 0.9
    assert "Lead over the shipped model" in capsys.readouterr().out
