"""A script wave by wave: what to press, what its NPs deal, and what falls short."""

from dataclasses import dataclass, field
from typing import NamedTuple

from longgame.fgo.battle.attacks import play_cards, ready_nps
from longgame.fgo.battle.deck import NP, Card
from longgame.fgo.battle.luck import HIGHEST_ROLL, LOWEST_ROLL, NoLuck
from longgame.fgo.battle.np_damage import has_damaging_np
from longgame.fgo.battle.state import FULL_GAUGE, Battle, Matchup, Unit
from longgame.fgo.battle.turns import finish_turn, start
from longgame.fgo.gamedata.names import class_name
from longgame.fgo.gamedata.records import Fighter
from longgame.fgo.planning.autoplay import remove_wave, take_step
from longgame.fgo.planning.command import Turn
from longgame.fgo.planning.instructions import Steps, instructions
from longgame.fgo.planning.schedules import Move, by_wave
from longgame.fgo.planning.scripts import Script


class EnemyOutline(NamedTuple):
    name: str
    hp: int
    least_damage: int
    most_damage: int


class Gauge(NamedTuple):
    name: str
    percent: int


class TurnOutline(NamedTuple):
    first: int
    """Within its wave, from 1. Like turns in a row share one outline."""
    last: int
    steps: Steps
    gauges: tuple[Gauge, ...]
    """Afterwards, at the worst roll; empty if the wave has fallen before it."""

    @property
    def heading(self) -> str:
        turns = f"turns {self.first} to {self.last}" if self.last > self.first else None
        return f"If the wave lasts, its {turns or f'turn {self.first}'}"


@dataclass(frozen=True)
class WaveOutline:
    """Its figures are for the NPs alone, with no lucky effect and no face card."""

    turns: tuple[TurnOutline, ...]
    enemies: tuple[EnemyOutline, ...]
    shortfalls: tuple[str, ...]


@dataclass
class _Played:
    damage: list[int] = field(default_factory=list)
    """To each of the wave's enemies."""
    gauges: list[tuple[Gauge, ...]] = field(default_factory=list)
    shortfalls: list[str] = field(default_factory=list)


def outline(matchup: Matchup, script: Script) -> tuple[WaveOutline, ...]:
    worst, best = (_play(matchup, script, roll) for roll in (LOWEST_ROLL, HIGHEST_ROLL))
    outlines = []
    for wave, steps, low, high in zip(
        matchup.quest.waves, instructions(matchup, script), worst, best, strict=True
    ):
        enemies = tuple(
            EnemyOutline(f"{enemy.name} ({class_name(enemy.class_id)})", enemy.hp, *sorted(dealt))
            for enemy, *dealt in zip(wave.enemies, low.damage, high.damage, strict=True)
        )
        outlines.append(WaveOutline(_merged(steps, low), enemies, tuple(low.shortfalls)))
    return tuple(outlines)


def _merged(turns: list[Steps], played: _Played) -> tuple[TurnOutline, ...]:
    merged: list[TurnOutline] = []
    for number, steps in enumerate(turns, start=1):
        if number > 2 and steps == merged[-1].steps:
            merged[-1] = merged[-1]._replace(last=number)
        else:
            gauges = played.gauges[number - 1] if number <= len(played.gauges) else ()
            merged.append(TurnOutline(number, number, steps, gauges))
    return tuple(merged)


def _play(matchup: Matchup, script: Script, roll: int) -> list[_Played]:
    battle = start(matchup.without_enemy_turns(), NoLuck(roll))
    waves = zip(matchup.quest.waves, by_wave(script.schedule), script.command.waves, strict=True)
    played = []
    for number, (wave, moves, turns) in enumerate(waves, start=1):
        result = _Played()
        met: dict[Fighter, Unit] = {}
        # Turns of face cards and chance NPs at the very end add nothing that is sure.
        busy = [at for at, move in enumerate(moves, start=1) if move.actions or move.nps]
        sure_turns = len(moves) if wave is not matchup.quest.waves[-1] else max([1, *busy])
        hp_left = sum(enemy.hp for enemy in wave.enemies)
        for at in range(sure_turns):
            if battle.won is None and battle.wave == number:
                met |= {unit.fighter: unit for unit in battle.side(enemy=True)}
                short = _play_turn(battle, moves[at], turns[at])
                result.shortfalls += short if moves[at].nps or not at else []
                hp_left = battle.wave_hp()
                if at + 1 == sure_turns:
                    remove_wave(battle)
                finish_turn(battle)
                result.gauges.append(tuple(map(_gauge, battle.side(enemy=False))))
        if hp_left:
            result.shortfalls.append(f"wave {number}: {hp_left:,} damage short")
        result.damage = [one.hp - met[one].hp if one in met else 0 for one in wave.enemies]
        played.append(result)
    return played


def _play_turn(battle: Battle, move: Move, turn: Turn) -> list[str]:
    """Return the gauges that fall short. The NPs that the script counts on are fired even so."""
    for step in turn.steps:
        take_step(battle, step)
    front = battle.side(enemy=False)
    short = [unit for unit in front if unit.number in move.nps and unit.gauge < FULL_GAUGE]
    attackers = [unit for unit in front if has_damaging_np(unit.fighter)]
    if not move.nps and attackers and all(unit.gauge < FULL_GAUGE for unit in attackers):
        short = [max(attackers, key=lambda unit: unit.gauge)]
    shortfalls = [
        f"turn {battle.turn}: gauge at {gauge.percent}% ({gauge.name})"
        for gauge in map(_gauge, short)
    ]
    for unit in short if move.nps else ():
        unit.gauge = FULL_GAUGE
    ready = ready_nps(battle)
    play_cards(battle, [Card(slot, NP) for slot in turn.nps if Card(slot, NP) in ready])
    return shortfalls


def _gauge(unit: Unit) -> Gauge:
    return Gauge(unit.fighter.name, unit.gauge // 100)
