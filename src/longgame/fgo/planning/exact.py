"""For a team with few choices: the sure plan with the fewest taps, or proof that there is none."""

from collections.abc import Callable
from itertools import permutations, product
from math import prod

from longgame.fgo.battle.attacks import CHAIN_LENGTH, ready_nps
from longgame.fgo.planning.judge import Judge, Outcome, Position, Prepared, Verdict
from longgame.fgo.planning.schedules import UNSET, Action, Space

_MOST_SETS_OF_SKILLS = 200
_NO_LIMIT = 10**6


def is_small(space: Space) -> bool:
    return all(
        prod(1 + len(space.aims(key, wave)) for key in space.skills) <= _MOST_SETS_OF_SKILLS
        for wave in range(space.waves)
    )


class ExactSearch:
    """Depth first, one wave a turn. `tick` is called often, and may raise to stop the search."""

    def __init__(self, judge: Judge, tick: Callable[[], None]) -> None:
        self._judge = judge
        self._tick = tick
        self._sets = [_sets_of_skills(judge.space, wave) for wave in range(judge.space.waves)]
        self._cheapest: dict[Position, list[Outcome]] = {}
        self._needs_at_least: dict[Position, int] = {}

    def best(self) -> Verdict | None:
        outcomes = self._finish(self._judge.opening, _NO_LIMIT)
        return None if outcomes is None else Verdict.of(outcomes)

    def _finish(self, position: Position, limit: int) -> list[Outcome] | None:
        """The cheapest way to win from here, if it takes fewer taps than `limit`."""
        if position.battle.won is not None:
            return [] if position.battle.won and limit > 0 else None
        if known := self._cheapest.get(position):
            return known if _taps(known) < limit else None
        if self._needs_at_least.get(position, 0) >= limit:
            return None

        best = None
        for actions in self._sets[position.battle.wave - 1]:
            if len(actions) >= limit:  # each takes a tap or more, and larger sets come later
                break
            self._tick()
            prepared = self._judge.prepare(position, actions)
            for outcome in self._clearing(prepared) if prepared.used == actions else ():
                rest = self._finish(outcome.following, limit - outcome.turn.taps)
                if rest is not None:
                    best = [outcome, *rest]
                    limit = _taps(best)
        if best:
            self._cheapest[position] = best
        else:
            self._needs_at_least[position] = limit
        return best

    def _clearing(self, prepared: Prepared) -> list[Outcome]:
        battle = prepared.battle
        ready = [unit.number for card in ready_nps(battle) if (unit := battle.front[card.slot])]
        orders = [one for size in range(CHAIN_LENGTH + 1) for one in permutations(ready, size)]
        if any(battle.enemies):
            orders.remove(())
        others = [at for at, enemy in enumerate(battle.enemies) if enemy and at != battle.target]
        if not any(_aims_at_one_enemy(self._judge.space, member) for member in ready):
            others = []
        outcomes = (self._judge.attack(prepared, *one) for one in product(orders, [UNSET, *others]))
        return [outcome for outcome in outcomes if not outcome.shortfall]


def _aims_at_one_enemy(space: Space, member: int) -> bool:
    np = space.matchup.team[member].np
    return bool(np and any(function.target == "enemy" for function in np.by_overcharge[0]))


def _sets_of_skills(space: Space, wave: int) -> list[tuple[Action, ...]]:
    choices = product(*([None, *space.aims(key, wave)] for key in space.skills))
    return sorted((tuple(sorted(filter(None, chosen))) for chosen in choices), key=len)


def _taps(outcomes: list[Outcome]) -> int:
    return sum(outcome.turn.taps for outcome in outcomes)
