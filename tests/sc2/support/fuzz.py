"""Damages replays at random: `python -m tests.sc2.support.fuzz COUNT`.

Set NUMBA_BOUNDSCHECK=1, with a NUMBA_CACHE_DIR of its own, so that a read out of bounds raises.
"""

import random
import sys
from collections import Counter

import numpy as np

from longgame.sc2 import ReplayError
from longgame.sc2.dataset.records import record_of
from longgame.sc2.replay.reader import parse_replay
from tests.sc2.support.encoding import encode_events
from tests.sc2.support.games import played_game

ODD_VALUES = (-1, 0, 1, 2, 255, 2**14, 2**31, -(2**40), 2**61, "", "Lair", b"\xff", [], [1], {})


def damage_bytes(data, chance):
    damaged = bytearray(data)
    for _ in range(chance.choice([1, 1, 2, 8])):
        # The header and the details come first, and are small beside the events.
        place = chance.randrange(chance.choice([min(300, len(damaged)), len(damaged)]))
        damaged[place] = chance.choice([chance.randrange(256), chance.randrange(10)])
    return bytes(damaged)


def damage_fields(script, chance):
    """Well-formed events with senseless values, which get past the decoder."""
    events = sorted(script.events, key=lambda event: event[0])
    for _ in range(chance.choice([1, 4, 30])):
        number = chance.randrange(len(events))
        loop, kind, fields = events[number]
        if chance.random() < 0.2:
            kind = chance.randrange(10)
        events[number] = (loop, kind, {**fields, chance.randrange(8): chance.choice(ODD_VALUES)})
    return script.to_bytes("plain", encode_events(events))


def fuzz(count):
    chance, outcomes = random.Random(0), Counter()
    script = played_game(0, seconds=60)
    files = [script.to_bytes(storage) for storage in ("plain", "plain", "bz2", "sectors")]
    for number in range(count):
        if number % 2:
            data = damage_fields(script, chance)
        else:
            data = damage_bytes(chance.choice(files), chance)
        try:
            record = record_of(parse_replay(data))
        except ReplayError:
            outcomes["refused"] += 1
        else:
            assert np.isfinite(record.figures.features).all()
            outcomes["read"] += 1
    return outcomes


if __name__ == "__main__":
    outcomes = fuzz(int(sys.argv[1]))
    print(outcomes["read"], outcomes["refused"])
