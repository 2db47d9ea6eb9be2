"""What a battle tells a listener. Slots count from 0, and units go by their `number`."""

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from longgame.fgo.battle.state import Battle


class TurnStarted(NamedTuple):
    state: "Battle"


class SkillUsed(NamedTuple):
    user: int | None
    """None for the master."""
    user_name: str
    skill: int
    name: str
    aim: str
    """Its target or the answer to its prompt, in words; empty if it has neither."""


class CardsConfirmed(NamedTuple):
    state: "Battle"
    cards: tuple[tuple[int, int], ...]
    """As in `state.hand`, in the order of the attack; an NP is not in the hand."""
    chain: str


class Wound(NamedTuple):
    slot: int
    name: str
    damage: int


class CardPlayed(NamedTuple):
    user: int
    user_name: str
    slot: int
    card: str
    """A colour, "extra" or "np"."""
    colour: str
    critical: bool
    wounds: tuple[Wound, ...]


class Remark(NamedTuple):
    """Anything else, such as a death."""

    text: str


Event = TurnStarted | SkillUsed | CardsConfirmed | CardPlayed | Remark
