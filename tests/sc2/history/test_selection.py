"""Which games the trends count, and what they say of the others."""

import json
import shutil

import pytest

from longgame import sc2
from tests.sc2.support.games import ladder_game
from tests.sc2.support.script import LOSS, WIN, Script, Seat, at


def save(folder, games):
    for number, game in enumerate(games):
        game.saved_at = 132_122_901_805_300_070 + number * 10**11
        game.save(folder / f"{number}.SC2Replay")
    return folder


def against_computer(number):
    game = ladder_game(number, "Ann", won=False)
    game.seats[1].name, game.seats[1].account, game.seats[1].human = "A.I. 1 (Hard)", 0, False
    return game


def one_sided(seconds, opponents_bank):
    """Ann builds, and her opponent makes one worker."""
    game = Script(Seat("Ann", "Terran", WIN, account=7), Seat("Bob", "Zerg", LOSS, account=8))
    game.born(at(13), "Drone", 2)
    for time in range(13, seconds, 12):
        game.born(at(time), "SCV", 1)
    game.report_until(at(seconds), lambda _, player: {"minerals": opponents_bank * (player == 2)})
    return game.leave(at(seconds) + 1, 2)


@pytest.fixture
def folder(tmp_path):
    games = [
        against_computer(0),
        ladder_game(1, "Ann", won=False),
        ladder_game(2, "Ann", won=True),
        against_computer(3),
        one_sided(45, opponents_bank=400),
        one_sided(200, opponents_bank=2000),
        ladder_game(6, "Cat", won=True, account=99),
    ]
    return save(tmp_path / "replays", games)


def test_only_real_games_count(longgame, folder):
    found = json.loads(longgame("sc2", "trends", folder, "--json").out)
    assert (found["games"], found["wins"], found["losses"]) == (2, 1, 1)
    assert [game["file"] for game in found["rewatch"]] == [str(folder / "1.SC2Replay")]
    numbers = {
        reason: [int(game["file"].removesuffix(".SC2Replay")[-1]) for game in games]
        for reason, games in found["listed_apart"].items()
    }
    assert numbers == {
        "against_computer": [0, 3],
        "under_a_minute": [4],
        "absent_player": [5],
        "other_accounts": [6],
    }


def test_the_terminal_and_the_page_name_the_filters_and_what_is_not_counted(longgame, folder):
    page = folder.parent / "trends.html"
    options = ["--player", "ann", "--matchup", "tvz", "--last", 1, "--html", page]
    text = " ".join(longgame("sc2", "trends", folder, *options).out.split())
    for shown in (text, page.read_text(encoding="utf-8")):
        assert "Filters: player ann; TvZ only (own race first); the last 1 game." in shown
        assert "Not counted: 1 game against the computer, 1 game of under a minute," in shown
        assert "Cat against Player2 on Test Plains, Cat won" in shown
    assert "1 game, 1 won, 0 lost" in text


def test_a_worker_rush_is_a_real_game(tmp_path):
    assert sc2.trends(save(tmp_path, [one_sided(90, opponents_bank=5)])).games == 1


def test_a_folder_of_practice_games_has_no_findings(longgame, tmp_path):
    folder = save(tmp_path / "replays", [against_computer(0), against_computer(1)])
    outcome = longgame("sc2", "trends", folder, "--html", tmp_path / "trends.html")
    assert outcome.status == 0
    assert "Ann: 0 games" in outcome.out
    assert "Not counted: 2 games against the computer" in outcome.out


def test_a_matchup_has_the_players_own_race_first(tmp_path):
    as_zerg = ladder_game(1, "Bob", won=True, account=50)
    as_zerg.seats[1].name, as_zerg.seats[1].account = "Ann", 7
    save(tmp_path, [ladder_game(0, "Ann", won=True), as_zerg])
    as_first_race = [sc2.trends(tmp_path, matchup=matchup) for matchup in ("TvZ", "ZvT")]
    assert [(found.wins, found.losses) for found in as_first_race] == [(1, 0), (0, 1)]


def test_a_map_is_known_by_its_title_its_id_or_its_minerals(tmp_path):
    maps = [("Plains", 1, 0), ("평원", 2, 0), ("Plaine", 2, 5), ("Hills", 3, 9), ("Plains", 4, 7)]
    games = [ladder_game(number, "Ann", won=True) for number in range(len(maps))]
    for game, (title, version, column) in zip(games, maps, strict=True):
        game.map, game.map_handle = title, b"s2ma\x00\x00EU" + bytes([version] * 32)
        for row in range(40):
            game.born(0, "MineralField", 0, (60 + column, 50 + row))
    found = sc2.trends(save(tmp_path, games))
    assert [(row.name, row.games) for row in found.by_map] == [("Plains", 4), ("Hills", 1)]


def test_the_doubts_of_each_review_are_counted(longgame, tmp_path):
    games = [ladder_game(number, "Ann", won=True) for number in range(3)]
    games[0].version = games[1].version = (7, 0, 0, 99999)
    folder = save(tmp_path, games)
    (warning,) = sc2.analyze(folder / "0.SC2Replay").warnings
    assert [(one.warning, one.games) for one in sc2.trends(folder).doubts] == [(warning, 2)]
    assert f"warning: In 2 of 3 games: {warning}" in longgame("sc2", "trends", folder).err


def test_a_real_ladder_players_folder(real_data):
    found = sc2.trends(real_data / "ladder/one-player")
    assert (found.wins, found.losses) == (24, 16)
    assert (found.leads_thrown.reversed, found.leads_thrown.games) == (5, 28)
    assert len(found.listed_apart.against_computer) == 17
    assert len(found.listed_apart.other_accounts) == 9
    assert not any(game.opponent.startswith("A.I.") for game in found.rewatch)


def test_a_real_map_in_two_languages_and_versions(real_data, tmp_path):
    for name in ("2dbde79ab334", "3f8c491d8fb9"):
        shutil.copy(real_data / f"corpus/train/{name}.SC2Replay", tmp_path)
    assert [row.games for row in sc2.trends(tmp_path, player="Player0143").by_map] == [2]


def test_a_real_absent_player(real_data, tmp_path):
    shutil.copy(real_data / "corpus/train/348f8b12271c.SC2Replay", tmp_path)
    found = sc2.trends(tmp_path)
    assert (found.games, len(found.listed_apart.absent_player)) == (0, 1)
