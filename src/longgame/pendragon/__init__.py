"""Pendragon Four: a small cooperative card battle, and four agents that learn to win it."""

from typing import TYPE_CHECKING

from longgame.core.lazy import lazy_exports

if TYPE_CHECKING:
    from longgame.pendragon.environments import aec_env, gym_env
    from longgame.pendragon.evaluation import Evaluation, evaluate
    from longgame.pendragon.experiments.running import study
    from longgame.pendragon.game.batch import Battles
    from longgame.pendragon.game.level_files import load_level
    from longgame.pendragon.game.levels import Level
    from longgame.pendragon.training import train
    from longgame.pendragon.viewer.replay import Replay
    from longgame.pendragon.viewer.watching import watch

__all__ = [
    "Battles",
    "Evaluation",
    "Level",
    "Replay",
    "aec_env",
    "evaluate",
    "gym_env",
    "load_level",
    "study",
    "train",
    "watch",
]

__getattr__ = lazy_exports(
    __name__,
    {
        "Battles": "longgame.pendragon.game.batch",
        "Evaluation": "longgame.pendragon.evaluation",
        "Level": "longgame.pendragon.game.levels",
        "Replay": "longgame.pendragon.viewer.replay",
        "aec_env": "longgame.pendragon.environments",
        "evaluate": "longgame.pendragon.evaluation",
        "gym_env": "longgame.pendragon.environments",
        "load_level": "longgame.pendragon.game.level_files",
        "study": "longgame.pendragon.experiments.running",
        "train": "longgame.pendragon.training",
        "watch": "longgame.pendragon.viewer.watching",
    },
)
