"""The little that `trends` keeps of each game."""

from dataclasses import dataclass
from datetime import datetime

from longgame.sc2.replay.timeline import Result
from longgame.sc2.review.analysis import Review
from longgame.sc2.review.macro import opening


@dataclass(frozen=True, slots=True)
class Seat:
    name: str
    account: str
    race: str
    result: Result
    opening: str

    @property
    def identity(self) -> str:
        """Offline games and computers have no account."""
        return self.account or self.name


@dataclass(frozen=True, slots=True)
class Digest:
    game_id: str
    played_at: datetime | None
    map: str
    map_id: str
    seats: tuple[Seat, Seat]
    percents: tuple[int, ...]  # the first player's chance at each step, in the observer view
    verdict: str

    @classmethod
    def of(cls, review: Review) -> "Digest":
        game = review.game
        first, second = (
            Seat(player.name, player.account, player.race, player.result, opening(player))
            for player in game.players
        )
        return cls(
            game_id=review.timeline.game_id,
            played_at=game.played_at,
            map=game.map,
            map_id=game.map_id,
            seats=(first, second),
            percents=tuple(round(100 * chance) for chance in review.chances(0)),
            verdict=review.verdict,
        )
