"""Writes this release's sample of every stored format: `python -m tests.sc2.support.release`.

Run it once for each release that changes a format. Never replace an earlier release's sample.
"""

import json
import os
import shutil
import tarfile
import tempfile
from contextlib import chdir, suppress
from importlib.metadata import version
from pathlib import Path
from unittest import mock

from longgame import sc2
from longgame.sc2.agent.learning import reinforcement
from longgame.sc2.replay.files.sources import Source
from longgame.sc2.training import runs
from longgame.sc2.training.recipe import PRESETS
from tests.sc2.support.games import save_games
from tests.sc2.support.tiny import tiny

RELEASED = Path(__file__).parents[1] / "released"
GAME = "replays/test/7.SC2Replay"


def outputs():
    """What each command prints as JSON, in a folder of samples."""
    return {
        "ingest": sc2.ingest("replays", "data").to_json(),
        "analyze": sc2.analyze(GAME, model=sc2.Model("default")).to_json(),
        "trends": sc2.trends("replays").to_json(),
        "evaluate default": sc2.evaluate("default", "data"),
        "evaluate paper": sc2.evaluate("paper", "data"),
    }


def later_outputs():
    """The same for the kinds of run that release 0.1.0 did not have."""
    return {
        "evaluate lightgbm": sc2.evaluate("lightgbm", "data"),
        "agent evaluate": sc2.evaluate_agent("agent", "data"),
    }


def _write_samples():
    for split, seeds in {"train": range(4), "val": [5], "test": [7, 8]}.items():
        # The agent is judged at 6:00.
        save_games(Path("replays", split), seeds, seconds=365)
    sc2.ingest("replays", "data")
    for preset in ("default", "paper", "lightgbm"):
        sc2.train("data", preset, preset=preset, epochs=2)
    with (
        mock.patch.object(runs, "_log_epoch", side_effect=KeyboardInterrupt),
        suppress(KeyboardInterrupt),
    ):
        sc2.train("data", "stopped", preset="paper", epochs=2)
    sc2.study("data", "study")
    with mock.patch.object(reinforcement, "GAMES_PER_ITERATION", 12):
        sc2.train_agent("data", "agent", iterations=1)
    Path("outputs.json").write_text(json.dumps(outputs()))
    Path("later-outputs.json").write_text(json.dumps(later_outputs()))
    for unread in [*Path().glob("*/tensorboard"), "agent/curves", "study/runs"]:
        shutil.rmtree(unread)
    for unread in ("study/study.html", "paper/model.onnx"):
        Path(unread).unlink()


def _without_owner(member):
    member.uname = member.gname = ""
    return member


if __name__ == "__main__":
    PRESETS.update({name: tiny(recipe) for name, recipe in PRESETS.items()})
    # A data set's index would otherwise hold this computer's paths.
    Source.key = property(lambda source: os.fsencode(source.name))
    os.environ["LONGGAME_CACHE"] = "cache"
    RELEASED.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        _write_samples()
        with tarfile.open(RELEASED / f"{version('longgame')}.tar.xz", "x:xz") as archive:
            archive.add(".", filter=_without_owner)
