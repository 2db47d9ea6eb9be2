"""A script as steps that a person can follow, with the names of servants and skills."""

from longgame.fgo.battle import skills
from longgame.fgo.battle.attacks import CHAIN_LENGTH, current_np
from longgame.fgo.battle.skills import MASTER
from longgame.fgo.battle.state import Battle, Matchup
from longgame.fgo.planning.autoplay import (
    enemy_slot,
    rehearsal,
    rehearse_nps,
    skill_use_of,
    take_step,
)
from longgame.fgo.planning.command import EnemyChoice, OrderChange, SkillStep, Step, Turn
from longgame.fgo.planning.schedules import Move
from longgame.fgo.planning.scripts import Script

Steps = tuple[str, ...]


def instructions(matchup: Matchup, script: Script) -> list[list[Steps]]:
    """By wave, and then by turn."""
    waves: list[list[Steps]] = [[] for _ in script.command.waves]
    battles = rehearsal(matchup, map(len, script.command.waves))
    turns = (turn for wave in script.command.waves for turn in wave)
    for battle, move, turn in zip(battles, script.schedule, turns, strict=False):
        steps = []
        for step in turn.steps:
            skills.meet_demands(battle)
            steps.append(_step_in_words(battle, step))
            take_step(battle, step)
        waves[move.wave].append((*steps, _attack_in_words(battle, move, turn)))
        rehearse_nps(battle, turn.nps)
    return waves


def _servant(battle: Battle, slot: int) -> str:
    """With the slot where two share a name."""
    unit = battle.front[slot]
    assert unit, "a rehearsed script names no empty slot"
    namesakes = [one for one in battle.matchup.team if one.name == unit.fighter.name]
    return unit.fighter.name + (f" (slot {slot + 1})" if len(namesakes) > 1 else "")


def _step_in_words(battle: Battle, step: Step) -> str:
    if isinstance(step, EnemyChoice):
        enemy = battle.enemies[enemy_slot(battle, step.position)]
        assert enemy, "a rehearsed script aims at no empty slot"
        return f"Target {enemy.fighter.name} ({enemy.fighter.hp:,} HP)"
    if isinstance(step, OrderChange):
        newcomer = battle.reserves[step.reserve].fighter.name
        return f"Master: Order Change, {_servant(battle, step.front)} out and {newcomer} in"

    assert isinstance(step, SkillStep)
    use = skill_use_of(battle, step)
    assert not isinstance(use, str), use
    skill = skills.skills_of(battle, use.user)[use.skill]
    user = "Master" if use.user == MASTER else _servant(battle, use.user)
    words = f"{user}: skill {use.skill + 1}, {skill.name}"
    if options := skills.options_of(battle, use.user, skill):
        words += f", choosing {options[use.option]}"
    if skills.prompts_of(skill).ally:
        words += f", on {_servant(battle, use.ally)}"
    return words


def _attack_in_words(battle: Battle, move: Move, turn: Turn) -> str:
    planned = turn.nps[: len(move.nps)]
    cards = [_np_in_words(battle, slot) for slot in planned]
    if len(turn.nps) > len(planned):
        words = f"any {'other ' if planned else ''}NP that is ready"
        saved = [slot for slot, unit in enumerate(battle.front) if unit and slot not in turn.nps]
        cards.append(words + "".join(f", but not that of {_servant(battle, at)}" for at in saved))
    if turn.cards_before:
        cards.insert(0, "a face card" if turn.cards_before == 1 else "two face cards")
    if turn.cards_before + len(planned) < CHAIN_LENGTH:
        cards.append("face cards")
    return f"Attack: {'; then '.join(cards)}"


def _np_in_words(battle: Battle, slot: int) -> str:
    unit = battle.front[slot]
    np = unit and current_np(battle, unit)
    return f"the NP of {_servant(battle, slot)}" + (f", {np.name}" if np else "")
