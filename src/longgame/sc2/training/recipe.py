"""How a model is trained."""

from dataclasses import dataclass, field

from longgame.sc2.models.settings import Architecture


@dataclass(frozen=True)
class Recipe:
    architecture: Architecture = field(default_factory=Architecture)
    epochs: int = 16
    seed: int = 0
    # Such as "PvT"; None takes every game.
    matchup: str | None = None
    batch_rows: int = 2048
    learning_rate: float = 2e-3
    # The share of training over which the rate climbs; it then falls in a straight line to 0.
    warm_up: float = 0.04
    weight_decay: float = 0.1
    # Each step's win target mixes later predictions and the result, with this decay per step.
    td_lambda: float = 0.93
    win_weight: float = 1.0
    build_weight: float = 0.5
    outlook_weight: float = 1.0
    outlook_steps: int = 6


PRESETS = {"default": Recipe()}
