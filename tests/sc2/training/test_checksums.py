"""One flipped bit in a stored file is refused, unless it changes nothing that is read."""

import random
import shutil

import pytest
import torch

from longgame import LonggameError, sc2
from longgame.core.files import Format
from longgame.core.ml.checkpoints import Checkpoint
from longgame.sc2.models.exported import SHIPPED
from longgame.sc2.models.run_file import RunFile
from tests.support.damage import flipped_bit


@pytest.mark.parametrize(
    "name",
    [
        *("model.onnx", "weights.safetensors", "forecast_table.npz"),
        *("run.json", "games.json", "baselines.json"),
    ],
)
def test_a_run_with_a_flipped_bit_is_refused(run, dataset, tmp_path, name):
    path = shutil.copytree(run, tmp_path / "run") / name
    whole, chance = path.read_bytes(), random.Random(name)
    for _ in range(10):
        path.write_bytes(flipped_bit(whole, chance))
        with pytest.raises(LonggameError, match=f"{name}: damaged"):
            sc2.evaluate(path.parent, dataset)


def test_the_shipped_model_has_checksums():
    assert set(RunFile.read_finished(SHIPPED).checksums) >= {"model.onnx", "forecast_table.npz"}


def test_no_flipped_bit_changes_what_a_checkpoint_gives(tmp_path):
    path, stored_as = tmp_path / "checkpoint", Format("test checkpoint", 1)
    history = [{"loss": 0.25}]
    Checkpoint(path, stored_as, "history", {"": {"weights": torch.arange(8.0)}}).save(history)
    whole, chance, refused = path.read_bytes(), random.Random(0), 0
    for _ in range(500):
        path.write_bytes(flipped_bit(whole, chance))
        tensors = {}
        try:
            restored = Checkpoint(path, stored_as, "history", {"": tensors}).restore()
        except LonggameError:
            refused += 1
        else:
            assert (tensors["weights"].tolist(), restored) == (list(range(8)), history)
    assert refused > 450
