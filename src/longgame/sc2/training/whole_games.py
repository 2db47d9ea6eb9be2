"""The training method of the shipped model, which reads whole games."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import fields
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from longgame.core.ml.onnx_export import export_onnx
from longgame.sc2.dataset.loading.batches import Batch, shuffled_batches
from longgame.sc2.dataset.storage.index import StoredGame
from longgame.sc2.dataset.storage.store import Dataset
from longgame.sc2.features.game_features import RECENT_BUILDS
from longgame.sc2.models.baselines import Baselines
from longgame.sc2.models.exported import INPUT_NAMES, OUTPUT_NAMES
from longgame.sc2.models.forecast_table import ForecastTable
from longgame.sc2.models.networks.transformer import GameTransformer, compress
from longgame.sc2.training.fit import RATE_FACTOR, Method, ProcessInfo, Total
from longgame.sc2.training.losses import TensorBatch, build_loss, training_loss, win_loss
from longgame.sc2.training.recipe import WholeGameRecipe

# A rare unit's column hardly varies; without a floor its first appearance would be a huge input.
_MIN_STD = 0.5
# Bounds on temperature scaling, since a handful of validation games could ask for any factor.
_LOGIT_SCALE_RANGE = (0.7, 1.3)
_EXAMPLE_STEPS = 7


class _OneGame(nn.Module):
    """The network as `Model` uses it: one game in, probabilities out."""

    def __init__(self, network: GameTransformer) -> None:
        super().__init__()
        self.network = network

    def forward(self, features: Tensor, recent_builds: Tensor) -> tuple[Tensor, ...]:
        outputs = self.network(features[None], recent_builds[None])
        return (
            outputs.observer_win[0].sigmoid(),
            outputs.observer_build[0].softmax(dim=2),
            outputs.observer_forecast[0].sigmoid(),
            outputs.player_win[0].sigmoid(),
            outputs.player_build[0].softmax(dim=2),
            outputs.player_forecast[0].sigmoid(),
        )


def _take(batch: Batch, process: ProcessInfo) -> TensorBatch:
    """The process's games of the batch; if it gets none, one game with no labels."""
    is_empty = process.rank >= len(batch.rated)
    games = slice(0, 1) if is_empty else slice(process.rank, None, process.world_size)
    arrays = (getattr(batch, field.name)[games] for field in fields(batch))
    taken = TensorBatch(*(torch.from_numpy(array).to(process.device) for array in arrays))
    if is_empty:
        return taken._replace(
            played=torch.zeros_like(taken.played),
            could_get=torch.zeros_like(taken.could_get),
            next_builds=torch.full_like(taken.next_builds, -1),
        )
    return taken


class WholeGameMethod(Method[GameTransformer, TensorBatch]):
    max_grad_norm = 2.0

    def __init__(self, recipe: WholeGameRecipe, dataset: Dataset, process: ProcessInfo) -> None:
        super().__init__(dataset, process)
        self.recipe = recipe
        layout = dataset.layout
        self.network = GameTransformer(recipe.architecture, layout.features, layout.items)

    def fit_scaling(self, games: Sequence[StoredGame]) -> None:
        moments = torch.zeros(2, len(self.dataset.layout.features), dtype=torch.float64)
        for record in self.dataset.read(games):
            values = compress(torch.from_numpy(record.inputs.features)).flatten(0, 1)
            moments += torch.stack([values.sum(dim=0), values.square().sum(dim=0)])
        mean, mean_square = moments / sum(2 * game.info.steps for game in games)
        std = (mean_square - mean.square()).clamp(min=0).sqrt()
        self.network.centre.copy_(mean.float())
        # What never occurred in training has learnt nothing, and is ignored.
        self.network.scale.copy_((mean_square > 0) / std.clamp(min=_MIN_STD).float())
        self.network.indicators.fit(
            torch.from_numpy(record.inputs.features[None]).to(self.process.device)
            for record in self.dataset.read(games)
        )

    def make_optimizer(self, weights: list[nn.Parameter]) -> torch.optim.Optimizer:
        recipe, item_head = self.recipe, self.network.item_head
        of_critics = {weight for critic in self.network.critics() for weight in critic.parameters()}
        of_item_head = set(item_head.parameters() if item_head else ())
        by_decay_and_rate = defaultdict(list)
        for weight in weights:
            if weight in of_critics:
                settings = (recipe.critic_weight_decay, 1.0)
            elif weight in of_item_head:
                settings = (0.0, recipe.item_rate_factor)
            else:
                settings = (recipe.weight_decay if weight.ndim > 1 else 0.0, 1.0)
            by_decay_and_rate[settings].append(weight)
        groups = [
            {"params": group, "weight_decay": decay, RATE_FACTOR: factor}
            for (decay, factor), group in by_decay_and_rate.items()
        ]
        return torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)

    def learning_rate(self, epochs_done: float) -> float:
        progress, warm_up = epochs_done / self.recipe.epochs, self.recipe.warm_up
        return self.recipe.learning_rate * min(progress / warm_up, (1 - progress) / (1 - warm_up))

    def batches(
        self, games: Sequence[StoredGame], rng: np.random.Generator
    ) -> Iterator[tuple[TensorBatch, int]]:
        for batch in shuffled_batches(self.dataset, games, self.recipe.batch_rows, rng):
            yield _take(batch, self.process), 2 * int(batch.played.sum())

    def loss(self, model: nn.Module, batch: TensorBatch) -> Tensor:
        outputs = model(batch.features, batch.recent_builds)
        return training_loss(self.network, outputs, batch, self.recipe)

    def totals(self, batch: TensorBatch) -> dict[str, Total]:
        outputs = self.network(batch.features, batch.recent_builds)
        results = batch.wins[..., None].expand_as(outputs.player_win)
        rated, labelled = int(batch.rated_steps.sum()), int((batch.next_builds >= 0).sum())
        observer = float(win_loss(outputs.observer_win, results, batch))
        player = float(win_loss(outputs.player_win, results, batch))
        build = float(build_loss(outputs.observer_build, batch))
        hits = int((outputs.observer_build.argmax(dim=3) == batch.next_builds).sum())
        loss = self.recipe.win_weight * (observer + player) + 2 * self.recipe.build_weight * build
        return {
            "loss": (loss, 2 * int(batch.played.sum())),
            "observer_win": (observer, rated),
            "player_win": (player, rated),
            "build": (build, labelled),
            "build_accuracy": (hits, labelled),
        }

    @torch.no_grad()
    def calibrate(self, games: Sequence[StoredGame]) -> None:
        """Temperature scaling of each view's win logits on `games`, and then shrinkage."""
        self.network.eval()
        only_process = ProcessInfo(self.process.device)
        factors = torch.linspace(*_LOGIT_SCALE_RANGE, 61, device=only_process.device)
        losses = factors.new_zeros(2, len(factors))
        rng = np.random.default_rng(0)
        for whole in shuffled_batches(self.dataset, games, self.recipe.batch_rows, rng):
            batch = _take(whole, only_process)
            outputs = self.network(batch.features, batch.recent_builds)
            signs = 2 * batch.wins[..., None] - 1
            for view, logits in enumerate((outputs.player_win, outputs.observer_win)):
                margins = (logits * signs)[batch.rated_steps]
                losses[view] += functional.softplus(-factors[:, None] * margins).sum(dim=1)
        best_factors = factors[losses.argmin(dim=1)]
        self.network.win_logit_scale.mul_(best_factors * self.recipe.win_logit_shrinkage)

    def export(self, path: Path) -> None:
        example = (
            torch.zeros(2, _EXAMPLE_STEPS, len(self.dataset.layout.features)),
            torch.zeros(2, _EXAMPLE_STEPS, RECENT_BUILDS, dtype=torch.int64),
        )
        inputs = dict(zip(INPUT_NAMES, example, strict=True))
        export_onnx(_OneGame(self.network).cpu().eval(), inputs, OUTPUT_NAMES, path, free_axes=(1,))

    def save_baselines(self, games: Sequence[StoredGame], folder: Path) -> None:
        dataset = self.dataset
        Baselines.fit(dataset.read(games), dataset.layout.features).save(folder)
        ForecastTable.fit(dataset.read(games), dataset.layout).save(folder)
