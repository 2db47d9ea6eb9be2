"""Indicators: engineered features that mean the same for every race, player and patch.

Amounts are logarithms, so the difference between two players is a ratio. Each comes with its
recent trends, and each habit with its moving averages. From each indicator, its expected value in
that matchup at that time is subtracted. No unit type of the army is named, so an unknown type still
counts through the game's own sums.

Shapes: G games, 2 players, T steps, F features.
"""

from collections.abc import Iterable, Sequence

import torch
from torch import Tensor, nn

from longgame.sc2.gamedata.catalog import RACES
from longgame.sc2.models.networks.sequences import moving_average
from longgame.sc2.replay.timeline import RESOURCES, SPENDING_CATEGORIES

MAX_INPUT = 6.0


def _spending(*states: str, categories: Sequence[str] = SPENDING_CATEGORIES) -> tuple[str, ...]:
    return tuple(
        f"economy.{resource}_{state}_{category}"
        for resource in RESOURCES
        for state in states
        for category in categories
    )


_INCOME = ("economy.minerals_per_minute", "economy.gas_per_minute")
_ARMY_TO_COME = ("pipeline.minerals_army", "pipeline.gas_army")
# The features that each amount adds up, and the size below which a difference hardly matters.
_AMOUNTS: dict[tuple[str, ...], float] = {
    _INCOME: 300,
    ("economy.minerals_per_minute",): 300,
    ("economy.gas_per_minute",): 200,
    ("economy.minerals", "economy.gas"): 300,
    ("economy.minerals",): 200,
    ("economy.supply_used",): 10,
    ("total.workers",): 5,
    ("total.army_value",): 500,
    ("total.army_supply",): 8,
    ("total.army_value", "total.support_value", *_ARMY_TO_COME): 500,
    ("total.bases", "started.bases"): 1,
    ("total.upgrade_levels",): 3,
    ("total.production",): 3,
    ("field.mineral_fields",): 8,
    ("known.army_value",): 500,
    _spending("in_progress", "current"): 500,
    _spending("in_progress", "current", "lost"): 500,
    _spending("lost"): 1000,
    _spending("killed"): 1000,
    **{
        _spending(state, categories=[category]): 300 if state == "in_progress" else 500
        for state in ("in_progress", "current", "lost", "killed")
        for category in SPENDING_CATEGORIES
    },
}
# The same for details: lesser amounts, which come without trends.
_DETAILS: dict[tuple[str, ...], float] = {
    ("field.buildings_middle", "field.buildings_away"): 1,
    ("field.buildings_away",): 1,
    ("total.defence_value", "started.defence_value"): 300,
    ("total.air_value",): 500,
    ("total.support_value",): 400,
    ("total.tech_value", "started.tech_value"): 300,
    ("total.upgrades",): 2,
    ("total.bases",): 1,
    ("started.bases",): 1,
    ("started.production",): 1,
    ("lost.workers",): 3,
    ("lost.bases",): 1,
    ("lost.production",): 1,
    ("economy.supply_made",): 10,
    ("economy.gas",): 200,
    ("economy.minerals_active_forces",): 400,
    ("economy.gas_active_forces",): 300,
    ("economy.minerals_friendly_fire_army", "economy.gas_friendly_fire_army"): 500,
    _ARMY_TO_COME: 300,
}
# The same for habits: sums whose average over time tells how well someone plays.
_HABITS: dict[tuple[str, ...], float] = {
    _INCOME: 300,
    ("economy.workers",): 1,
    ("economy.minerals_in_progress_economy",): 100,
    ("pipeline.free_supply",): 1,
    ("own.Larva",): 1,
    ("own.CreepTumor",): 1,
    ("own.MULE",): 1,
    **{
        (f"field.{event}_{zone}",): 300
        for event in ("fighting", "just_lost")
        for zone in ("home", "middle", "away")
    },
}
_MACRO_HABITS = 6
# Near the cap of 200, supply blocks and a bank are no faults.
_NEARLY_MAXED = 190
_TREND_DECAYS, _HABIT_DECAY = (0.6, 0.9), 0.7

# Expected values are a linear spline in the square root of the seconds, up to about 20 minutes.
_KNOTS, _KNOT_SPACING = 16, 2.3
# The ridge penalty: a matchup with about this few rows at some time leans on the others.
_PRIOR_ROWS = 10.0
_MIN_STD = 0.02
_COEFFICIENTS = "par"  # the spline's name in stored weights


def _sum_matrix(amounts: dict[tuple[str, ...], float], feature_names: Sequence[str]) -> Tensor:
    """(F, amounts): a matrix that adds up each amount, in units of its size."""
    matrix = torch.zeros(len(feature_names), len(amounts))
    for number, (names, size) in enumerate(amounts.items()):
        matrix[[feature_names.index(name) for name in names], number] = 1 / size
    return matrix


class Indicators(nn.Module):
    amounts: Tensor
    habits: Tensor
    details: Tensor
    scale: Tensor

    def __init__(self, feature_names: Sequence[str], with_details: bool) -> None:
        super().__init__()
        details = _DETAILS if with_details else {}
        amounts, habits = len(_AMOUNTS), len(_HABITS) + _MACRO_HABITS
        self.count = amounts * (2 + len(_TREND_DECAYS)) + 2 * habits + len(details)
        self._columns = {name: column for column, name in enumerate(feature_names)}
        self.register_buffer("amounts", _sum_matrix(_AMOUNTS, feature_names), persistent=False)
        self.register_buffer("habits", _sum_matrix(_HABITS, feature_names), persistent=False)
        self.register_buffer("details", _sum_matrix(details, feature_names), persistent=False)
        self.register_buffer(_COEFFICIENTS, torch.zeros(_KNOTS * (1 + len(RACES) ** 2), self.count))
        self.register_buffer("scale", torch.ones(self.count))

    def forward(self, features: Tensor) -> Tensor:
        """From (G, 2, T, F) to (G, 2, T, `count`)."""
        # These are small differences of large sums, which half precision would lose.
        with torch.autocast(features.device.type, enabled=False):
            coefficients = self.get_buffer(_COEFFICIENTS)
            residuals = self._measure(features) - self._spline_basis(features) @ coefficients
        return (residuals * self.scale).clamp(-MAX_INPUT, MAX_INPUT)

    def fit(self, games: Iterable[Tensor]) -> None:
        """Fit the expected values by ridge regression, and the scale of the residuals."""
        terms = len(self.get_buffer(_COEFFICIENTS))
        products = torch.zeros(terms + self.count, terms + self.count, dtype=torch.float64)
        rows = 0
        for features in games:
            both = torch.cat([self._spline_basis(features), self._measure(features)], dim=3)
            table = both.flatten(0, 2).cpu().double()
            products.addmm_(table.T, table)
            rows += len(table)
        gram, crossed = products[:terms].split([terms, self.count], dim=1)
        coefficients = torch.linalg.solve(gram + _PRIOR_ROWS * torch.eye(terms), crossed)
        to_residuals = torch.cat([-coefficients, torch.eye(self.count)])
        variance = (to_residuals * (products @ to_residuals)).sum(dim=0) / rows
        self.get_buffer(_COEFFICIENTS).copy_(coefficients)
        self.scale.copy_(variance.clamp(min=_MIN_STD**2).rsqrt())

    def _feature(self, features: Tensor, name: str) -> Tensor:
        return features[..., self._columns[name], None]

    def _measure(self, features: Tensor) -> Tensor:
        amounts = (features @ self.amounts).clamp(min=0).log1p()
        trends = [amounts - moving_average(amounts, decay) for decay in (*_TREND_DECAYS, 1.0)]
        counted = (features @ self.habits).clamp(min=0).log1p()
        habits = torch.cat([counted, self._macro_habits(features)], dim=3)
        averages = [moving_average(habits, decay) for decay in (_HABIT_DECAY, 1.0)]
        details = (features @ self.details).clamp(min=0).log1p()
        return torch.cat([amounts, *trends, *averages, details], dim=3)

    def _macro_habits(self, features: Tensor) -> Tensor:
        def feature(name: str) -> Tensor:
            return self._feature(features, name).clamp(min=0)

        income = feature("economy.minerals_per_minute") + feature("economy.gas_per_minute")
        can_grow = feature("economy.supply_used") < _NEARLY_MAXED
        is_blocked = can_grow & (feature("pipeline.free_supply") <= 1)
        is_idle = feature("economy.minerals_in_progress_economy") < 1
        habits = [
            is_blocked.float(),
            is_idle.float(),
            can_grow * (feature("economy.minerals") / 100).log1p(),
            can_grow * (feature("economy.gas") / 100).log1p(),
            can_grow * feature("economy.minerals") / (income + 300),
            income / (feature("economy.workers") + 5) / 50,
        ]
        return torch.cat(habits, dim=3)

    def _spline_basis(self, features: Tensor) -> Tensor:
        """Each knot's weight at this time, once for all matchups and once for the game's own."""
        clock = self._feature(features, "clock.seconds").sqrt() / _KNOT_SPACING
        knots = torch.arange(_KNOTS, device=features.device)
        shares = (1 - (clock.clamp(max=_KNOTS - 1) - knots).abs()).clamp(min=0)
        own, enemy = (
            features[..., [self._columns[f"{who}.{race}"] for race in RACES]]
            for who in ("race", "enemy_race")
        )
        matchup = (own[..., None] * enemy[..., None, :]).flatten(3)
        return torch.cat([shares, (matchup[..., None] * shares[..., None, :]).flatten(3)], dim=3)
