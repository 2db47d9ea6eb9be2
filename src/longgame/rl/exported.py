"""Plays exported networks with ONNX Runtime. This needs no PyTorch."""

import hashlib
from pathlib import Path

import onnxruntime

from longgame.core.errors import LonggameError
from longgame.rl.interface import Floats, Observation
from longgame.rl.policies import Scorer


def checksum(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def load_scorer(path: Path, expected_checksum: str) -> Scorer:
    """Load a network, if it is still the file that its run recorded."""
    if not path.is_file() or checksum(path) != expected_checksum:
        raise LonggameError(f"{path}: missing or damaged; restore it, or train the run again")
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # the networks are too small to gain from more
    session = onnxruntime.InferenceSession(
        path.read_bytes(), options, providers=["CPUExecutionProvider"]
    )
    inputs = [graph_input.name for graph_input in session.get_inputs()]

    def score(observation: Observation) -> Floats:
        scores: Floats = session.run(None, {name: getattr(observation, name) for name in inputs})[0]
        return scores

    return score
