"""The training loop, on one device or many. A `Method` says what is learnt, and from what."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

import numpy as np
import torch
from accelerate import Accelerator
from torch import Tensor, nn

from longgame.sc2.dataset.storage.index import StoredGame
from longgame.sc2.dataset.storage.store import Dataset
from longgame.sc2.training.recipe import Recipe

Network = TypeVar("Network", bound=nn.Module)
Batch = TypeVar("Batch")
# A metric's sum over some rows, and the number of those rows.
Total = tuple[float, float]
# The key under which a group of an optimizer may have a factor on the learning rate.
RATE_FACTOR = "rate_factor"


class ProcessInfo(NamedTuple):
    """One of the processes that train together. Its rank decides its part of every batch."""

    device: torch.device
    rank: int = 0
    world_size: int = 1


class Method(ABC, Generic[Network, Batch]):
    """One family of models: its network, batches, loss and schedule."""

    network: Network
    max_grad_norm: float | None = None

    def __init__(self, dataset: Dataset, process: ProcessInfo) -> None:
        self.dataset, self.process = dataset, process

    @abstractmethod
    def fit_scaling(self, games: Sequence[StoredGame]) -> None:
        """Fit the normalisation of the inputs to the training games."""

    @abstractmethod
    def make_optimizer(self, weights: list[nn.Parameter]) -> torch.optim.Optimizer: ...

    @abstractmethod
    def learning_rate(self, epochs_done: float) -> float: ...

    @abstractmethod
    def batches(
        self, games: Sequence[StoredGame], rng: np.random.Generator
    ) -> Iterator[tuple[Batch, int]]:
        """Yield this process's part of each batch, and the number of rows in the whole batch.

        Every process needs as many batches, so one that gets no rows yields a batch of padding.
        """

    @abstractmethod
    def loss(self, model: nn.Module, batch: Batch) -> Tensor:
        """This process's part of the loss. `model` is the network as Accelerate wraps it."""

    @abstractmethod
    def totals(self, batch: Batch) -> dict[str, Total]:
        """This process's part of each validation metric."""

    def selection_metric(self, weight_name: str) -> str:
        """The validation metric whose lowest value chooses the epoch that a weight is kept from."""
        return "loss"

    def calibrate(self, games: Sequence[StoredGame]) -> None:
        """Adjust the trained network to the validation games, on this process alone."""

    @abstractmethod
    def export(self, path: Path) -> None:
        """Write the network as ONNX."""

    @abstractmethod
    def save_baselines(self, games: Sequence[StoredGame], folder: Path) -> None:
        """Fit the trivial predictors that the model is scored against."""


def make_accelerator() -> Accelerator:
    has_bf16 = torch.cuda.is_available() and torch.cuda.is_bf16_supported(including_emulation=False)
    return Accelerator(mixed_precision="bf16" if has_bf16 else None)


class Trainer(Generic[Network, Batch]):
    """Runs a method's epochs. Each depends only on the seed, its number and the prior state."""

    def __init__(
        self, method: Method[Network, Batch], recipe: Recipe, accelerator: Accelerator
    ) -> None:
        self.method, self.recipe, self.accelerator = method, recipe, accelerator
        self.network = method.network.to(accelerator.device)
        self.model = accelerator.prepare(self.network)
        weights = [weight for weight in self.network.parameters() if weight.requires_grad]
        self.optimizer = method.make_optimizer(weights)

    def train_epoch(
        self, games: Sequence[StoredGame], epoch: int, advance: Callable[[int], None]
    ) -> float:
        """Train one epoch and return the mean loss. `advance` is called with each batch's rows."""
        method, process = self.method, self.method.process
        rng = np.random.default_rng([self.recipe.seed, epoch])
        torch.manual_seed(int(rng.integers(2**62)) + process.rank)
        self.model.train()
        all_rows = sum(2 * game.info.steps for game in games)
        rows_done, losses = 0, []
        for batch, rows in method.batches(games, rng):
            rate = method.learning_rate(epoch + (rows_done + rows / 2) / all_rows)
            for group in self.optimizer.param_groups:
                group["lr"] = rate * group.get(RATE_FACTOR, 1)
            loss = method.loss(self.model, batch)
            self.optimizer.zero_grad()
            # The processes' gradients are averaged, and their losses are parts of one sum.
            self.accelerator.backward(loss * process.world_size)
            if method.max_grad_norm:
                nn.utils.clip_grad_norm_(self.network.parameters(), method.max_grad_norm)
            self.optimizer.step()
            rows_done += rows
            losses.append(loss.detach())
            advance(rows)
        return float(self.accelerator.reduce(torch.stack(losses).mean(), "sum"))

    @torch.no_grad()
    def validate(self, games: Sequence[StoredGame]) -> dict[str, float]:
        """The mean metrics. Each process scores its own part, so each game counts once."""
        self.model.eval()
        sums: defaultdict[str, float] = defaultdict(int)
        counts: defaultdict[str, float] = defaultdict(int)
        for batch, _ in self.method.batches(games, np.random.default_rng(0)):
            for name, (total, count) in self.method.totals(batch).items():
                sums[name] += total
                counts[name] += count
        table = torch.tensor([[sums[name], counts[name]] for name in sums])
        table = self.accelerator.reduce(table.to(self.accelerator.device), "sum")
        return dict(zip(sums, (table[:, 0] / table[:, 1].clamp(min=1)).tolist(), strict=True))
