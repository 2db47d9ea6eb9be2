"""Finds one player's games. A player is an account, whatever names it has gone by."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from rapidfuzz import process

from longgame.core.errors import LonggameError
from longgame.sc2.history.digest import Digest, Seat
from longgame.sc2.replay.sources import Source
from longgame.sc2.review.wording import without_clan

_SUGGESTIONS = 3


@dataclass(frozen=True, slots=True)
class Played:
    """A game from one player's side."""

    source: Source
    digest: Digest
    side: int

    @property
    def own(self) -> Seat:
        return self.digest.seats[self.side]

    @property
    def opponent(self) -> Seat:
        return self.digest.seats[1 - self.side]

    @property
    def matchup(self) -> str:
        """With the player's race first."""
        return f"{self.own.race[0]}v{self.opponent.race[0]}"

    @property
    def chances(self) -> list[float]:
        return [(100 - share if self.side else share) / 100 for share in self.digest.percents]


def _unknown_player(wanted: str, seats: Sequence[Seat]) -> LonggameError:
    # Among equally close names, those with more games come first.
    names = [name for name, _ in Counter(without_clan(seat.name) for seat in seats).most_common()]
    close = process.extract(without_clan(wanted), names, processor=str.casefold, limit=_SUGGESTIONS)
    suggestions = " or ".join(repr(name) for name, _, _ in close)
    return LonggameError(
        f"no player in these games is named {wanted!r}; did you mean {suggestions}?"
    )


def matching_accounts(digests: Iterable[Digest], wanted: str | None) -> list[str]:
    """The identities that `wanted` names, or all, the one with the most games first."""
    seats = [seat for digest in digests for seat in digest.seats]
    games = Counter(seat.identity for seat in seats)
    if wanted is None:
        # A computer opponent may be in as many games as the player, and has no account.
        matches = [seat for seat in seats if seat.account] or seats
    else:
        name = without_clan(wanted).casefold()
        matches = [
            seat
            for seat in seats
            if without_clan(seat.name).casefold() == name or seat.account == wanted
        ]
        if not matches:
            raise _unknown_player(wanted, seats)
    identities = dict.fromkeys(seat.identity for seat in matches)
    return sorted(identities, key=games.__getitem__, reverse=True)


def games_of(identity: str, games: Iterable[tuple[Source, Digest]]) -> list[Played]:
    """The oldest first."""
    played = []
    for source, digest in games:
        identities = [seat.identity for seat in digest.seats]
        if identity in identities:
            played.append(Played(source, digest, identities.index(identity)))

    def age(game: Played) -> tuple[float, str]:
        date = game.digest.played_at
        return date.timestamp() if date else 0, game.source.name

    return sorted(played, key=age)
