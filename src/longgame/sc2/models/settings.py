"""The size of the network. This file needs no PyTorch, since runs are read without it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Architecture:
    width: int = 128
    layers: int = 3
    heads: int = 4
    feed_forward: int = 256
    # The share of inputs hidden for a whole game, which stops the network from memorising games.
    feature_dropout: float = 0.1
    # The share of the win heads' inputs that is hidden likewise.
    win_dropout: float = 0.2
