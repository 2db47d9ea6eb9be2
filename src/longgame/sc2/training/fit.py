"""The training loop."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from accelerate import Accelerator
from torch.nn import functional

from longgame.sc2.dataset.batches import shuffled_batches
from longgame.sc2.dataset.index import StoredGame
from longgame.sc2.dataset.store import Dataset
from longgame.sc2.models.transformer import GameTransformer, compress
from longgame.sc2.training.losses import TensorBatch, build_loss, training_loss, win_loss
from longgame.sc2.training.recipe import Recipe

# A rare unit's column hardly varies; without a floor its first appearance would be a huge input.
_SMALLEST_SPREAD = 0.5
_LARGEST_GRADIENT = 2.0
# A handful of validation games may ask for any factor; these bounds keep it sane.
_SHARPNESS_RANGE = (0.7, 1.3)


@dataclass(frozen=True)
class Validation:
    """Mean losses on the validation games."""

    observer_win: float
    player_win: float
    build: float
    build_accuracy: float


class Trainer:
    """Trains one network. An epoch depends only on the seed, its number and the state before it."""

    def __init__(self, dataset: Dataset, games: Sequence[StoredGame], recipe: Recipe) -> None:
        self.dataset, self.games, self.recipe = dataset, games, recipe
        self.accelerator = Accelerator()
        torch.manual_seed(recipe.seed)
        self.network = GameTransformer(
            recipe.architecture, dataset.feature_names, dataset.item_names
        ).to(self.accelerator.device)
        matrices = [weight for weight in self.network.parameters() if weight.ndim > 1]
        vectors = [weight for weight in self.network.parameters() if weight.ndim == 1]
        groups = [
            {"params": matrices, "weight_decay": recipe.weight_decay},
            {"params": vectors, "weight_decay": 0.0},
        ]
        self.optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
        self._epoch_rows = sum(2 * game.info.steps for game in games)

    def fit_scaling(self) -> None:
        """Centre and scale each feature on the training games."""
        moments = torch.zeros(2, len(self.dataset.feature_names), dtype=torch.float64)
        for record in self.dataset.read(self.games):
            values = compress(torch.from_numpy(record.figures.features)).flatten(0, 1)
            moments += torch.stack([values.sum(dim=0), values.square().sum(dim=0)])
        mean, mean_square = moments / self._epoch_rows
        spread = (mean_square - mean.square()).clamp(min=0).sqrt()
        self.network.centre.copy_(mean)
        # What never occurred in training has learnt nothing, and is ignored.
        self.network.scale.copy_((mean_square > 0) / spread.clamp(min=_SMALLEST_SPREAD))

    def train_epoch(self, epoch: int, advance: Callable[[int], None]) -> float:
        """Return the mean loss. `advance` hears of each batch's games."""
        random = np.random.default_rng([self.recipe.seed, epoch])
        torch.manual_seed(int(random.integers(2**63)))
        self.network.train()
        rows_done, total = 0, 0.0
        for batch in self._batches(self.games, random):
            rows = 2 * int(batch.played.sum())
            self._set_learning_rate(epoch + (rows_done + rows / 2) / self._epoch_rows)
            outputs = self.network(batch.features, batch.recent_builds)
            loss = training_loss(self.network, outputs, batch, self.recipe)
            self.optimizer.zero_grad()
            self.accelerator.backward(loss)
            torch.nn.utils.clip_grad_norm_(self.network.parameters(), _LARGEST_GRADIENT)
            self.optimizer.step()
            rows_done += rows
            total += loss.item() * self.recipe.batch_rows
            advance(len(batch.rated))
        return total / rows_done

    @torch.no_grad()
    def validate(self, games: Sequence[StoredGame]) -> Validation:
        self.network.eval()
        sums, counts = torch.zeros(4), torch.zeros(4)
        for batch in self._batches(games, np.random.default_rng(0)):
            outputs = self.network(batch.features, batch.recent_builds)
            results = batch.wins[..., None].expand_as(outputs.player_win)
            hits = outputs.observer_build.argmax(dim=3) == batch.next_builds
            sums += torch.tensor(
                [
                    win_loss(outputs.observer_win, results, batch),
                    win_loss(outputs.player_win, results, batch),
                    build_loss(outputs.observer_build, batch),
                    hits.sum(),
                ]
            )
            counts[:2] += int(batch.rated_steps.sum())
            counts[2:] += int((batch.next_builds >= 0).sum())
        return Validation(*(sums / counts.clamp(min=1)).tolist())

    @torch.no_grad()
    def calibrate(self, games: Sequence[StoredGame]) -> None:
        """Scale each view's win logits by the factor that gives `games` the lowest log loss."""
        self.network.eval()
        factors = torch.linspace(*_SHARPNESS_RANGE, 61, device=self.accelerator.device)
        losses = factors.new_zeros(2, len(factors))
        for batch in self._batches(games, np.random.default_rng(0)):
            outputs = self.network(batch.features, batch.recent_builds)
            signs = 2 * batch.wins[..., None] - 1
            for view, logits in enumerate((outputs.player_win, outputs.observer_win)):
                margins = (logits * signs)[batch.rated_steps]
                losses[view] += functional.softplus(-factors[:, None] * margins).sum(dim=1)
        self.network.win_sharpness *= factors[losses.argmin(dim=1)]

    def _batches(
        self, games: Sequence[StoredGame], random: np.random.Generator
    ) -> Iterator[TensorBatch]:
        for batch in shuffled_batches(self.dataset, games, self.recipe.batch_rows, random):
            yield TensorBatch.of(batch, self.accelerator.device)

    def _set_learning_rate(self, epochs_done: float) -> None:
        progress, warm_up = epochs_done / self.recipe.epochs, self.recipe.warm_up
        factor = min(progress / warm_up, (1 - progress) / (1 - warm_up))
        for group in self.optimizer.param_groups:
            group["lr"] = self.recipe.learning_rate * factor
