from pathlib import Path

import pytest

from longgame.fgo.gamedata.catalog import load_data

SHARED = Path(__file__).parents[3] / "shared" / "fgo"


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LONGGAME_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("../shared/fgo is absent")
    return SHARED


@pytest.fixture(scope="session")
def real_data(shared):
    return load_data(shared / "data" / "jp-2023-08")
