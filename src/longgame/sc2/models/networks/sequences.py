"""Looks back along a game's steps. Values are (games, players, steps, columns)."""

import torch
from torch import Tensor

_MEMORY_STEPS = 100


def step_ages(steps: int, device: torch.device) -> Tensor:
    """(steps, steps): how long before each step each other one is. A later one's is negative."""
    position = torch.arange(steps, device=device)
    return position[:, None] - position[None, :]


def previous(values: Tensor) -> Tensor:
    """Each step's values one step earlier. The first step keeps its own."""
    return torch.cat([values[:, :, :1], values], dim=2)[:, :, :-1]


def moving_average(values: Tensor, decay: float) -> Tensor:
    """The exponential moving average up to each step; with a `decay` of 1, the plain mean."""
    ages = step_ages(values.shape[2], values.device)
    weights = torch.where(ages >= 0, decay ** ages.clamp(0, _MEMORY_STEPS), 0.0)
    return (weights / weights.sum(dim=1, keepdim=True)) @ values
