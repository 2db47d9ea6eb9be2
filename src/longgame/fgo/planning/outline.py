"""A plan in words and figures: what to press, what the NPs deal, and what falls short."""

from dataclasses import dataclass
from typing import NamedTuple

from longgame.fgo.battle.attacks import current_np, play_cards
from longgame.fgo.battle.deck import NP, Card
from longgame.fgo.battle.events import Event, SkillUsed
from longgame.fgo.battle.luck import HIGHEST_ROLL, LOWEST_ROLL, NoLuck
from longgame.fgo.battle.state import FULL_GAUGE, Battle, Matchup
from longgame.fgo.battle.turns import finish_turn, start
from longgame.fgo.gamedata.names import class_name
from longgame.fgo.planning.autoplay import remove_wave, take_step
from longgame.fgo.planning.command import Command, EnemyChoice, SkillStep, Step, Turn


class EnemyOutline(NamedTuple):
    name: str
    hp: int
    least_damage: int
    most_damage: int


@dataclass(frozen=True)
class WaveOutline:
    """Its figures are for the NPs alone, with no lucky effect and no face card."""

    steps: tuple[str, ...]
    enemies: tuple[EnemyOutline, ...]
    gauges: tuple[tuple[str, int], ...]
    """Each front servant's after the turn, in whole percent, at the worst roll."""
    shortfalls: tuple[str, ...]


class _Played(NamedTuple):
    steps: list[str]
    enemies: list[tuple[str, int, int]]
    gauges: list[tuple[str, int]]
    shortfalls: list[str]


def outline(matchup: Matchup, core: Command, final: Command) -> tuple[WaveOutline, ...]:
    """`core` has one turn a wave. `final` is the same, with whatever helps its face cards."""
    worst, best = (_play(matchup, core, roll) for roll in (LOWEST_ROLL, HIGHEST_ROLL))
    return tuple(
        WaveOutline(
            steps=(*low.steps, _cards_in_words(turns[0], core_turns[0])),
            enemies=tuple(
                EnemyOutline(*enemy, max(enemy[2], lucky[2]))
                for enemy, lucky in zip(low.enemies, high.enemies, strict=False)
            ),
            gauges=tuple(low.gauges),
            shortfalls=tuple(low.shortfalls),
        )
        for low, high, turns, core_turns in zip(worst, best, final.waves, core.waves, strict=False)
    )


def _cards_in_words(final: Turn, core: Turn) -> str:
    if final.cards_before:
        return f"Pick {final.cards_before} face card{'s' * (final.cards_before > 1)} before that"
    if final.nps != core.nps:
        return "Fire any other NP that is ready, and fill up with face cards"
    return "Fill up with face cards" if final.nps else "Attack with face cards"


def _play(matchup: Matchup, command: Command, roll: int) -> list[_Played]:
    battle = start(matchup.without_enemy_turns(), NoLuck(roll))
    return [_play_wave(battle, turn) for (turn,) in command.waves if battle.won is None]


def _play_wave(battle: Battle, turn: Turn) -> _Played:
    enemies = [(enemy, enemy.hp) for enemy in battle.side(enemy=True)]
    steps = [words for step in turn.steps if (words := _take_in_words(battle, step))]
    shortfalls = []
    for slot in turn.nps:
        if (unit := battle.front[slot]) and (np := current_np(battle, unit)):
            steps.append(f"Fire the NP of {unit.fighter.name} (slot {slot + 1}), {np.name}")
            if unit.gauge < FULL_GAUGE:
                shortfalls.append(_gauge_in_words(battle, unit.fighter.name, unit.gauge))
                unit.gauge = FULL_GAUGE
    if not turn.nps and any(battle.enemies) and any(battle.front):
        fullest = max(battle.side(enemy=False), key=lambda unit: unit.gauge)
        if fullest.gauge < FULL_GAUGE:
            shortfalls.append(_gauge_in_words(battle, fullest.fighter.name, fullest.gauge))

    play_cards(battle, [Card(slot, NP) for slot in turn.nps])
    if hp_left := battle.wave_hp():
        shortfalls.append(f"wave {battle.wave}: {hp_left:,} damage short")
    dealt = [
        (f"{enemy.fighter.name} ({class_name(enemy.fighter.class_id)})", hp, hp - enemy.hp)
        for enemy, hp in enemies
    ]
    remove_wave(battle)
    finish_turn(battle)
    gauges = [(unit.fighter.name, unit.gauge // 100) for unit in battle.side(enemy=False)]
    return _Played(steps, dealt, gauges, shortfalls)


def _gauge_in_words(battle: Battle, name: str, gauge: int) -> str:
    return f"turn {battle.turn}: gauge at {gauge // 100}% ({name})"


def _take_in_words(battle: Battle, step: Step) -> str | None:
    events: list[Event] = []
    battle.events = events
    take_step(battle, step)
    battle.events = None
    if isinstance(step, EnemyChoice) and (enemy := battle.enemies[battle.target]):
        return f"Target {enemy.fighter.name} ({enemy.hp:,} HP)"
    used = next((event for event in events if isinstance(event, SkillUsed)), None)
    if not used:
        return None
    slot = (
        f" (slot {step.user + 1})" if isinstance(step, SkillStep) and used.user is not None else ""
    )
    aim = f": {used.aim}" if used.aim else ""
    return f"{used.user_name}{slot}, skill {used.skill + 1}, {used.name}{aim}"
