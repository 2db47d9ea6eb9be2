"""Features of each item that a player could build next, from that player's own rows so far.

A replay shows a unit or an upgrade only once it is finished, but its price leaves the bank when it
is ordered. So a payment of an item's price, one build time ago, says that the item is about due.
The game books a unit's price as "in progress". It books research nowhere, so that shows only as
income that neither reached the bank nor bought anything.

Shapes: G games, 2 players, T steps, F features, K items of the player's race.
"""

from collections.abc import Sequence
from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional

from longgame.sc2.features.steps import STEP_SECONDS
from longgame.sc2.models.networks.item_tables import WINDOWS, ItemTables
from longgame.sc2.models.networks.sequences import moving_average, previous
from longgame.sc2.replay.timeline import RESOURCES, SPENDING_CATEGORIES

# Income is an estimate, so unexplained spending may be this far from a price.
_MINERAL_TOLERANCE, _GAS_TOLERANCE = 150, 80

ITEM_FEATURES = 16 + 2 * WINDOWS


def _take(values: Tensor, columns: Tensor) -> Tensor:
    """From (G, 2, T, any) to (G, 2, T, K), by each player's (G, 2, K) `columns`."""
    return values.gather(3, columns[:, :, None].expand(-1, -1, values.shape[2], -1))


def _window_sums(signals: Sequence[Tensor], edges: Tensor) -> list[Tensor]:
    """Each signal's sum in each item's windows. `edges` is (G, 2, K, WINDOWS + 1) steps back."""
    steps_so_far = 1 + torch.arange(signals[0].shape[2], device=edges.device)[:, None]
    places = [(steps_so_far - edge[:, :, None]).clamp(min=0) for edge in edges.unbind(dim=3)]
    sums = []
    for signal in signals:
        running = functional.pad(signal.cumsum(dim=2), (0, 0, 1, 0))
        at_edges = [running.gather(2, place) for place in places]
        sums += [(newer - older).clamp(max=2) for newer, older in pairwise(at_edges)]
    return sums


class ItemFeatures(nn.Module):
    def __init__(self, feature_names: Sequence[str], item_names: Sequence[str]) -> None:
        super().__init__()
        self._columns = {name: column for column, name in enumerate(feature_names)}
        self.tables = ItemTables(feature_names, item_names)

    def forward(self, features: Tensor, recent_builds: Tensor, races: Tensor) -> Tensor:
        """(ITEM_FEATURES, G, 2, T, K), where `races` is (G, 2) numbers."""
        # Prices must match exactly, which half precision would spoil.
        with torch.autocast(features.device.type, enabled=False):
            can_start, standing = self._standing(features, races)
            is_recent = self._is_recent(recent_builds, races)
            return torch.stack([*standing, *is_recent, *self._payments(features, races, can_start)])

    def _standing(self, features: Tensor, races: Tensor) -> tuple[Tensor, list[Tensor]]:
        """Whether each item can start, and features of what the player has and has lately got."""
        tables = self.tables
        finished = _take(features, tables.finished_column[races])
        unfinished = _take(functional.pad(features, (0, 1)), tables.unfinished_column[races])
        gained = (finished + unfinished - previous(finished + unfinished)).clamp(0, 2)

        def has_all_needs(counts: Tensor) -> Tensor:
            return ((counts == 0).float() @ tables.has_need[races].mT == 0).float()

        meeting = features @ tables.finished_meets
        is_researched = tables.is_upgrade[races][:, :, None] * finished
        can_start = has_all_needs(meeting) * (1 - is_researched)
        return can_start, [
            finished.log1p(),
            unfinished.log1p(),
            can_start,
            has_all_needs(meeting + features @ tables.unfinished_meets),
            moving_average(can_start, 0.7),
            _take(meeting, tables.producers[races]).log1p(),
            2 * moving_average(gained, 0.5),
            4 * moving_average(gained, 0.9),
        ]

    def _is_recent(self, recent_builds: Tensor, races: Tensor) -> list[Tensor]:
        """Whether each item was the last build, and its share of the last few."""
        numbers = self.tables.numbers[races][:, :, None, None]
        matches = (recent_builds[..., None] == numbers).float()
        return [matches[:, :, :, 0], 2 * matches.mean(dim=3)]

    def _payments(self, features: Tensor, races: Tensor, can_start: Tensor) -> list[Tensor]:
        """Whether the player could pay for each item now, and when they seem to have done so."""
        _, minerals, gas = self.tables.price[races][:, :, None].unbind(dim=4)
        in_progress, current, lost, friendly_fire = (
            self._spending(features, "economy.{}_" + state + "_{}")
            for state in ("in_progress", "current", "lost", "friendly_fire")
        )
        paid = in_progress + current + lost + friendly_fire
        report_age = features[..., self._columns["pipeline.report_age"], None]
        between_reports = STEP_SECONDS - (report_age - previous(report_age))
        bank = self._resources(features, "economy.{}")
        income = self._resources(features, "economy.{}_per_minute") / 60

        mined = (income + previous(income)) / 2 * between_reports
        explained = bank + paid.unflatten(3, (len(RESOURCES), -1)).sum(dim=4)
        other_minerals, other_gas = (mined - (explained - previous(explained))).split(1, dim=3)
        near_minerals = (1 - (other_minerals - minerals).abs() / _MINERAL_TOLERANCE).clamp(min=0)
        near_gas = (1 - (other_gas - gas).abs() / _GAS_TOLERANCE).clamp(min=0) * (gas > 0)

        # Two reports came in this step if its last one is over a step later than the last step's.
        last, before = (self._spending(features, "ordered.{}_{}_" + age) for age in "01")
        ordered = self._is_price(last) + self._is_price(before) * (between_reports > STEP_SECONDS)
        has_price = self.tables.has_price[races].mT
        is_upgrade = self.tables.is_upgrade[races][:, :, None]
        paid_exactly = torch.where(
            is_upgrade, (near_minerals * near_gas).sqrt(), (ordered @ has_price).clamp(max=1)
        )
        paid_enough = torch.where(
            is_upgrade,
            (2.5 * other_gas / (gas + 1) - 1).clamp(0, 1),
            (self._buys(paid - previous(paid), races) >= 0.99).float(),
        )
        could_start = torch.maximum(can_start, previous(can_start))
        orders = [paid_exactly * could_start, paid_enough * could_start]

        minerals_now, gas_now = (bank + income * report_age).split(1, dim=3)
        return [
            ((minerals_now - minerals) / 150).clamp(-2, 1),
            ((gas_now - gas) / 100).clamp(-2, 1) * (gas > 0),
            self._buys(in_progress, races).clamp(0, 3) / 2,
            (self._is_price(in_progress) @ has_price).clamp(max=1),
            near_minerals,
            near_gas,
            *_window_sums(orders, self.tables.window_edges[races]),
        ]

    def _resources(self, features: Tensor, pattern: str) -> Tensor:
        return features[..., [self._columns[pattern.format(resource)] for resource in RESOURCES]]

    def _spending(self, features: Tensor, pattern: str) -> Tensor:
        """(G, 2, T, 6): the minerals in each category, and then the gas."""
        names = [
            pattern.format(resource, kind) for resource in RESOURCES for kind in SPENDING_CATEGORIES
        ]
        return features[..., [self._columns[name] for name in names]]

    def _is_price(self, spending: Tensor) -> Tensor:
        """(G, 2, T, prices): 1 where that price's category holds exactly that much."""
        category, minerals, gas = self.tables.prices.unbind(dim=1)
        spent_minerals, spent_gas = spending.split(len(SPENDING_CATEGORIES), dim=3)
        is_exact: Tensor = spent_minerals[..., category] == minerals
        is_exact = is_exact & (spent_gas[..., category] == gas)
        return is_exact.float()

    def _buys(self, spending: Tensor, races: Tensor) -> Tensor:
        """How many of each item the spending in its category would buy."""
        category, minerals, gas = self.tables.price[races].unbind(dim=3)
        minerals, gas = minerals[:, :, None], gas[:, :, None]
        by_minerals = (_take(spending, category) + 1) / (minerals + 1)
        by_gas = (_take(spending, category + len(SPENDING_CATEGORIES)) + 1) / (gas + 1)
        return torch.where(gas > 0, torch.minimum(by_minerals, by_gas), by_minerals)
