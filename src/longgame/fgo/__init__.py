"""Fate/Grand Order: the real battle on the real data, farming plans, and agents for any team."""

from typing import TYPE_CHECKING

from longgame.core.lazy import lazy_exports

if TYPE_CHECKING:
    from longgame.fgo.agents.environment import aec_env
    from longgame.fgo.agents.evaluation import Evaluation, evaluate
    from longgame.fgo.agents.training import train
    from longgame.fgo.battle.coverage import Coverage, coverage
    from longgame.fgo.battle.replay import Replay
    from longgame.fgo.battle.team_files import Team, load_team
    from longgame.fgo.gamedata.catalog import GameData, load_data
    from longgame.fgo.gamedata.download import update
    from longgame.fgo.planning.planner import plan
    from longgame.fgo.planning.plans import Plans
    from longgame.fgo.planning.simulation import ClearChance, clear_chance, simulate

__all__ = [
    "ClearChance",
    "Coverage",
    "Evaluation",
    "GameData",
    "Plans",
    "Replay",
    "Team",
    "aec_env",
    "clear_chance",
    "coverage",
    "evaluate",
    "load_data",
    "load_team",
    "plan",
    "simulate",
    "train",
    "update",
]

__getattr__ = lazy_exports(
    __name__,
    {
        "ClearChance": "longgame.fgo.planning.simulation",
        "Coverage": "longgame.fgo.battle.coverage",
        "Evaluation": "longgame.fgo.agents.evaluation",
        "GameData": "longgame.fgo.gamedata.catalog",
        "Plans": "longgame.fgo.planning.plans",
        "Replay": "longgame.fgo.battle.replay",
        "Team": "longgame.fgo.battle.team_files",
        "aec_env": "longgame.fgo.agents.environment",
        "clear_chance": "longgame.fgo.planning.simulation",
        "coverage": "longgame.fgo.battle.coverage",
        "evaluate": "longgame.fgo.agents.evaluation",
        "load_data": "longgame.fgo.gamedata.catalog",
        "load_team": "longgame.fgo.battle.team_files",
        "plan": "longgame.fgo.planning.planner",
        "simulate": "longgame.fgo.planning.simulation",
        "train": "longgame.fgo.agents.training",
        "update": "longgame.fgo.gamedata.download",
    },
)
