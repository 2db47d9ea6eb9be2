import gc
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from longgame.cli import main

# With PyTorch and Numba loaded, each full collection is slow. Rarer ones save 5% of the time.
gc.set_threshold(100_000, 50, 100)

# These run first, so that no process is left alone with one at the end. Most of them compile a
# different set of kernels, which the later tests of every process then find in Numba's cache.
SLOW_FILES = (
    "sc2/agent/test_advice.py",
    "sc2/replay/test_damage.py",
    "pendragon/game/test_uncompiled.py",
    "sc2/training/test_train.py",
    "sc2/agent/test_environment.py",
    "sc2/optimizer/test_search.py",
    "fgo/team_search/test_finding.py",
    "pendragon/test_training.py",
    "sc2/training/test_paper_training.py",
    "sc2/review/test_mistakes_recomputed.py",
    "sc2/agent/test_training.py",
)


def pytest_collection_modifyitems(items):
    places = {Path(__file__).parent / name: place for place, name in enumerate(SLOW_FILES)}
    items.sort(key=lambda item: places.get(item.path, len(places)))


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def errors(self):
        return [line for line in self.err.splitlines() if line.startswith("error: ")]


@pytest.fixture(autouse=True)
def cache(monkeypatch, tmp_path_factory):
    """No test touches the user's own cache."""
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("LONGGAME_CACHE", str(folder))
    return folder


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def open_page(browser):
    """Opens a file. The test fails if a page logs an error or asks for anything but a file."""
    context, faults = browser.new_context(offline=True, has_touch=True), []
    context.on("weberror", lambda event: faults.append(event.error))
    context.on("console", lambda line: line.type == "error" and faults.append(line.text))
    context.on("request", lambda asked: asked.url.startswith("file:") or faults.append(asked.url))

    def open_file(path, width=1280, height=900):
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": height})
        page.goto(path.as_uri())
        return page

    yield open_file
    context.close()
    assert faults == []


@pytest.fixture
def longgame(monkeypatch, capsys):
    """Runs the command line in this process."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["longgame", *map(str, arguments)])
        monkeypatch.setenv("COLUMNS", "100")
        capsys.readouterr()
        with pytest.raises(SystemExit) as exit_info:
            main()
        return Outcome(exit_info.value.code, *capsys.readouterr())

    return run
