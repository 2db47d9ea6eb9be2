"""The hyperparameters of each preset. An `alias` is a setting's name in `run.json`."""

from dataclasses import dataclass, field, replace
from typing import Annotated, Literal

from pydantic import Field

from longgame.sc2.models.networks.settings import Architecture, PaperArchitecture


@dataclass(frozen=True, kw_only=True)
class _Common:
    epochs: int
    learning_rate: float
    seed: int = 0
    # Such as "PvT"; None takes every game.
    matchup: str | None = None
    # A cap on the games of each split, for quick studies.
    most_games: int | None = None
    # The SHA-256 of the weights whose body is kept frozen.
    transfer_from: str | None = None


@dataclass(frozen=True, kw_only=True)
class WholeGameRecipe(_Common):
    """Whole games, both views, and the next build as the label.

    The defaults are release 0.1.0's recipe, and `PRESETS` has today's.
    """

    family: Literal["whole-game"] = "whole-game"
    architecture: Architecture = field(default_factory=Architecture)
    epochs: int = 14
    batch_rows: int = 2048
    learning_rate: float = 2e-3
    # The share of training over which the rate climbs; it then falls in a straight line to 0.
    warm_up: float = 0.04
    weight_decay: float = 0.1
    critic_weight_decay: float = 0.5
    # A factor on the item head's rate. It has few weights, and each learns from many rows.
    item_rate_factor: float = 4.0
    # The lambda of the TD(λ) targets of the observer critic, which is the other win heads' teacher.
    td_lambda: float = 0.9
    # The lambda of those students' targets. They could memorise more games, so they lean more on
    # the teacher's later predictions and less on the result.
    student_td_lambda: Annotated[float, Field(alias="pupil_td_lambda")] = 0.7
    # A factor on the calibrated win logits. Validation games are mostly of players in the training
    # games, so calibration alone leaves a model overconfident on other players.
    win_logit_shrinkage: Annotated[float, Field(alias="win_caution")] = 0.92
    # The weights of the losses.
    win_weight: float = 0.5
    build_weight: float = 0.5
    forecast_weight: float = 0.1
    auxiliary_weight: Annotated[float, Field(alias="outlook_weight")] = 0.5
    # How many steps ahead the observer predicts the auxiliary targets.
    auxiliary_steps: Annotated[int, Field(alias="outlook_steps")] = 6


@dataclass(frozen=True, kw_only=True)
class PaperRecipe(_Common):
    """Section V of the paper: windows of one player's view, and MSC's action as the label."""

    family: Literal["paper"] = "paper"
    architecture: PaperArchitecture = field(default_factory=PaperArchitecture)
    epochs: int = 10
    lanes: int = 20  # the batch size: each lane goes through a game, window by window
    window_steps: int = 10
    learning_rate: float = 1e-3
    halving_epochs: int = 2
    win_weight: float = 1.0
    no_action_weight: float = 1.0
    # Whether to shuffle windows across games, which only a network without memory allows.
    shuffled_windows: bool = False


@dataclass(frozen=True, kw_only=True)
class TreesRecipe(_Common):
    """LightGBM on the default model's features, for the winner alone. An epoch is one tree."""

    family: Literal["trees"] = "trees"
    epochs: int = 2000
    learning_rate: float = 0.05
    patience: int = 60  # how many trees may pass without a gain on the validation games
    stride: int = 3  # neighbouring steps are nearly the same, so only every third is learnt from
    leaves: int = 15
    fewest_rows_in_leaf: int = 500
    feature_fraction: float = 0.15
    l2_penalty: float = 100.0


NetworkRecipe = WholeGameRecipe | PaperRecipe
Recipe = NetworkRecipe | TreesRecipe

# The shipped model's recipe.
_DEFAULT = WholeGameRecipe(
    architecture=Architecture(
        player_critic_width=96, detailed_indicators=True, item_width=16, feature_dropout=0.1
    ),
    epochs=11,
    batch_rows=1024,
    learning_rate=2.5e-3,
    student_td_lambda=0.6,
    win_weight=1.0,
)
_MENDED = PaperRecipe(
    architecture=PaperArchitecture(norm_first=True, standardised=True), shuffled_windows=True
)

PRESETS: dict[str, Recipe] = {
    "default": _DEFAULT,
    "paper": PaperRecipe(),
    "gru": PaperRecipe(architecture=PaperArchitecture(body="gru"), no_action_weight=0.05),
    "no-skip": PaperRecipe(architecture=PaperArchitecture(skip_connections=False)),
    "no-decoder": PaperRecipe(architecture=PaperArchitecture(decoder=False)),
    "attention-only": PaperRecipe(
        architecture=PaperArchitecture(body="attention", skip_connections=False)
    ),
    "mended": _MENDED,
    "balanced": replace(_MENDED, win_weight=0.1),
    "lightgbm": TreesRecipe(),
}

# Section VI-D gives 3 to 5 epochs.
_TRANSFER_EPOCHS = 4
_TRANSFER_LEARNING_RATE = 1e-5


def for_transfer(recipe: NetworkRecipe, weights_hash: str) -> NetworkRecipe:
    return replace(
        recipe,
        epochs=_TRANSFER_EPOCHS,
        learning_rate=_TRANSFER_LEARNING_RATE,
        transfer_from=weights_hash,
    )
