"""StarCraft II: who is winning, and what each side builds next.

from longgame import sc2

review = sc2.analyze("game.SC2Replay")
print(review.steps[-1].win_probability)
"""

from typing import TYPE_CHECKING

from longgame.core.lazy import lazy_exports

if TYPE_CHECKING:
    from longgame.sc2.dataset.ingest import IngestReport, ingest
    from longgame.sc2.dataset.torch_dataset import TorchDataset
    from longgame.sc2.history.report import Trends
    from longgame.sc2.history.run import trends
    from longgame.sc2.models.exported import Model
    from longgame.sc2.replay.errors import ReplayError
    from longgame.sc2.replay.reader import read_replay
    from longgame.sc2.replay.timeline import Timeline
    from longgame.sc2.review.analysis import Review
    from longgame.sc2.review.analyze import analyze
    from longgame.sc2.training.evaluate import evaluate
    from longgame.sc2.training.study.run import study
    from longgame.sc2.training.train import train

__all__ = [
    "IngestReport",
    "Model",
    "ReplayError",
    "Review",
    "Timeline",
    "TorchDataset",
    "Trends",
    "analyze",
    "evaluate",
    "ingest",
    "read_replay",
    "study",
    "train",
    "trends",
]

__getattr__ = lazy_exports(
    __name__,
    {
        "IngestReport": "longgame.sc2.dataset.ingest",
        "Model": "longgame.sc2.models.exported",
        "ReplayError": "longgame.sc2.replay.errors",
        "Review": "longgame.sc2.review.analysis",
        "Timeline": "longgame.sc2.replay.timeline",
        "TorchDataset": "longgame.sc2.dataset.torch_dataset",
        "Trends": "longgame.sc2.history.report",
        "analyze": "longgame.sc2.review.analyze",
        "evaluate": "longgame.sc2.training.evaluate",
        "ingest": "longgame.sc2.dataset.ingest",
        "read_replay": "longgame.sc2.replay.reader",
        "study": "longgame.sc2.training.study.run",
        "train": "longgame.sc2.training.train",
        "trends": "longgame.sc2.history.run",
    },
)
