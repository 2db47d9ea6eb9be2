"""Named tensors in safetensors files, for weights and checkpoints. It needs the `train` extra."""

from pathlib import Path

from safetensors.torch import save
from torch import Tensor
from torch.optim import Optimizer

from longgame.core.files import atomic_path

Tensors = dict[str, Tensor]


def write_tensors(path: Path, tensors: Tensors, notes: dict[str, str] | None = None) -> None:
    with atomic_path(path) as temporary:
        temporary.write_bytes(save(tensors, notes))


def under(prefix: str, tensors: Tensors) -> Tensors:
    """The tensors whose names start with `prefix`, named without it."""
    return {name.removeprefix(prefix): tensors[name] for name in tensors if name.startswith(prefix)}


def optimizer_tensors(optimizer: Optimizer, prefix: str) -> Tensors:
    return {
        f"{prefix}{index}/{name}": tensor.contiguous()
        for index, state in optimizer.state_dict()["state"].items()
        for name, tensor in state.items()
    }


def restore_optimizer(optimizer: Optimizer, prefix: str, tensors: Tensors) -> None:
    state: dict[int, Tensors] = {}
    for place, tensor in under(prefix, tensors).items():
        index, name = place.split("/")
        state.setdefault(int(index), {})[name] = tensor
    optimizer.load_state_dict({**optimizer.state_dict(), "state": state})
