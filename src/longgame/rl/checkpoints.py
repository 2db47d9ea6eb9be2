"""A training run's whole state in one safetensors file, so that it is never half written."""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from longgame.core.files import Format, check_fields
from longgame.core.tensors import (
    Tensors,
    optimizer_tensors,
    read_checkpoint,
    restore_optimizer,
    restoring,
    under,
    write_checkpoint,
)
from longgame.rl.learner import Learner, Metrics

CHECKPOINT_FORMAT = Format("reinforcement learning checkpoint", 1)
_REMEDY = "restore it, or delete it to train this stage from its start"


@dataclass(frozen=True)
class _Notes:
    curves: list[dict[str, int | float]]
    checksum: int


def save_checkpoint(path: Path, learners: Mapping[str, Learner], curves: list[Metrics]) -> None:
    """Store the learners after `len(curves)` iterations."""
    stored: Tensors = {}
    for name, learner in learners.items():
        for key, tensor in learner.state_dict().items():
            stored[f"{name}/weights/{key}"] = tensor.contiguous()
        stored |= optimizer_tensors(learner.optimizer, f"{name}/optimizer/")
    write_checkpoint(path, CHECKPOINT_FORMAT, stored, vars(_Notes(curves, _checksum(stored))))


def load_checkpoint(path: Path, learners: Mapping[str, Learner]) -> list[Metrics]:
    """Restore the learners, and return the curves so far."""
    stored, content = read_checkpoint(path, CHECKPOINT_FORMAT, _REMEDY)
    notes = check_fields(path, _Notes, content)
    with restoring(path, _REMEDY):
        if notes.checksum != _checksum(stored):
            raise ValueError("its checksum is wrong")
        for name, learner in learners.items():
            learner.load_state_dict(under(f"{name}/weights/", stored))
            restore_optimizer(learner.optimizer, f"{name}/optimizer/", stored)
    return notes.curves


def _checksum(tensors: Tensors) -> int:
    """safetensors has none, and a run would train on from damaged weights without a sign."""
    checksum = 0
    for name in sorted(tensors):
        array = tensors[name].numpy()
        checksum = zlib.crc32(f"{name} {array.dtype} {array.shape}".encode(), checksum)
        checksum = zlib.crc32(array.tobytes(), checksum)
    return checksum
