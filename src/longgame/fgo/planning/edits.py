"""Schedules to start a search from, and small random changes to them."""

import random
from collections.abc import Callable

from longgame.fgo.battle.attacks import CHAIN_LENGTH
from longgame.fgo.battle.state import SLOTS
from longgame.fgo.planning.schedules import UNSET, Action, Move, Schedule, Space

# How often a skill for one ally goes to whoever fires an NP in its turn.
_AT_THE_ATTACKER = 0.75

_Edit = Callable[[list[Move], int], None]


def eager(space: Space, attacker: int) -> Schedule:
    """Every skill as soon as it is ready, on one attacker, and every NP that is ready."""
    others = [member for member in space.members[:SLOTS] if member != attacker]
    moves = []
    for wave in range(space.waves):
        aims = [space.aims(key, wave) for key in space.all_skills]
        actions = [
            min(one, key=lambda action: action.ally != attacker)
            for one in aims
            if one and not space.is_order_change(one[0])
        ]
        moves.append(Move(tuple(sorted(actions)), (attacker, *others)[:CHAIN_LENGTH]))
    return tuple(moves)


class Editor:
    """Each edit changes a list of moves in place, around one wave."""

    def __init__(self, space: Space, rng: random.Random) -> None:
        self._space = space
        self._rng = rng
        self._keys = [key for key in space.skills if space.aims(key, 0)]
        self._weights: dict[_Edit, float] = {
            self._reschedule: 6,
            self._add: 2,
            self._remove: 1.5,
            self._exchange: 3,
            self._re_aim: 1.5,
            self._change_attacker: 1.5,
            self._change_nps: 1.5,
            self._change_target: 0.5,
            self._change_order: 1.5,
        }

    def fresh(self, attacker: int | None) -> Schedule:
        """Every skill once, at a random time. Without an `attacker`, each wave draws its own."""
        moves = [
            Move(nps=(self._any_attacker() if attacker is None else attacker,))
            for _ in range(self._space.waves)
        ]
        for key in self._keys:
            self._place(moves, key, self._any_wave())
        self._change_order(moves, self._any_wave())
        return tuple(moves)

    def edited(self, schedule: Schedule) -> Schedule:
        moves = list(schedule)
        count = 1 if self._rng.random() < 0.7 else 2
        for edit in self._rng.choices(list(self._weights), list(self._weights.values()), k=count):
            edit(moves, self._any_wave())
        return tuple(moves)

    def _any_wave(self) -> int:
        return self._rng.randrange(self._space.waves)

    def _any_attacker(self) -> int:
        return self._rng.choice(self._space.attackers or self._space.members)

    def _place(self, moves: list[Move], key: tuple[int, int], wave: int) -> None:
        aims = self._space.aims(key, wave)
        helping = [aim for aim in aims if aim.ally in moves[wave].nps]
        if helping and not self._space.is_order_change(aims[0]):
            aims = helping if self._rng.random() < _AT_THE_ATTACKER else aims
        moves[wave] = moves[wave].with_actions(self._rng.choice(aims))

    def _take(self, moves: list[Move], wave: int) -> Action | None:
        if not moves[wave].actions:
            return None
        action = self._rng.choice(moves[wave].actions)
        moves[wave] = moves[wave].without(action)
        return action

    def _carry(self, moves: list[Move], action: Action, wave: int) -> None:
        """Into another wave, with the same aim or a new one."""
        if action in self._space.aims(action[:2], wave) and self._rng.random() < 0.5:
            moves[wave] = moves[wave].with_actions(action)
        else:
            self._place(moves, action[:2], wave)

    def _add(self, moves: list[Move], wave: int) -> None:
        if self._keys:
            self._place(moves, self._rng.choice(self._keys), wave)

    def _remove(self, moves: list[Move], wave: int) -> None:
        self._take(moves, wave)

    def _reschedule(self, moves: list[Move], wave: int) -> None:
        if self._keys:
            key = self._rng.choice(self._keys)
            earlier = [action for move in moves for action in move.actions if action[:2] == key]
            moves[:] = [move.without(*earlier) for move in moves]
            self._carry(moves, earlier[0] if earlier else Action(*key), wave)

    def _exchange(self, moves: list[Move], wave: int) -> None:
        other = self._any_wave()
        for action, home in ((self._take(moves, wave), other), (self._take(moves, other), wave)):
            if action:
                self._carry(moves, action, home)

    def _re_aim(self, moves: list[Move], wave: int) -> None:
        if action := self._take(moves, wave):
            moves[wave] = moves[wave].with_actions(
                self._rng.choice(self._space.aims(action[:2], wave))
            )

    def _change_attacker(self, moves: list[Move], wave: int) -> None:
        """The new one gets what was aimed at the old, and brings its own skills."""
        move, attacker = moves[wave], self._any_attacker()
        moves[wave] = move._replace(nps=(attacker,)).with_actions(
            *(
                action._replace(ally=attacker)
                for action in move.actions
                if action.ally in move.nps and not self._space.is_order_change(action)
            )
        )
        for key in self._keys:
            if key[0] == attacker and self._rng.random() < 0.5:
                self._place(moves, key, wave)

    def _change_nps(self, moves: list[Move], wave: int) -> None:
        """Take one NP out, or put one in at any place."""
        nps, member = list(moves[wave].nps), self._rng.choice(self._space.members)
        was_in = member in nps
        if was_in:
            nps.remove(member)
        if not was_in or self._rng.random() < 0.3:
            nps.insert(self._rng.randint(0, len(nps)), member)
        moves[wave] = moves[wave]._replace(nps=tuple(nps[:CHAIN_LENGTH]))

    def _change_target(self, moves: list[Move], wave: int) -> None:
        slot = self._rng.choice([UNSET, *self._space.enemy_slots(wave)])
        moves[wave] = moves[wave]._replace(target=slot)

    def _change_order(self, moves: list[Move], wave: int) -> None:
        """Another order change, with the leaver's skills before it and the newcomer's after."""
        space = self._space
        swaps = [
            aim
            for key in self._keys
            for aim in space.aims(key, wave)
            if space.is_order_change(aim) and not any(aim.ally in one.nps for one in moves[wave:])
        ]
        if not swaps:
            return
        swap = self._rng.choice(swaps)
        for at, move in enumerate(moves):
            moves[at] = move.without(*filter(space.is_order_change, move.actions))
        moves[wave] = moves[wave].with_actions(swap)
        for member, waves in ((swap.ally, range(wave + 1)), (swap.option, range(wave, len(moves)))):
            used = {action[:2] for at in waves for action in moves[at].actions}
            for key in self._keys:
                if key[0] == member and key not in used:
                    self._place(moves, key, self._rng.choice(waves))
