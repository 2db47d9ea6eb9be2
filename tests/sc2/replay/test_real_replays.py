"""Checks against real replays. They are skipped where those are absent."""

import csv
from collections import Counter

import pytest

from longgame import sc2
from longgame.sc2.replay.timeline import ECONOMY_FIGURES

REFUSALS = {"not-1v1": "not a 1v1 game", "no-tracker-events": "no tracker events"}
PEER_NAMES = {
    "minerals": "minerals_current",
    "gas": "vespene_current",
    "minerals_per_minute": "minerals_collection_rate",
    "gas_per_minute": "vespene_collection_rate",
    "workers": "workers_active_count",
    "supply_used": "food_used",
    "supply_made": "food_made",
}


def peer_name(figure):
    """sc2reader's name for one of our economy figures."""
    if figure in PEER_NAMES:
        return PEER_NAMES[figure]
    resource, rest = figure.replace("gas", "vespene").split("_", 1)
    if rest.startswith("friendly_fire"):
        return f"ff_{resource}_lost{rest.removeprefix('friendly_fire')}"
    is_use = rest.startswith(("in_progress", "current", "active"))
    return f"{resource}_used_{rest}" if is_use else f"{resource}_{rest}"


def test_every_patch_gets_its_expected_outcome(real_data):
    folder = real_data / "public-tests"
    with (folder / "expected.tsv").open(encoding="utf-8") as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    assert rows
    for row in rows:
        if row["expected"] in REFUSALS:
            with pytest.raises(sc2.ReplayError, match=REFUSALS[row["expected"]]):
                sc2.analyze(folder / row["file"])
            continue
        review = sc2.analyze(folder / row["file"])
        assert review.steps, row["file"]
        assert review.game.patch == row["patch"]
        assert review.game.duration_seconds == round(int(row["game_loops"]) / 22.4, 1)
        if row["winner"]:
            assert review.game.winner == int(row["winner"]) - 1, row["file"]


@pytest.fixture(scope="module")
def originals(real_data):
    """Pairs of our timeline and sc2reader's replay."""
    import sc2reader

    paths = sorted((real_data / "originals").glob("*.SC2Replay"))
    assert paths
    return [
        (sc2.read_replay(path), sc2reader.load_replay(str(path), load_level=3)) for path in paths
    ]


def peer_events(timeline, replay, *names):
    events = (event for event in replay.tracker_events if event.name in names)
    return [event for event in events if event.frame < timeline.end_loop]


def test_winners_and_races_equal_sc2readers(originals):
    for timeline, replay in originals:
        ours = [(player.race, player.result) for player in timeline.game.players]
        assert ours == [(player.play_race, player.result.lower()) for player in replay.players]


def test_economy_figures_equal_sc2readers(originals):
    for timeline, replay in originals:
        reports = peer_events(timeline, replay, "PlayerStatsEvent")
        for side, economy in enumerate(timeline.economy):
            own = [report for report in reports if report.pid == side + 1]
            assert economy.loops.tolist() == [report.frame for report in own]
            for figure in ECONOMY_FIGURES:
                # sc2reader shows a negative figure as 0.
                ours = economy[figure].clip(min=0).tolist()
                assert ours == [getattr(report, peer_name(figure)) for report in own], figure


def test_births_equal_sc2readers(originals):
    for timeline, replay in originals:
        ours = Counter(
            (loop, timeline.type_names[name], owner, x, y)
            for loop, name, owner, x, y in timeline.births[
                ["loop", "name", "owner", "x", "y"]
            ].tolist()
        )
        sides = {1: 0, 2: 1}
        theirs = Counter(
            (event.frame, event.unit_type_name, sides.get(event.upkeep_pid, -1), event.x, event.y)
            for event in peer_events(timeline, replay, "UnitBornEvent", "UnitInitEvent")
        )
        assert ours == theirs
