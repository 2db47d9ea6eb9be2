"""Sets of games that stand for what users bring: other players, and newer patches."""

import hashlib
from collections import Counter, defaultdict

NEWEST_SHARE = 0.12
UNSEEN_SHARE = 0.13
# The group of unseen players grows from this share of all players, drawn at random.
FIRST_PLAYERS_SHARE = 0.03


def unseen_players(games, wanted_games, first_players_share=FIRST_PLAYERS_SHARE):
    """A group of players with `wanted_games` among themselves, and few against anyone else.

    A game with only one of them can neither train nor test, so the group takes in, one by one,
    the player who met it in the largest share of their games.
    """
    opponents = defaultdict(list)
    for game in games:
        first, second = game.info.accounts
        opponents[first].append(second)
        opponents[second].append(first)
    waiting = sorted(opponents, key=lambda player: hashlib.sha256(player.encode()).digest())
    first_players = int(len(waiting) * first_players_share)
    group, games_against_group, games_inside = set(), Counter(), 0

    def closeness(player):
        return games_against_group[player] / (len(opponents[player]) + 2)

    while games_inside < wanted_games:
        player = waiting[0] if len(group) < first_players else max(waiting, key=closeness)
        waiting.remove(player)
        group.add(player)
        games_inside += games_against_group[player]
        games_against_group.update(opponents[player])
    return group


def hold_out(dataset):
    """The rated games by set: "train", "val", and "players" and "newest" from the two.

    The games of the split "test" that are as new as the last are "test newest".
    """
    games = [game for game in dataset.games() if game.info.is_rated and game.info.played_at]
    games.sort(key=lambda game: game.info.played_at)
    open_games = [game for game in games if game.split in ("train", "val")]
    older = open_games[: int(len(open_games) * (1 - NEWEST_SHARE))]
    first_new = open_games[len(older)].info.played_at
    unseen = unseen_players(older, UNSEEN_SHARE * len(open_games))

    sets = defaultdict(list)
    for game in games:
        if game.split == "test" and game.info.played_at >= first_new:
            sets["test newest"].append(game)
    for game in open_games:
        if game.info.played_at >= first_new:
            sets["newest"].append(game)
        elif unseen.issuperset(game.info.accounts):
            sets["players"].append(game)
        elif unseen.isdisjoint(game.info.accounts):
            sets[game.split].append(game)
    return dict(sets)
