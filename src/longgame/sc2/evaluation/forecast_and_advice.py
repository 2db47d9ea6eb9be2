"""Scores the scouting forecast and the adviser on one game."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from longgame.sc2.agent.advice import advise
from longgame.sc2.agent.run import SHIPPED
from longgame.sc2.evaluation.scores import Scores
from longgame.sc2.features.labels import ADVICE_STEPS
from longgame.sc2.features.records import GameRecord
from longgame.sc2.features.steps import Floats
from longgame.sc2.features.tech import Flags, Tech
from longgame.sc2.gamedata.catalog import ITEMS
from longgame.sc2.models.exported import GamePrediction
from longgame.sc2.training.seen_games import SeenGames

# The forecast chances of some events, and whether each event happened.
Events = tuple[Floats, Flags]

_IS_WORKER = np.array([item.role == "worker" for item in ITEMS])


def forecast_scores(forecast: Floats, tech: Tech) -> tuple[Scores, Events]:
    """Each row's Brier score over the opponent's unit types and tech, and all those events."""
    happened = tech.gets_soon()[::-1]
    counted = np.broadcast_to(tech.could_get("observer")[::-1, :1], happened.shape)
    errors = np.square(forecast - happened, dtype=np.float64)
    return errors.mean(axis=2, where=counted), (forecast[counted], happened[counted])


@cache
def _advisers_games() -> frozenset[str]:
    return frozenset(SeenGames.read(SHIPPED).game_ids)


def advice_scores(
    observer: GamePrediction,
    player: GamePrediction,
    record: GameRecord,
    tech: Tech,
    feature_names: Sequence[str],
) -> dict[str, Scores]:
    """The gains of players who followed the adviser, or the build head, where the two differ.

    A gain is the change in the observer's chance over the next minute, or up to the result. The
    build head names no workers, so only the rows count in which the adviser names something else.
    No row counts in a game that the adviser learnt from.
    """
    results = np.repeat(np.arange(2)[:, None] == record.info.winner, ADVICE_STEPS, axis=1)
    later = np.concatenate([observer.win, results], axis=1, dtype=np.float64)[:, ADVICE_STEPS:]
    gains = later - observer.win
    logs = None if record.info.game_id in _advisers_games() else record.macro_logs
    advice = advise(record.inputs.features, logs, feature_names)
    advised = advice.argmax(axis=2)
    counts = advice.any(axis=2) & ~_IS_WORKER[advised]
    usual = np.where(tech.can_start(), player.build, -1).argmax(axis=2)
    differs = counts & (advised != usual)
    return {
        "advice.differs": np.where(counts, differs, np.nan),
        "advice.gain": np.where(differs & (record.next_builds == advised), gains, np.nan),
        "advice.baseline_gain": np.where(differs & (record.next_builds == usual), gains, np.nan),
    }
