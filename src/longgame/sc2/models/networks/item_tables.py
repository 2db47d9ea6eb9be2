"""What each race can build, with its prices, needs and build times, as tensors.

Shapes: R races, K items of a race, F features.
"""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor, nn

from longgame.sc2.features.steps import STEP_SECONDS
from longgame.sc2.gamedata.balance import Balance, balance, balances_since
from longgame.sc2.gamedata.catalog import ITEMS, RACES, Item, item_number
from longgame.sc2.replay.timeline import SPENDING_CATEGORIES

# A row does not name its patch. Build times and needs are those of the corpus's usual one,
# and a payment may match an item's price in any patch of the corpus's years or later.
_USUAL_PATCH, _OLDEST_PRICES = "5.0.2", "4.8"
WINDOWS = 5


def _category(item: Item) -> str:
    """Where the game books what the item costs."""
    if item.role in ("base", "supply", "gas") or item.name == "Overseer":
        return "economy"
    return "army" if item.is_fighter else "technology"


def _price(item: Item, patch: Balance) -> tuple[int, int, int]:
    """The category's number, the minerals and the gas of one order. Zerglings come in pairs."""
    recipe, count = patch.recipes[item.name], 2 if item.name == "Zergling" else 1
    return SPENDING_CATEGORIES.index(_category(item)), count * recipe.minerals, count * recipe.gas


def _window_edges(seconds: float) -> list[int]:
    """In steps before now, the edges of windows from "just ordered" to "overdue".

    An order from the second window is due only if Chrono Boost sped it up.
    """
    steps = seconds / STEP_SECONDS
    edges = (0, 0.6 * steps - 1.5, steps - 2.5, steps - 1.5, max(steps, 0.5), steps + 1)
    return [round(max(edge, 0)) for edge in edges]


class ItemTables(nn.Module):
    """Each table is (R, K, ...) unless it says otherwise. Shorter lists repeat their last item."""

    numbers: Tensor  # in the model's items
    is_listed: Tensor  # false for those repeats
    is_upgrade: Tensor
    finished_column: Tensor
    unfinished_column: Tensor  # F for an item that is never unfinished
    price: Tensor  # (R, K, 3), as `_price` gives it
    prices: Tensor  # (prices, 3): those of the units and buildings, in all those patches
    has_price: Tensor  # (R, K, prices)
    has_need: Tensor  # (R, K, needs); a need is met by any one of some items
    producers: Tensor  # the need that lists what makes the item
    finished_meets: Tensor  # (F, needs): the columns that count finished items of each need
    unfinished_meets: Tensor
    window_edges: Tensor  # (R, K, WINDOWS + 1)

    def __init__(self, feature_names: Sequence[str], item_names: Sequence[str]) -> None:
        super().__init__()
        items = [ITEMS[item_number(name)] for name in item_names]
        choices = [item for item in items if item.is_built and item.role != "worker"]
        self._by_race = [[item for item in choices if item.race == race] for race in RACES]
        self._longest = max(map(len, self._by_race))
        columns = {name: column for column, name in enumerate(feature_names)}
        recipes = balance(_USUAL_PATCH).recipes

        def finished_column(item: Item) -> int:
            return columns[f"{'upgrade' if item.role == 'upgrade' else 'own'}.{item.name}"]

        def unfinished_column(item: Item) -> int:
            return columns.get(f"unfinished.{item.name}", len(columns))

        places = range(self._longest)
        self._add("is_listed", [[place < len(own) for place in places] for own in self._by_race])
        self._add_by_item("numbers", lambda item: item_names.index(item.name))
        self._add_by_item("is_upgrade", lambda item: item.role == "upgrade")
        self._add_by_item("finished_column", finished_column)
        self._add_by_item("unfinished_column", unfinished_column)
        self._add_by_item("window_edges", lambda item: _window_edges(recipes[item.name].seconds))
        self._add_prices(choices)
        self._add_needs(choices, feature_names)

    def _add_prices(self, choices: Sequence[Item]) -> None:
        usual, patches = balance(_USUAL_PATCH), balances_since(_OLDEST_PRICES)
        booked = [item for item in choices if item.role != "upgrade"]
        prices_of = {item.name: {_price(item, patch) for patch in patches} for item in booked}
        prices = sorted(set().union(*prices_of.values()))

        def has_price(item: Item) -> list[float]:
            return [float(price in prices_of.get(item.name, ())) for price in prices]

        self._add("prices", prices)
        self._add_by_item("price", lambda item: _price(item, usual))
        self._add_by_item("has_price", has_price)

    def _add_needs(self, choices: Sequence[Item], feature_names: Sequence[str]) -> None:
        recipes = balance(_USUAL_PATCH).recipes
        needs_of = {name: (*recipe.needs, recipe.producers) for name, recipe in recipes.items()}
        needs = sorted({need for item in choices for need in needs_of[item.name]})

        def has_need(item: Item) -> list[float]:
            return [float(need in needs_of[item.name]) for need in needs]

        def meets(*groups: str) -> list[list[float]]:
            return [
                [float(group in groups and item in need) for need in needs]
                for group, _, item in (name.partition(".") for name in feature_names)
            ]

        self._add_by_item("has_need", has_need)
        self._add_by_item("producers", lambda item: needs.index(recipes[item.name].producers))
        self._add("finished_meets", meets("own", "upgrade"))
        self._add("unfinished_meets", meets("unfinished"))

    def _add_by_item(self, name: str, entry: Callable[[Item], object]) -> None:
        padded = [own + own[-1:] * (self._longest - len(own)) for own in self._by_race]
        self._add(name, [list(map(entry, own)) for own in padded])

    def _add(self, name: str, table: Sequence[object]) -> None:
        self.register_buffer(name, torch.tensor(table), persistent=False)
