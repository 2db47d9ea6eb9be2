"""Heroes as data: their cards, skills and Noble Phantasm (NP)."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    model_validator,
)

PARTY_SIZE = 3
MAX_SKILLS = 3
MAX_NAME_LENGTH = 80
COLOURS = ("buster", "arts", "quick")


def _fold_case(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


def _refuse_flags(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("true or false is not allowed here; give a number")
    return value


Number = Annotated[float, BeforeValidator(_refuse_flags)]
Whole = Annotated[int, BeforeValidator(_refuse_flags)]
Name = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_NAME_LENGTH)
]
Colour = Annotated[Literal["buster", "arts", "quick"], BeforeValidator(_fold_case)]
Target = Annotated[Literal["self", "party", "ally"], BeforeValidator(_fold_case)]
Bonus = Annotated[Number, Field(ge=0, le=100)]
Amount = Annotated[Number, Field(ge=0, le=1000)]


class Table(BaseModel):
    """A table of a level file: immutable, with no unknown key and no infinite number."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Effect(Table):
    """What a skill or an NP gives on each turn of its duration, the turn of use included."""

    target: Target = "self"
    """Who gets the card bonuses and `np`. The other fields always serve the whole team."""
    turns: Whole = Field(default=1, ge=1, le=100)
    damage: Bonus = 0
    """Added to the multiplier of all of the target's cards: 0.2 is +20%."""
    buster: Bonus = 0
    arts: Bonus = 0
    quick: Bonus = 0
    np: Amount = 0
    crit: Bonus = 0
    """Added to the critical multiplier of 2."""
    stars: Amount = 0
    heal: Amount = 0
    guard: bool = False
    """The enemy deals no damage."""

    def describe(self) -> str:
        """The effect in words, such as "party damage +20%, 3 turns"."""
        whose = {"self": "own", "party": "party", "ally": "ally's"}[self.target]
        parts = [
            (self.damage, f"{whose} damage +{self.damage:.0%}"),
            (self.buster, f"{whose} Buster +{self.buster:.0%}"),
            (self.arts, f"{whose} Arts +{self.arts:.0%}"),
            (self.quick, f"{whose} Quick +{self.quick:.0%}"),
            (self.np, f"{whose} NP +{self.np:g}"),
            (self.crit, f"crit multiplier +{self.crit:g}"),
            (self.stars, f"+{self.stars:g} stars"),
            (self.heal, f"heal {self.heal:g}"),
            (self.guard, "no enemy damage"),
        ]
        words = [text for amount, text in parts if amount] or ["no effect"]
        if self.turns > 1:
            words.append(f"{self.turns} turns")
        return ", ".join(words)


class SkillUse(NamedTuple):
    """A hero's action other than passing. Both numbers count from 0."""

    skill: int
    ally: int | None


class Hero(Table):
    """One member of the party."""

    name: Name
    power: Bonus = 1
    """The multiplier of this hero's cards before any bonus."""
    cards: tuple[Colour, ...] = Field(
        default=("quick", "arts", "arts", "buster", "buster"), min_length=5, max_length=5
    )
    skill: tuple[Effect, ...] = Field(default=(), max_length=MAX_SKILLS)
    np_damage: Amount = 40
    np_effect: Effect | None = None

    @model_validator(mode="after")
    def _check_np_target(self) -> Self:
        if self.np_effect and self.np_effect.target == "ally":
            raise ValueError("an NP fires by itself and cannot choose an ally; use self or party")
        return self

    def skill_uses(self) -> list[SkillUse]:
        """Actions 1 and up, in order; action 0 passes. An ally skill has one for each ally."""
        uses: list[SkillUse] = []
        for index, skill in enumerate(self.skill):
            allies = range(PARTY_SIZE) if skill.target == "ally" else [None]
            uses.extend(SkillUse(index, ally) for ally in allies)
        return uses


@cache
def built_in_heroes() -> tuple[Hero, ...]:
    text = files(__package__).joinpath("heroes.toml").read_text(encoding="utf-8")
    return tuple(Hero.model_validate(table) for table in tomllib.loads(text)["hero"])
