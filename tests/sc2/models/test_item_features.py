"""An order must show in the window where it is due, and for no item of another price."""

import pytest
import torch

from longgame.sc2.features.game_features import FEATURE_NAMES, compute_features
from longgame.sc2.gamedata.catalog import ITEM_NAMES, RACES
from longgame.sc2.models.networks.item_features import ITEM_FEATURES, ItemFeatures
from longgame.sc2.models.networks.item_tables import WINDOWS
from tests.sc2.support.script import Script, at

ORDERED_AT = 52
BUILDINGS = ("SupplyDepot", "Barracks", "BarracksTechLab", "Factory", "FactoryTechLab")


def exact_payments(minerals, gas, booked, buildings=BUILDINGS):
    """By item, (steps, WINDOWS), for a Terran with a steady income who pays for one thing."""

    def economy(loop, player):
        has_paid = player == 1 and loop >= at(ORDERED_AT)
        return {
            "minerals": 500 + 10 * loop / 22.4 - minerals * has_paid,
            "gas": 500 + 3 * loop / 22.4 - gas * has_paid,
            "minerals_per_minute": 600,
            "gas_per_minute": 180,
            "minerals_in_progress_army": minerals * has_paid * booked,
            "gas_in_progress_army": gas * has_paid * booked,
        }

    script = Script().report_until(at(200), economy)
    for number, name in enumerate(buildings):
        script.start(at(1 + number), name, 1, done=at(20))
    game = compute_features(script.leave(at(200) + 1, 2).timeline())
    module = ItemFeatures(FEATURE_NAMES, ITEM_NAMES)
    races = torch.tensor([[RACES.index("Terran"), RACES.index("Zerg")]])
    inputs = (torch.from_numpy(array[None]) for array in (game.features, game.recent_builds))
    described = module(*inputs, races)
    assert len(described) == ITEM_FEATURES
    windows = described[-2 * WINDOWS : -WINDOWS, 0, 0].permute(2, 1, 0)
    numbers = module.tables.numbers[races[0, 0]]
    return {ITEM_NAMES[number]: own for number, own in zip(numbers, windows, strict=True)}


@pytest.mark.parametrize(
    ("item", "minerals", "gas", "booked", "seconds", "other"),
    [
        ("SiegeTank", 150, 125, True, 32, "Cyclone"),
        ("Stimpack", 100, 100, False, 100, "Marauder"),
    ],
)
def test_a_payment_is_due_one_build_time_later(item, minerals, gas, booked, seconds, other):
    payments = exact_payments(minerals, gas, booked)
    last_step_before = {time: time // 10 - 1 for time in (ORDERED_AT, ORDERED_AT + seconds)}
    assert payments[item][: last_step_before[ORDERED_AT] + 1].max() < 0.1
    window = payments[item][last_step_before[ORDERED_AT + seconds]]
    assert window.max() > 0.9
    assert window.argmax() == WINDOWS - 2
    assert payments[item][-1].max() < 0.1
    assert payments[other].max() == 0


def test_a_payment_is_for_nothing_that_the_player_could_not_start():
    payments = exact_payments(150, 125, booked=True, buildings=BUILDINGS[:-1])
    assert payments["SiegeTank"].max() == 0
