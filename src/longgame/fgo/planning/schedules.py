"""What a plan can be made of: turns of skills and NPs, one or more for each wave.

Servants go by their place in the team, not by slot, so a choice keeps its meaning when another
choice moves them.
"""

from collections.abc import Iterator
from itertools import groupby, product
from typing import NamedTuple

from longgame.core.terminal import warn
from longgame.fgo.battle.np_damage import has_damaging_np
from longgame.fgo.battle.skills import prompts_of
from longgame.fgo.battle.state import SLOTS, Matchup
from longgame.fgo.battle.support import gaps, require_np, require_playable, skills_of_all_forms
from longgame.fgo.gamedata.records import Fighter, Function, Skill

THE_MASTER = -1
UNSET = -1

# On the party's side, these bear only on face cards and on the enemies' attacks.
_IDLE_FUNCTIONS = {"gainHp", "cardReset", "fixCommandcard", "none"}
_IDLE_ACTIONS = frozenset(
    """
    defence receiveDamage specialdefence invincible specialInvincible avoidance hate criticalDamage
    criticalRateDamageTaken starweight criticalPoint turnendHpRegain gainHp giveGainHp dropNpDamage
    avoidInstantdeath resistInstantdeath changeCommandCardType fixCommandcard functionDamage
    functionCommandattack functionCommandattackBefore
    """.split()  # noqa: SIM905
)


class Action(NamedTuple):
    """One use of a skill."""

    owner: int
    """A place in the team, or THE_MASTER."""
    skill: int
    ally: int = UNSET
    option: int = 0
    """A prompt's button, or the place in the team of an order change's newcomer."""
    enemy: int = UNSET


class Move(NamedTuple):
    """One turn."""

    wave: int
    """From 0."""
    actions: tuple[Action, ...] = ()
    """Sorted; `pressing.py` decides the order in which they are used."""
    nps: tuple[int, ...] = ()
    target: int = UNSET
    # A judge plays no face cards and counts on no luck, so it passes over these two.
    cards_before: int = 0
    spare_nps: bool = False
    """Whether any other NP that happens to be ready follows."""

    def with_actions(self, *added: Action) -> "Move":
        """In place of any other use of the same skills."""
        replaced = {action[:2] for action in added}
        kept = [action for action in self.actions if action[:2] not in replaced]
        return self._replace(actions=tuple(sorted([*kept, *added])))

    def without(self, *removed: Action) -> "Move":
        return self._replace(actions=tuple(one for one in self.actions if one not in removed))


Schedule = tuple[Move, ...]
SkillKey = tuple[int, int]
"""An action's owner and skill."""


def ends_its_wave(schedule: Schedule, turn: int) -> bool:
    return turn + 1 == len(schedule) or schedule[turn + 1].wave > schedule[turn].wave


def by_wave(schedule: Schedule) -> list[Schedule]:
    return [tuple(moves) for _, moves in groupby(schedule, key=lambda move: move.wave)]


class Space:
    """The choices that a matchup offers."""

    def __init__(self, matchup: Matchup) -> None:
        require_playable(matchup)
        self.matchup = matchup
        self.members = range(len(matchup.team))
        self.waves = len(matchup.quest.waves)
        self.attackers = [at for at in self.members if has_damaging_np(matchup.team[at])]
        for servant in matchup.team:
            if servant.np:
                require_np(servant, servant.np, "choose another servant")

        self.all_skills = dict(_supported_skills(matchup))
        stars_matter = any(map(_demands_stars, matchup.team))
        self.skills = {
            key: skill
            for key, skill in self.all_skills.items()
            if not all(is_idle(function, stars_matter) for function in skill.functions)
            or (key[0] != THE_MASTER and matchup.team[key[0]].skill_ranks)
        }
        """Those that can change what NPs do."""
        self._aims = {
            (key, wave): self._list_aims(key, wave)
            for key, wave in product(self.all_skills, range(self.waves))
        }

    def enemy_slots(self, wave: int) -> list[int]:
        """The toughest first."""
        field = self.matchup.quest.waves[wave].field
        hp_by_slot = {slot: enemy.hp for slot, enemy in enumerate(field) if enemy}
        return sorted(hp_by_slot, key=lambda slot: -hp_by_slot[slot])

    def aims(self, key: SkillKey, wave: int) -> list[Action]:
        """Every way to aim a skill."""
        return self._aims[key, wave]

    def aimed_at(self, member: int, key: SkillKey, wave: int) -> Action:
        """At that servant if it takes an ally, and at the toughest enemy if it takes one."""
        aims = self.aims(key, wave)
        return next((action for action in aims if action.ally == member), aims[0])

    def _list_aims(self, key: SkillKey, wave: int) -> list[Action]:
        prompts = prompts_of(self.all_skills[key])
        if prompts.reserve:
            pairs = product(self.members, self.members[SLOTS:])
            return [Action(*key, leaver, new) for leaver, new in pairs if leaver != new]
        options = len(prompts.buttons)
        if prompts.np_colour and key[0] != THE_MASTER:
            options = len(self.matchup.team[key[0]].np_colours)
        allies = self.members if prompts.ally else [UNSET]
        enemies = (self.enemy_slots(wave) if prompts.enemy else []) or [UNSET]
        return [Action(*key, *aim) for aim in product(allies, range(options or 1), enemies)]

    def is_order_change(self, action: Action) -> bool:
        return prompts_of(self.all_skills[action.owner, action.skill]).reserve


def _supported_skills(matchup: Matchup) -> Iterator[tuple[SkillKey, Skill]]:
    owners = [(at, one.name, one.skills) for at, one in enumerate(matchup.team)]
    for owner, name, skills in [*owners, (THE_MASTER, "The mystic code", matchup.master_skills)]:
        for index, skill in enumerate(skills):
            if lacking := gaps(skill):
                warn(
                    f"{name}'s skill '{skill.name}' needs {', '.join(lacking)}, which longgame "
                    "does not implement; planning without it"
                )
            else:
                yield (owner, index), skill


def _demands_stars(servant: Fighter) -> bool:
    skills = skills_of_all_forms(servant)
    scripts = [one.script for one in (*skills, servant.np) if one]
    return any("STAR_HIGHER" in script or "SelectAddInfo" in script for script in scripts) or any(
        "StarHigher" in function.extras for skill in skills for function in skill.functions
    )


def is_idle(function: Function, stars_matter: bool) -> bool:
    """Anything on an enemy may matter, since some NPs deal more to the afflicted."""
    if function.target.startswith("enemy"):
        return function.type == "delayNpturn"
    if function.type == "gainStar" or (function.buff and "turnendStar" in function.buff.actions):
        return not stars_matter
    if function.buff:
        return not _IDLE_ACTIONS.isdisjoint(function.buff.actions)
    return function.type in _IDLE_FUNCTIONS
