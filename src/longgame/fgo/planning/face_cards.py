"""How FGA fills an attack with face cards, which a command cannot name."""

from collections.abc import Sequence

from longgame.fgo.battle.attacks import CHAIN_LENGTH, card_colour
from longgame.fgo.battle.buffs import can_act
from longgame.fgo.battle.deck import Card
from longgame.fgo.battle.state import Battle
from longgame.fgo.battle.strikes import class_relation
from longgame.fgo.planning.config import Priorities


def choose_cards(
    battle: Battle,
    hand: Sequence[Card],
    nps: Sequence[Card],
    cards_before: int,
    priorities: Priorities,
) -> list[Card]:
    """The attack's three cards, in order."""
    ranked = sorted(hand, key=lambda card: _rank(battle, card, priorities))
    if priorities.brave_chains == "WithNP" and nps:
        ranked.sort(key=lambda card: card.slot != nps[0].slot)
    needed = max(CHAIN_LENGTH - len(nps), cards_before)
    faces = ranked[:needed]
    if priorities.brave_chains == "Avoid" and faces:
        owners = {card.slot for card in (*nps, *faces)}
        other = next((card for card in ranked if card.slot not in owners), None)
        if len(owners) == 1 and other:
            faces[-1] = other
    if priorities.rearrange and len(faces) > 1:
        faces[-2], faces[-1] = faces[-1], faces[-2]
    return [*faces[:cards_before], *nps, *faces[cards_before:]][:CHAIN_LENGTH]


def _rank(battle: Battle, card: Card, priorities: Priorities) -> tuple[bool, int, int]:
    """Cards that would do nothing come last."""
    owner, enemy = battle.front[card.slot], battle.enemies[battle.target]
    if not owner or not can_act(battle, owner):
        return True, 0, 0
    relation = class_relation(battle, owner, enemy) if enemy else 1000
    affinity = "W" if relation > 1000 else "R" if relation < 1000 else ""
    kind = affinity + card_colour(battle, card)[0].upper()
    servants = (*priorities.servants, owner.number)
    return False, servants.index(owner.number), priorities.cards.index(kind)
