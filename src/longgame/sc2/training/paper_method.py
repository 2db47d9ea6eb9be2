"""The training method of the paper's models and MSC's baseline, which read games in windows."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import fields
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from longgame.core.ml.onnx_export import export_onnx
from longgame.sc2.dataset.loading.windows import (
    Segment,
    Windows,
    shuffled_sides,
    shuffled_windows,
    window_batches,
)
from longgame.sc2.dataset.storage.index import StoredGame
from longgame.sc2.dataset.storage.store import Dataset
from longgame.sc2.features.labels import NO_ACTION
from longgame.sc2.features.planes import SHAPE
from longgame.sc2.features.records import GameRecord
from longgame.sc2.models.baselines import Baselines
from longgame.sc2.models.exported import Prediction
from longgame.sc2.models.networks.paper import WindowNetwork, WindowOutputs, paper_network
from longgame.sc2.training.fit import Method, ProcessInfo, Total
from longgame.sc2.training.recipe import PaperRecipe

# Without memory a game's windows are independent, and this many are predicted at once.
_WINDOWS_AT_ONCE = 32
_MIN_STD = 0.5


class WindowBatch(NamedTuple):
    """One process's part of `Windows`, on the training device."""

    lanes: Tensor
    begins: Tensor
    features: Tensor
    planes: Tensor
    actions: Tensor
    played: Tensor
    wins: Tensor
    rated: Tensor
    mean_action_weight: float  # of the whole batch


def action_probabilities(logits: Tensor, no_action_weight: float) -> Tensor:
    """Action probabilities, corrected for the lower weight of "no action" in the loss."""
    is_no_action = torch.arange(logits.shape[2], device=logits.device) == NO_ACTION
    return (logits - is_no_action * math.log(no_action_weight)).softmax(dim=2)


class _Probabilities(nn.Module):
    def __init__(self, network: WindowNetwork, no_action_weight: float) -> None:
        super().__init__()
        self.network, self.no_action_weight = network, no_action_weight

    def forward(self, features: Tensor, planes: Tensor, memory: Tensor) -> tuple[Tensor, ...]:
        win, action, next_memory = self.network(features, planes, memory)
        return (
            win.sigmoid(),
            action_probabilities(action, self.no_action_weight),
            next_memory.clone(),
        )


class PaperMethod(Method[WindowNetwork, WindowBatch]):
    def __init__(self, recipe: PaperRecipe, dataset: Dataset, process: ProcessInfo) -> None:
        super().__init__(dataset, process)
        self.recipe = recipe
        self.network = paper_network(recipe.architecture, dataset.layout)
        self._probabilities = _Probabilities(self.network, recipe.no_action_weight)
        self._memory = torch.zeros(recipe.lanes, self.network.memory_width, device=process.device)

    def fit_scaling(self, games: Sequence[StoredGame]) -> None:
        """Divide each feature by its largest size, as MSC does, or standardise it."""
        largest = np.zeros(len(self.dataset.layout.features), np.float32)
        moments = np.zeros((2, len(largest)))
        for record in self.dataset.read(games):
            rows = record.inputs.features.reshape(-1, len(largest))
            largest = np.maximum(largest, np.abs(rows).max(axis=0))
            moments += [rows.sum(axis=0), np.square(rows).sum(axis=0)]
        # MSC's columns are within [0, 1] already, and stay as published. Of replays' columns, one
        # that never occurred in training has learnt nothing, and is ignored.
        counted = largest > 0 if self.dataset.layout.source == "replays" else 1
        sizes = np.maximum(largest, 1)
        if self.recipe.architecture.standardised:
            mean, mean_square = moments / sum(2 * game.info.steps for game in games)
            self.network.centre.copy_(torch.from_numpy(mean))
            sizes = np.sqrt(np.maximum(mean_square - mean**2, _MIN_STD**2))
        self.network.scale.copy_(torch.from_numpy(counted / sizes))

    def make_optimizer(self, weights: list[nn.Parameter]) -> torch.optim.Optimizer:
        return torch.optim.Adam(weights, betas=(0.9, 0.999), fused=True)

    def learning_rate(self, epochs_done: float) -> float:
        halvings = int(epochs_done) // self.recipe.halving_epochs
        return self.recipe.learning_rate * 0.5**halvings

    def batches(
        self, games: Sequence[StoredGame], rng: np.random.Generator
    ) -> Iterator[tuple[WindowBatch, int]]:
        chunks = self.dataset.shuffled_chunks(games, rng, planes=True)
        steps = self.recipe.window_steps
        if self.recipe.shuffled_windows:
            segments = shuffled_windows(chunks, rng, steps)
        else:
            segments = shuffled_sides(chunks, rng)
        for windows in window_batches(segments, self.recipe.lanes, steps):
            yield self._take(windows), int(windows.played.sum())

    def loss(self, model: nn.Module, batch: WindowBatch) -> Tensor:
        """Equation 3: the sum of the two tasks' mean cross-entropies, which a recipe may weigh."""
        win, build = self._losses(self._run(model, batch), batch)
        # An epoch's last batches hold only a game or two. As means they would each count as much
        # as a full one, and leave the network predicting those games' result.
        full_batch = self.recipe.lanes * self.recipe.window_steps
        return (self.recipe.win_weight * win + build / batch.mean_action_weight) / full_batch

    def totals(self, batch: WindowBatch) -> dict[str, Total]:
        outputs = self._run(self.network, batch)
        win, build = map(float, self._losses(outputs, batch))
        rated = batch.played & batch.rated[:, None]
        right_winner = (outputs.win > 0) == batch.wins[:, None].bool()
        chances = action_probabilities(outputs.action, self.recipe.no_action_weight)
        right_action = chances.argmax(dim=2) == batch.actions
        rows, rated_rows = int(batch.played.sum()), int(rated.sum())
        return {
            "loss": (self.recipe.win_weight * win + build, rows),
            "win": (win, rated_rows),
            "build": (build, rows),
            "win_accuracy": (int(right_winner[rated].sum()), rated_rows),
            "build_accuracy": (int(right_action[batch.played].sum()), rows),
        }

    def selection_metric(self, weight_name: str) -> str:
        """Each of the GRU's two models keeps its own best epoch."""
        if self.recipe.architecture.body != "gru":
            return "loss"
        return "build" if weight_name.startswith("build_model.") else "win"

    @torch.no_grad()
    def predict(self, record: GameRecord) -> Prediction:
        """Both players' chances and actions, window by window as in training."""
        network, device = self._probabilities.eval(), self.process.device
        sides = [Segment(record, side) for side in range(2)]
        windows = window_batches(sides, 2, self.recipe.window_steps)
        at_once = 1 if self.network.memory_width else _WINDOWS_AT_ONCE // 2
        memory, wins, actions = torch.zeros(2, self.network.memory_width, device=device), [], []
        while group := list(islice(windows, at_once)):
            features = torch.from_numpy(np.concatenate([window.features for window in group]))
            planes = torch.from_numpy(np.concatenate([window.planes for window in group]))
            memory = memory[:2].repeat(len(group), 1)
            win, action, memory = network(features.to(device), planes.to(device), memory)
            wins += win.split(2)
            actions += action.split(2)
        win, action = (torch.cat(parts, dim=1)[:, : record.info.steps] for parts in (wins, actions))
        return Prediction(win.cpu().numpy(), action.cpu().numpy())

    def export(self, path: Path) -> None:
        layout, window = self.dataset.layout, (2, self.recipe.window_steps)
        example = {
            "features": torch.zeros(*window, len(layout.features)),
            "planes": torch.zeros(*window, *SHAPE, dtype=torch.int16),
            "memory": torch.zeros(2, self.network.memory_width),
        }
        outputs = ("win", "action", "next_memory")
        export_onnx(self._probabilities.cpu().eval(), example, outputs, path, free_axes=(0,))

    def save_baselines(self, games: Sequence[StoredGame], folder: Path) -> None:
        Baselines.fit_actions(self.dataset.read(games, ["clock.seconds"])).save(folder)

    def _take(self, windows: Windows) -> WindowBatch:
        """This process's lanes. A lane always goes to the same process, which holds its memory."""
        mine = np.flatnonzero(windows.lanes % self.process.world_size == self.process.rank)
        chosen: Any = mine if len(mine) else [0]  # with no lane of its own, one serves as padding
        if len(mine) == len(windows.lanes):
            chosen = slice(None)  # which saves a copy
        arrays = {field.name: getattr(windows, field.name)[chosen] for field in fields(windows)}
        if len(mine) == 0:
            arrays["played"] = np.zeros_like(arrays["played"])
        weights = np.where(windows.actions == NO_ACTION, self.recipe.no_action_weight, 1)
        device = self.process.device
        tensors = {name: torch.from_numpy(array).to(device) for name, array in arrays.items()}
        return WindowBatch(**tensors, mean_action_weight=float(weights[windows.played].mean()))

    def _run(self, model: nn.Module, batch: WindowBatch) -> WindowOutputs:
        memory = self._memory[batch.lanes].masked_fill(batch.begins[:, None], 0)
        outputs: WindowOutputs = model(batch.features, batch.planes, memory)
        self._memory[batch.lanes] = outputs.memory.detach()
        return outputs

    def _losses(self, outputs: WindowOutputs, batch: WindowBatch) -> tuple[Tensor, Tensor]:
        """Each task's loss, summed over the rows."""
        results = batch.wins[:, None].expand_as(outputs.win)
        wins = functional.binary_cross_entropy_with_logits(outputs.win, results, reduction="none")
        logits = outputs.action.transpose(1, 2)
        builds = functional.cross_entropy(logits, batch.actions, reduction="none")
        weights = torch.where(batch.actions == NO_ACTION, self.recipe.no_action_weight, 1.0)
        rated = batch.played & batch.rated[:, None]
        return (wins * rated).sum(), (builds * weights * batch.played).sum()
