"""Plays schedules at the worst roll, with no luck and no face cards, and remembers every turn.

A wave that survives is removed all the same, so that the turns after it can be judged too.
"""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from longgame.fgo.battle import skills
from longgame.fgo.battle.attacks import is_np_ready, play_cards
from longgame.fgo.battle.deck import NP, Card
from longgame.fgo.battle.luck import NoLuck
from longgame.fgo.battle.skills import MASTER, SkillUse
from longgame.fgo.battle.state import FULL_GAUGE, Battle, Unit
from longgame.fgo.battle.turns import finish_turn, start
from longgame.fgo.planning.autoplay import enemy_slot, remove_wave, step_of
from longgame.fgo.planning.command import Command, EnemyChoice, Step, Turn
from longgame.fgo.planning.schedules import THE_MASTER, UNSET, Action, Move, Schedule, Space

# What any shortfall costs beside its size, so that mending one outweighs shrinking two.
_FLAW = 0.04
_DEFEAT = 2.0


@dataclass(eq=False)
class Position:
    """The start of a turn."""

    battle: Battle
    prepared: dict[tuple[Action, ...], "Prepared"] = field(default_factory=dict)


@dataclass(eq=False)
class Prepared:
    """After a turn's skills."""

    battle: Battle
    steps: tuple[Step, ...]
    used: tuple[Action, ...]
    outcomes: dict[tuple[tuple[int, ...], int], "Outcome"] = field(default_factory=dict)


class Outcome(NamedTuple):
    turn: Turn
    move: Move
    """Without whatever did nothing."""
    shortfall: float
    """0 if the wave is surely cleared."""
    following: Position


class Verdict(NamedTuple):
    shortfall: float
    taps: int
    nps: int
    command: Command
    schedule: Schedule
    """Without whatever did nothing."""
    short_waves: tuple[int, ...]

    @classmethod
    def of(cls, outcomes: Sequence[Outcome], unreached: int = 0) -> "Verdict":
        turns = [outcome.turn for outcome in outcomes] + [Turn()] * unreached
        command = Command(tuple((turn,) for turn in turns))
        return cls(
            sum(outcome.shortfall for outcome in outcomes) + _DEFEAT * unreached,
            command.taps,
            sum(len(outcome.move.nps) for outcome in outcomes),
            command,
            tuple(outcome.move for outcome in outcomes) + (Move(),) * unreached,
            tuple(wave for wave, outcome in enumerate(outcomes) if outcome.shortfall),
        )

    @property
    def rank(self) -> tuple[float, int, int]:
        return self.shortfall, self.taps, self.nps


class Judge:
    """With `lenient`, an NP short of gauge is fired anyway and the gap counts as a shortfall.

    That shows a search the way to a sure plan. Without it, shortfalls are in HP alone, which is
    what face cards would have to make up.
    """

    def __init__(self, space: Space, *, lenient: bool) -> None:
        self.space = space
        self.lenient = lenient
        self.states = 0
        """How many it has made, by a skill or by an attack."""
        self.opening = Position(start(space.matchup.without_enemy_turns(), NoLuck()))
        self._positions: dict[Hashable, Position] = {}
        self._wave_hp = [sum(one.hp for one in wave.enemies) for wave in space.matchup.quest.waves]

    def verdict(self, schedule: Schedule) -> Verdict:
        verdict = self.verdict_within(schedule, math.inf)
        assert verdict
        return verdict

    def verdict_within(self, schedule: Schedule, worst: float) -> Verdict | None:
        """None as soon as the shortfall passes `worst`."""
        position, outcomes = self.opening, []
        for move in schedule:
            if position.battle.won is not None:
                break
            outcomes.append(
                self.attack(self.prepare(position, move.actions), move.nps, move.target)
            )
            position = outcomes[-1].following
            worst -= outcomes[-1].shortfall
            if worst < 0:
                return None
        return Verdict.of(outcomes, unreached=len(schedule) - len(outcomes))

    def prepare(self, position: Position, actions: tuple[Action, ...]) -> Prepared:
        """Use those of `actions` that can be used."""
        if actions not in position.prepared:
            battle = position.battle.copy()
            waiting = sorted(actions, key=lambda action: self._precedence(action, actions))
            steps: list[Step] = []
            while ready := _first_usable(battle, waiting):
                action, use = ready
                waiting.remove(action)
                steps += _aim_at(battle, action.enemy)
                steps.append(step_of(battle, use))
                skills.use_skill(battle, use)
                self.states += 1
            used = tuple(action for action in actions if action not in waiting)
            position.prepared[actions] = Prepared(battle, tuple(steps), used)
        return position.prepared[actions]

    def _precedence(self, action: Action, actions: Sequence[Action]) -> int:
        """Spend before charging, use a skill before its cooldown is cut, and help the whole party
        after an order change, unless the helper is the one who leaves."""
        space = self.space
        if space.is_order_change(action):
            return 3
        functions = space.all_skills[action.owner, action.skill].functions
        types = {function.type for function in functions}
        leavers = [other.ally for other in actions if space.is_order_change(other)]
        if "shortenSkill" in types:
            return 2
        helps_all = any(function.target in ("ptAll", "ptOther") for function in functions)
        if helps_all and leavers and action.owner not in leavers:
            return 4
        return 0 if types & {"lossNp", "gainNpFromTargets", "subState"} else 1

    def attack(self, prepared: Prepared, nps: tuple[int, ...], target: int) -> Outcome:
        if (nps, target) not in prepared.outcomes:
            prepared.outcomes[nps, target] = self._attack(prepared, nps, target)
        return prepared.outcomes[nps, target]

    def _attack(self, prepared: Prepared, nps: tuple[int, ...], target: int) -> Outcome:
        battle = prepared.battle.copy()
        self.states += 1
        aiming = _aim_at(battle, target)
        shortfall, slots, fired = 0.0, [], []
        for member in nps:
            slot = _slot_of(battle, member)
            if slot is None or not (unit := battle.front[slot]):
                continue
            gap = self._lend_gauge(unit)
            if is_np_ready(battle, unit):
                shortfall += gap
                slots.append(slot)
                fired.append(member)
        play_cards(battle, [Card(slot, NP) for slot in slots])
        if hp_left := battle.wave_hp():
            scale = self._wave_hp[battle.wave - 1] if self.lenient else max(self._wave_hp)
            shortfall += _FLAW + hp_left / scale
        remove_wave(battle)
        finish_turn(battle)
        following = self._positions.setdefault(_key(battle), Position(battle))
        turn = Turn((*prepared.steps, *aiming), tuple(slots))
        move = Move(prepared.used, tuple(fired), target if aiming else UNSET)
        return Outcome(turn, move, shortfall, following)

    def _lend_gauge(self, unit: Unit) -> float:
        if not self.lenient or unit.gauge >= FULL_GAUGE:
            return 0.0
        gap, unit.gauge = FULL_GAUGE - unit.gauge, FULL_GAUGE
        return _FLAW + gap / FULL_GAUGE


def _slot_of(battle: Battle, member: int) -> int | None:
    for slot, unit in enumerate(battle.front):
        if unit and unit.number == member:
            return slot
    return None


def _first_usable(battle: Battle, actions: Sequence[Action]) -> tuple[Action, SkillUse] | None:
    for action in actions:
        use = _use_of(battle, action)
        if use and not skills.hindrance(battle, use):
            return action, use
    return None


def _use_of(battle: Battle, action: Action) -> SkillUse | None:
    user = MASTER if action.owner == THE_MASTER else _slot_of(battle, action.owner)
    ally = 0 if action.ally == UNSET else _slot_of(battle, action.ally)
    if user is None or ally is None or skills.cooldowns_of(battle, user)[action.skill]:
        return None
    skill = skills.skills_of(battle, user)[action.skill]
    if not skills.prompts_of(skill).reserve:
        return SkillUse(user, action.skill, ally, action.option)
    reserves = [unit.number for unit in battle.reserves]
    if action.option not in reserves:
        return None
    return SkillUse(user, action.skill, ally, reserves.index(action.option))


def _aim_at(battle: Battle, slot: int) -> list[Step]:
    if slot in (UNSET, battle.target) or not battle.enemies[slot]:
        return []
    battle.target = slot
    return [EnemyChoice(enemy_slot(battle, slot))]


def _key(battle: Battle) -> Hashable:
    """All that the turns to come depend on."""
    units = tuple(
        unit
        and (
            unit.number,
            unit.fighter,
            unit.hp,
            unit.gauge,
            unit.cooldowns,
            unit.clock,
            unit.buffs.all,
        )
        for unit in (*battle.front, *battle.reserves, *battle.enemies)
    )
    rest = battle.wave, battle.won, int(battle.stars), battle.master_cooldowns, battle.field_changes
    return units, rest
