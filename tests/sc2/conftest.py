import os
import tarfile
from pathlib import Path

import pytest
from filelock import FileLock

from longgame import sc2
from longgame.sc2.training.recipe import PRESETS
from tests.sc2.support import tiny
from tests.sc2.support.games import save_games
from tests.support.manual import ROOT

REAL_DATA = Path(__file__).parents[3] / "shared" / "sc2"


@pytest.fixture(scope="session")
def real_data():
    if not REAL_DATA.is_dir():
        pytest.skip("the real replays are not beside this checkout")
    return REAL_DATA


@pytest.fixture(scope="session")
def made_once(tmp_path_factory):
    """Has a function fill a folder, unless another of the test run's processes has done so."""
    root = tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:
        root = root.parent

    def folder_from(fill):
        folder, done = root / fill.__name__, root / f"{fill.__name__}.done"
        with FileLock(root / f"{fill.__name__}.lock"):
            if not done.exists():
                fill(folder)
                done.touch()
        return folder

    return folder_from


@pytest.fixture(scope="session")
def dataset(made_once):
    """A data set of made-up games with a planted signal. Tests must not change it."""

    def ingested(root):
        replays = root / "replays"
        save_games(replays / "train", range(60))
        save_games(replays / "train", range(60, 80), races=("Protoss", "Terran"), seconds=150)
        save_games(replays / "val", range(100, 110))
        save_games(replays / "test", range(200, 220))
        sc2.ingest(replays, root / "data")

    return made_once(ingested) / "data"


@pytest.fixture(scope="session")
def run(dataset, made_once):
    """A model trained on `dataset`. Tests must not change it."""

    def trained(folder):
        sc2.train(dataset, folder, epochs=12)

    return made_once(trained)


@pytest.fixture(scope="session")
def kept_studies(tmp_path_factory):
    """The studies whose tables the manual shows, unpacked. Tests must not change them."""
    folder = tmp_path_factory.mktemp("kept")
    for name in ("paper-study.tar.xz", "pooled-study.tar.xz"):
        with tarfile.open(ROOT / "benchmarks" / "sc2" / name) as archive:
            archive.extractall(folder, filter="data")
    return folder


@pytest.fixture(scope="session")
def kept_study(kept_studies):
    return kept_studies / "study"


@pytest.fixture
def no_export(monkeypatch):
    for module in (tiny.paper_method, tiny.whole_games):
        monkeypatch.setattr(module, "export_onnx", tiny.skip_export)


@pytest.fixture
def tiny_presets(monkeypatch):
    for name, recipe in PRESETS.items():
        monkeypatch.setitem(PRESETS, name, tiny.tiny(recipe))
