"""A training run's whole state in one safetensors file, so that it is never half written."""

import json
from collections.abc import Mapping
from pathlib import Path

from safetensors import SafetensorError, safe_open
from torch import Tensor

from longgame.core.errors import LonggameError
from longgame.core.tensors import optimizer_tensors, restore_optimizer, under, write_tensors
from longgame.rl.learner import Learner, Metrics

VERSION = 1
_KEY = "longgame-checkpoint"


def save_checkpoint(path: Path, learners: Mapping[str, Learner], curves: list[Metrics]) -> None:
    """Store the learners after `len(curves)` iterations."""
    stored: dict[str, Tensor] = {}
    for name, learner in learners.items():
        for key, tensor in learner.state_dict().items():
            stored[f"{name}/weights/{key}"] = tensor.contiguous()
        stored |= optimizer_tensors(learner.optimizer, f"{name}/optimizer/")
    header = {_KEY: json.dumps({"version": VERSION, "curves": curves})}
    write_tensors(path, stored, header)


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
            learner.load_state_dict(under(f"{name}/weights/", stored))
            restore_optimizer(learner.optimizer, f"{name}/optimizer/", stored)
        return list(header["curves"])
    except (SafetensorError, KeyError, TypeError, ValueError, RuntimeError):
        raise LonggameError(
            f"{path}: damaged, or the checkpoint of another run; restore it, or delete it to "
            "train this stage from its start"
        ) from None
