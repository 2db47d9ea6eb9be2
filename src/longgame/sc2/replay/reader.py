"""Reads a replay into a `Timeline`."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from os import PathLike, fspath
from pathlib import Path

import numpy as np

from longgame.sc2.gamedata.balance import balance
from longgame.sc2.replay.builds.build_order import find_build_order, find_upgrades
from longgame.sc2.replay.builds.start_times import find_origins
from longgame.sc2.replay.decoding import events as ev
from longgame.sc2.replay.decoding.archive import Archive
from longgame.sc2.replay.decoding.decoder import (
    KIND,
    LOOP,
    STATS_EVENT,
    TrackerEvents,
    decode_tracker_events,
)
from longgame.sc2.replay.decoding.details import Details, Header, read_details, read_header
from longgame.sc2.replay.decoding.metadata import read_metadata
from longgame.sc2.replay.errors import ReplayError, damaged
from longgame.sc2.replay.files.sources import Source, read_sources
from longgame.sc2.replay.limits import MAX_FILE_BYTES
from longgame.sc2.replay.timeline import (
    ECONOMY_FIGURES,
    LOOPS_PER_SECOND,
    NO_WINNER_WARNING,
    RESOURCES,
    Build,
    Economy,
    Game,
    Player,
    Timeline,
)
from longgame.sc2.replay.tracking.corrections import (
    FIRST_BUILD_NAMING_ABILITIES,
    mark_salvage,
    unmask_hallucinations,
)
from longgame.sc2.replay.tracking.players import TrackedPlayer, find_players
from longgame.sc2.replay.tracking.units import follow_units

_USUAL_STARTING_WORKERS = 12
_FIRST_BUILD_WITH_TRACKER = 25604
_SUPPLY_UNITS = 4096
_SUPPLY_COLUMNS = [ECONOMY_FIGURES.index("supply_used"), ECONOMY_FIGURES.index("supply_made")]
# Before patch 3.2, the game gave income by a clock that ran 1.4 times as fast as the players'.
_FIRST_BUILD_WITH_TRUE_RATES, _OLD_CLOCK_SPEED = 41743, 1.4
_RATE_COLUMNS = [ECONOMY_FIGURES.index(f"{resource}_per_minute") for resource in RESOURCES]
# No two games open alike to the loop for this long.
_OPENING_LOOPS = 120 * LOOPS_PER_SECOND


def read_replay(path: str | PathLike[str]) -> Timeline:
    """Read a 1v1 replay of any patch from 2.0.8 on. Raises `ReplayError` for anything else."""
    try:
        with Path(path).open("rb") as file:
            return parse_replay(file.read(MAX_FILE_BYTES + 1), with_ratings=True)
    except OSError as error:
        raise ReplayError(f"{error.strerror}; check the path", fspath(path)) from None
    except ReplayError as error:
        raise ReplayError(error.reason, fspath(path)) from None


def parse_sources(sources: Sequence[Source]) -> Iterator[Timeline | ReplayError]:
    """Yield each source's timeline, or the error that says why it cannot be read."""
    for source, content in zip(sources, read_sources(sources), strict=True):
        try:
            if isinstance(content, ReplayError):
                raise content
            yield parse_replay(content, with_ratings=True)
        except ReplayError as error:
            yield type(error)(error.reason, source.name)


def decode_replay(archive: Archive) -> tuple[Header, Details, TrackerEvents]:
    header = read_header(archive.header)
    tracker = archive.read("replay.tracker.events")
    if not tracker:
        too_old = header.base_build < _FIRST_BUILD_WITH_TRACKER
        cause = f"patch {header.patch} wrote none" if too_old else "anonymised packs leave them out"
        raise ReplayError(
            f"no tracker events ({cause}); use a replay saved by the game, patch 2.0.8 or later"
        )
    details = archive.read("replay.details") or archive.read("replay.details.backup")
    if not details:
        raise damaged("its list of players is missing")
    return header, read_details(details), decode_tracker_events(tracker)


def parse_replay(data: bytes, *, with_ratings: bool = False) -> Timeline:
    """A replay's timeline. `with_ratings` also reads each player's rating and APM."""
    archive = Archive(data)
    header, details, events = decode_replay(archive)
    events = ev.in_order(events)
    tracked = find_players(details.participants, events)
    player_ids = [player.player_id for player in tracked]
    first_loop = int(events.rows[0, LOOP])
    end_loop = ev.find_end_loop(events, player_ids, header.recorded_loops)
    events = ev.before(events, end_loop)

    unit_events, creators = follow_units(events, player_ids, header.base_build)
    type_names = (*events.names, "")
    upgrades = find_upgrades(events, tracked)
    economy = (
        _economy(events, player_ids[0], header.base_build),
        _economy(events, player_ids[1], header.base_build),
    )
    patch_balance = balance(details.previewed_patch or header.patch)
    if header.base_build < FIRST_BUILD_NAMING_ABILITIES and first_loop <= 1:
        start_loop = max(player.start_loop for player in tracked)
        unmask_hallucinations(unit_events, patch_balance, start_loop)
    origins = find_origins(unit_events, creators, type_names)
    players, production = [], []
    for side, player in enumerate(tracked):
        if player.race == "Terran":
            mark_salvage(unit_events, side, economy[side], patch_balance)
        builds, arrays = find_build_order(
            unit_events,
            origins,
            type_names,
            upgrades,
            economy[side],
            side,
            player.start_loop,
            patch_balance,
        )
        players.append(_player(player, builds))
        production.append(arrays)
    if with_ratings:
        players = _with_ratings(players, tracked, details, archive)

    game = Game(
        patch=header.patch,
        map=details.map,
        map_id=details.map_id,
        played_at=details.played_at,
        duration_seconds=round(header.recorded_loops / LOOPS_PER_SECOND, 1),
        players=(players[0], players[1]),
        warnings=_warnings(details, tracked, first_loop),
        previewed_patch=details.previewed_patch,
    )
    return Timeline(
        game=game,
        game_id=_game_id(events, game, first_loop, end_loop),
        has_start=first_loop <= 1,
        end_loop=end_loop,
        economy=economy,
        production=(production[0], production[1]),
        upgrades=upgrades,
        unit_events=unit_events,
        type_names=type_names,
    )


def _player(tracked: TrackedPlayer, build_order: tuple[Build, ...]) -> Player:
    listed = tracked.participant
    is_computer = not listed.is_human
    return Player(
        listed.name, tracked.race, listed.result, listed.account, build_order, is_computer
    )


def _with_ratings(
    players: Sequence[Player], tracked: Sequence[TrackedPlayer], details: Details, archive: Archive
) -> list[Player]:
    metadata = read_metadata(archive, len(details.participants))
    entries = (metadata[details.participants.index(player.participant)] for player in tracked)
    return [
        replace(player, rating=entry.rating, apm=entry.apm, chose_random=entry.chose_random)
        for player, entry in zip(players, entries, strict=True)
    ]


def _economy(events: TrackerEvents, player_id: int, base_build: int) -> Economy:
    reports = events.rows[events.rows[:, KIND] == STATS_EVENT]
    own = reports[:, ev.PLAYER] == player_id
    figures = events.stats[own].astype(np.float32)
    figures[:, _SUPPLY_COLUMNS] /= _SUPPLY_UNITS
    if base_build < _FIRST_BUILD_WITH_TRUE_RATES:
        figures[:, _RATE_COLUMNS] = np.rint(figures[:, _RATE_COLUMNS] * _OLD_CLOCK_SPEED)
    return Economy(reports[own, LOOP], figures)


def _game_id(events: TrackerEvents, game: Game, first_loop: int, end_loop: int) -> str:
    """A hash of the game's first two minutes, which all recordings of one game share.

    Data sets store this id, so it must never change. Games in which nobody did anything have equal
    events, so the id of a shorter game also covers its accounts and its length.
    """
    opening = ev.before(events, first_loop + _OPENING_LOOPS)
    digest = hashlib.blake2b(digest_size=8)
    digest.update(opening.rows.astype("<i8").tobytes())
    digest.update(opening.stats.astype("<i8").tobytes())
    if end_loop < first_loop + _OPENING_LOOPS:
        accounts = [player.account for player in game.players]
        digest.update(f"{end_loop} {accounts}".encode())
    return digest.hexdigest()


def _warnings(
    details: Details, players: Sequence[TrackedPlayer], first_loop: int
) -> tuple[str, ...]:
    warnings = []
    workers = players[0].starting_workers
    start_loop = players[0].start_loop
    if first_loop > 1:
        warnings.append(
            f"The events begin {first_loop / LOOPS_PER_SECOND:.0f} seconds in, as in a game "
            "resumed from a replay. Earlier units are missing, so predictions are less reliable."
        )
    elif workers != _USUAL_STARTING_WORKERS:
        warnings.append(
            f"Players start with {workers} workers, not {_USUAL_STARTING_WORKERS}. "
            "The shipped model saw few such games."
        )
    if start_loop > 0:
        warnings.append(
            f"Play starts {start_loop / LOOPS_PER_SECOND:.0f} seconds into the recording, "
            "and every time includes that wait."
        )
    if not details.usual_speed:
        warnings.append("The game was not played at Faster speed; times are shown as if it was.")
    if [player.participant.result for player in players].count("win") != 1:
        warnings.append(NO_WINNER_WARNING)
    return tuple(warnings)
