"""Writes a schedule as an FGA command that passes its rehearsal."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from longgame.fgo.battle.attacks import CHAIN_LENGTH
from longgame.fgo.battle.state import SLOTS, Battle
from longgame.fgo.gamedata.records import Fighter
from longgame.fgo.planning.autoplay import rehearsal, rehearse_nps
from longgame.fgo.planning.command import Command, Turn
from longgame.fgo.planning.pressing import aim, press_all, slot_of
from longgame.fgo.planning.schedules import UNSET, Move, Schedule, Space, by_wave

_MOVING_FUNCTIONS = {"forceInstantDeath", "moveToLastSubmember"}


class Script(NamedTuple):
    """The same turns, as a search changes them and as FGA reads them."""

    schedule: Schedule
    command: Command

    def lengthened(self, turns: int) -> "Script":
        """With turns of ready NPs and face cards at its end. An earlier wave may use them up."""
        added = max(turns - len(self.schedule), 0)
        *earlier, last = self.command.waves
        last += (Turn(nps=tuple(range(SLOTS))),) * added
        moves = (Move(len(earlier), spare_nps=True),) * added
        return Script(self.schedule + moves, Command((*earlier, last)))


def command_of(schedule: Schedule, turns: Sequence[Turn]) -> Command:
    remaining = iter(turns)
    return Command(tuple(tuple(islice(remaining, len(wave))) for wave in by_wave(schedule)))


def write_script(space: Space, schedule: Schedule) -> Script:
    """Leave out whatever could not be used even if all went to plan."""
    moves = [Move(move.wave) for move in schedule]
    turns = [Turn()] * len(schedule)
    for at, battle in enumerate(rehearsal(space.matchup, map(len, by_wave(schedule)))):
        moves[at], turns[at] = _rehearse_move(space, battle, schedule[at])
    return Script(tuple(moves), command_of(schedule, turns))


def _rehearse_move(space: Space, battle: Battle, move: Move) -> tuple[Move, Turn]:
    pressed = press_all(space, battle, move.actions, rehearsing=True)
    aiming = aim(battle, move.target)
    planned = {one: slot for one in move.nps if (slot := slot_of(battle, one)) is not None}
    slots = list(planned.values())
    if move.spare_nps:
        slots += [
            slot
            for slot, unit in enumerate(battle.front)
            if unit and slot not in slots and not _moves_servants(unit.fighter)
        ]
    cards_before = min(move.cards_before, CHAIN_LENGTH - max(len(planned), 1)) if slots else 0
    rehearse_nps(battle, slots)
    written = move._replace(
        actions=pressed.actions,
        nps=tuple(planned),
        target=move.target if aiming else UNSET,
        cards_before=cards_before,
    )
    return written, Turn(pressed.steps + aiming, tuple(slots), cards_before)


def _moves_servants(servant: Fighter) -> bool:
    """Such an NP must not be left to chance, since later skills go by slot."""
    functions = servant.np.by_overcharge[0] if servant.np else ()
    return any(function.type in _MOVING_FUNCTIONS for function in functions)
