"""What training minimises. Targets may use the future; the network's inputs never do."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from longgame.sc2.models.transformer import GameTransformer, Outputs
from longgame.sc2.training.recipe import WholeGameRecipe


class TensorBatch(NamedTuple):
    """A `Batch` on the training device."""

    features: Tensor
    recent_builds: Tensor
    next_builds: Tensor
    played: Tensor
    wins: Tensor
    rated: Tensor

    @property
    def rated_steps(self) -> Tensor:
        """(games, players, steps): where a win is a label."""
        return (self.played & self.rated[:, None])[:, None].expand(-1, 2, -1)


def td_targets(chances: Tensor, wins: Tensor, played: Tensor, decay: float) -> Tensor:
    """TD(λ) returns, (games, players, steps): later chances, and then the result, averaged.

    A game has one result for all its steps, which a network soon memorises. Its own later
    predictions vary from step to step and are much less noisy.
    """
    position = torch.arange(chances.shape[2], device=chances.device)
    ahead = position[:, None] - position[None, :]  # (later step, step)
    weights = torch.where(ahead > 0, (1 - decay) * decay ** (ahead - 1).clamp(min=0), 0.0)
    # From the end of the game on, the chance is the result, and so adds nothing here.
    surprises = (chances - wins[..., None]) * played[:, None]
    return wins[..., None] + surprises @ weights


def win_loss(logits: Tensor, targets: Tensor, batch: TensorBatch) -> Tensor:
    losses = functional.binary_cross_entropy_with_logits(logits, targets, reduction="none")
    return (losses * batch.rated_steps).sum()


def build_loss(logits: Tensor, batch: TensorBatch) -> Tensor:
    labels = batch.next_builds.flatten().clamp(min=-1)
    # The cap leaves out what a player builds of another race, through mind control or a mod.
    losses = functional.cross_entropy(
        logits.flatten(0, 2), labels, ignore_index=-1, reduction="none"
    )
    return losses.clamp(max=100).sum()


def _outlook_loss(
    network: GameTransformer, outputs: Outputs, batch: TensorBatch, steps_ahead: int
) -> Tensor:
    columns = network.outlook_columns
    now = network.standardise(batch.features, columns)
    last_step = (batch.played.sum(dim=1, keepdim=True) - 1).clamp(min=0)
    later = torch.arange(now.shape[2], device=now.device) + steps_ahead
    then = now.gather(2, later.minimum(last_step)[:, None, :, None].expand_as(now))
    errors = functional.smooth_l1_loss(outputs.observer_outlook, 3 * (then - now), reduction="none")
    errors += functional.smooth_l1_loss(
        outputs.player_outlook, 2 * (now.flip(1) - now), reduction="none"
    )
    return (errors.mean(dim=3) * batch.played[:, None]).sum()


def training_loss(
    network: GameTransformer, outputs: Outputs, batch: TensorBatch, recipe: WholeGameRecipe
) -> Tensor:
    """The weighted losses, summed over the batch's rows and divided by a full batch's size."""
    # Both views learn from the observer's later chances: they are the better guide to the result.
    chances = outputs.observer_win.detach().sigmoid()
    targets = td_targets(chances, batch.wins, batch.played, recipe.td_lambda)
    wins = win_loss(outputs.observer_win, targets, batch)
    wins += win_loss(outputs.player_win, targets, batch)
    builds = build_loss(outputs.observer_build, batch) + build_loss(outputs.player_build, batch)
    outlook = _outlook_loss(network, outputs, batch, recipe.outlook_steps)
    total = (
        recipe.win_weight * wins + recipe.build_weight * builds + recipe.outlook_weight * outlook
    )
    return total / recipe.batch_rows
