"""The error that users are meant to read."""

from importlib.util import find_spec


class LonggameError(Exception):
    """Bad input, told in one line that names the file, the cause and the remedy."""


def require_train_extra(job: str) -> None:
    """Say what to install if `job` cannot run on the base install."""
    needed = ("torch", "accelerate", "safetensors", "onnxscript", "tensorboard")
    missing = [module for module in needed if find_spec(module) is None]
    if missing:
        raise LonggameError(
            f"{job} needs the 'train' extra ({missing[0]} is missing); "
            'in a clone of longgame, run: pip install ".[train]"'
        )
