"""The shipped model's losses. Targets may use the future; the network's inputs never do."""

from functools import partial
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from longgame.sc2.models.networks.critic import opponent
from longgame.sc2.models.networks.sequences import step_ages
from longgame.sc2.models.networks.transformer import GameTransformer, Outputs
from longgame.sc2.training.recipe import WholeGameRecipe


class TensorBatch(NamedTuple):
    """A `Batch` on the training device."""

    features: Tensor
    recent_builds: Tensor
    next_builds: Tensor
    gets_soon: Tensor
    could_get: Tensor
    played: Tensor
    wins: Tensor
    rated: Tensor

    @property
    def rated_steps(self) -> Tensor:
        """(games, players, steps): where a win is a label."""
        return (self.played & self.rated[:, None])[:, None].expand(-1, 2, -1)


def td_targets(values: Tensor, wins: Tensor, played: Tensor, td_lambda: float) -> Tensor:
    """TD(λ) returns, (games, players, steps): a mean of later values and the result.

    A game has one result for all its steps, which a network soon memorises. Its own later
    predictions vary from step to step and are much less noisy.
    """
    ahead = step_ages(values.shape[2], values.device)  # (later step, step)
    weights = torch.where(ahead > 0, (1 - td_lambda) * td_lambda ** (ahead - 1).clamp(min=0), 0.0)
    # From the end of the game on, the value is the result, and so adds nothing here.
    errors = (values - wins[..., None]) * played[:, None]
    return wins[..., None] + errors @ weights


def win_loss(logits: Tensor, targets: Tensor, batch: TensorBatch) -> Tensor:
    losses = functional.binary_cross_entropy_with_logits(logits, targets, reduction="none")
    return (losses * batch.rated_steps).sum()


def build_loss(logits: Tensor, batch: TensorBatch) -> Tensor:
    labels = batch.next_builds.flatten().clamp(min=-1)
    losses = functional.cross_entropy(
        logits.flatten(0, 2), labels, ignore_index=-1, reduction="none"
    )
    # Another race's item, built through mind control, has a huge loss; the cap drops its gradient.
    return losses.clamp(max=100).sum()


def _wins_loss(outputs: Outputs, batch: TensorBatch, recipe: WholeGameRecipe) -> Tensor:
    """Each view has two win heads, the transformer's and a critic, trained apart as an ensemble.

    The observer's critic is the teacher: the other three learn from returns built on its values.
    """
    observer_trunk, teacher = outputs.observer_wins.unbind(dim=3)
    values = teacher.detach().float().sigmoid()
    own_targets = td_targets(values, batch.wins, batch.played, recipe.td_lambda)
    loss = win_loss(teacher, own_targets, batch)
    targets = td_targets(values, batch.wins, batch.played, recipe.student_td_lambda)
    for student in (observer_trunk, *outputs.player_wins.unbind(dim=3)):
        loss = loss + win_loss(student, targets, batch)
    return loss


def _forecast_loss(outputs: Outputs, batch: TensorBatch) -> Tensor:
    """The scouting forecast's loss in both views.

    A player cannot tell what the opponent already has, so that view is trained on those items too.
    """
    gets_soon, could_get = opponent(batch.gets_soon).float(), opponent(batch.could_get)
    lacked_at_start = could_get[:, :, :1] & batch.played[:, None, :, None]
    loss = partial(functional.binary_cross_entropy_with_logits, target=gets_soon, reduction="sum")
    player = loss(outputs.player_forecast, weight=lacked_at_start)
    return player + loss(outputs.observer_forecast, weight=could_get)


def _auxiliary_loss(
    network: GameTransformer, outputs: Outputs, batch: TensorBatch, steps_ahead: int
) -> Tensor:
    """Of some economy features, the observer predicts the change, a player the opponent's lead."""
    columns = network.auxiliary_columns
    now = network.standardise(batch.features, columns)
    last_step = (batch.played.sum(dim=1, keepdim=True) - 1).clamp(min=0)
    later = torch.arange(now.shape[2], device=now.device) + steps_ahead
    then = now.gather(2, later.minimum(last_step)[:, None, :, None].expand_as(now))
    huber = partial(functional.smooth_l1_loss, reduction="none")
    # The factors enlarge these small differences of standardised features.
    errors = huber(outputs.observer_auxiliary, 3 * (then - now))
    errors += huber(outputs.player_auxiliary, 2 * (opponent(now) - now))
    return (errors.mean(dim=3) * batch.played[:, None]).sum()


def training_loss(
    network: GameTransformer, outputs: Outputs, batch: TensorBatch, recipe: WholeGameRecipe
) -> Tensor:
    """The weighted losses, summed over the batch's rows and divided by a full batch's size."""
    builds = build_loss(outputs.observer_build, batch) + build_loss(outputs.player_build, batch)
    total = (
        recipe.win_weight * _wins_loss(outputs, batch, recipe)
        + recipe.build_weight * builds
        + recipe.forecast_weight * _forecast_loss(outputs, batch)
        + recipe.auxiliary_weight * _auxiliary_loss(network, outputs, batch, recipe.auxiliary_steps)
    )
    return total / recipe.batch_rows
