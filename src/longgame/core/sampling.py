"""What every measurement by sampled games needs: sound sizes and seeds, and an interval."""

import math

from longgame.core.errors import LonggameError

MAX_GAMES = 100_000_000
_Z_95 = 1.959964


def wilson(wins: int, games: int) -> tuple[float, float]:
    """Wilson's 95% interval for a win rate."""
    centre = (wins + _Z_95**2 / 2) / (games + _Z_95**2)
    half = _Z_95 * math.sqrt(wins * (games - wins) / games + _Z_95**2 / 4) / (games + _Z_95**2)
    return (centre - half if wins else 0.0, centre + half if wins < games else 1.0)


def check_games(games: int) -> None:
    if not 1 <= games <= MAX_GAMES:
        raise LonggameError(f"cannot play {games} games; give a number from 1 to {MAX_GAMES:,}")


def check_seed(seed: int) -> None:
    if not 0 <= seed < 2**63:
        raise LonggameError(f"cannot use the seed {seed}; give a whole number from 0 to 2**63 - 1")
