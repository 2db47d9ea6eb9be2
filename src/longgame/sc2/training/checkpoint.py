"""All that training needs to go on after an epoch, in one safetensors file."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open
from torch import Tensor, nn
from torch.optim import Optimizer

from longgame.core.errors import LonggameError
from longgame.core.tensors import optimizer_tensors, restore_optimizer, under, write_tensors


@dataclass
class Progress:
    history: list[dict[str, Any]] = field(default_factory=list)  # one entry for each epoch
    best_weights: dict[str, Tensor] = field(default_factory=dict)


def read_tensors(path: Path, remedy: str) -> tuple[dict[str, Tensor], dict[str, str]]:
    """A file's tensors and notes. The tensors are copies, so the file may then be replaced."""
    try:
        with safe_open(path, "pt") as file:
            names = file.keys()
            return {name: file.get_tensor(name).clone() for name in names}, file.metadata() or {}
    except (SafetensorError, FileNotFoundError) as error:
        raise LonggameError(f"{path}: missing or damaged ({error}); {remedy}") from None


def save_checkpoint(
    path: Path, network: nn.Module, optimizer: Optimizer, progress: Progress
) -> None:
    tensors = {f"network/{name}": value for name, value in network.state_dict().items()}
    tensors |= {f"best/{name}": value for name, value in progress.best_weights.items()}
    tensors |= optimizer_tensors(optimizer, "optimizer/")
    write_tensors(path, tensors, {"history": json.dumps(progress.history)})


def load_checkpoint(path: Path, network: nn.Module, optimizer: Optimizer) -> Progress:
    tensors, notes = read_tensors(path, "delete it to train this run from the start")
    network.load_state_dict(under("network/", tensors))
    restore_optimizer(optimizer, "optimizer/", tensors)
    return Progress(json.loads(notes["history"]), under("best/", tensors))
