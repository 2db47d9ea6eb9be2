"""A training run's whole state in one safetensors file, so that it is never half written."""

import json
from collections.abc import Mapping
from pathlib import Path

from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from longgame.core.errors import LonggameError
from longgame.core.files import atomic_path
from longgame.rl.learner import Learner, Metrics

VERSION = 1
_KEY = "longgame-checkpoint"


def save_checkpoint(path: Path, learners: Mapping[str, Learner], curves: list[Metrics]) -> None:
    """Store the learners after `len(curves)` iterations."""
    stored: dict[str, Tensor] = {}
    for name, learner in learners.items():
        for key, tensor in learner.state_dict().items():
            stored[f"{name}/weights/{key}"] = tensor.contiguous()
        for index, state in learner.optimizer.state_dict()["state"].items():
            for key, tensor in state.items():
                stored[f"{name}/optimizer/{index}/{key}"] = tensor.contiguous()
    header = {_KEY: json.dumps({"version": VERSION, "curves": curves})}
    with atomic_path(path) as temporary:
        temporary.write_bytes(save(stored, header))


def load_checkpoint(path: Path, learners: Mapping[str, Learner]) -> list[Metrics]:
    """Restore the learners, and return the curves so far."""
    try:
        with safe_open(path, framework="pt") as file:
            header = json.loads((file.metadata() or {})[_KEY])
            if header["version"] > VERSION:
                raise LonggameError(
                    f"{path}: checkpoint version {header['version']} is newer than this release "
                    f"reads ({VERSION}); upgrade longgame"
                )
            # Cloned, since a tensor that maps the file would keep it from being replaced.
            stored = {key: file.get_tensor(key).clone() for key in file.keys()}  # noqa: SIM118
        for name, learner in learners.items():
            _restore(learner, _under(f"{name}/", stored))
        return list(header["curves"])
    except (SafetensorError, KeyError, TypeError, ValueError, RuntimeError):
        raise LonggameError(
            f"{path}: damaged, or the checkpoint of another run; restore it, or delete it to "
            "train this stage from its start"
        ) from None


def _under(prefix: str, stored: dict[str, Tensor]) -> dict[str, Tensor]:
    return {key.removeprefix(prefix): stored[key] for key in stored if key.startswith(prefix)}


def _restore(learner: Learner, stored: dict[str, Tensor]) -> None:
    learner.load_state_dict(_under("weights/", stored))
    state: dict[int, dict[str, Tensor]] = {}
    for place, tensor in _under("optimizer/", stored).items():
        index, key = place.split("/")
        state.setdefault(int(index), {})[key] = tensor
    learner.optimizer.load_state_dict({**learner.optimizer.state_dict(), "state": state})
