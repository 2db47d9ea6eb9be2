"""The networks' options. This file needs no PyTorch, since runs are read without it."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Architecture:
    """The defaults are those of a stored run that lacks the setting. `PRESETS` has today's."""

    width: int = 128
    layers: int = 3
    heads: int = 4
    feed_forward: int = 256
    critic_width: int = 32
    player_critic_width: int = 32
    # Whether the indicators include lesser amounts, such as defences and forward buildings.
    detailed_indicators: bool = False
    # The hidden units of the head that scores each item by its own features; 0 leaves it out.
    item_width: int = 0
    # Dropout of input columns for a whole game, which stops the network from memorising games.
    feature_dropout: float = 0.05
    # The same kind of dropout on the win heads' inputs.
    win_dropout: float = 0.2


@dataclass(frozen=True)
class PaperArchitecture:
    """The paper's model by default; its ablations and its baseline change one option each."""

    body: Literal["transformer", "attention", "gru"] = "transformer"
    decoder: bool = True
    skip_connections: bool = True
    # Whether each sublayer normalises its input, and not, as published, its residual sum.
    norm_first: bool = False
    # Whether features are standardised, and not, as published, divided by their largest size.
    standardised: bool = False
    width: int = 256
    layers: int = 6
    heads: int = 8
    feed_forward: int = 1024
    dropout: float = 0.5
