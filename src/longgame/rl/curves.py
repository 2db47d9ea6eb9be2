"""Training curves on disk: a CSV file, and the same figures for TensorBoard."""

import csv
import io
from pathlib import Path

from longgame.core.files import write_text
from longgame.rl.learner import Metrics


class CurveLog:
    """Follows a stage's checkpoints, so it never holds an iteration that a resumed run redoes."""

    def __init__(self, folder: Path, stage: str) -> None:
        from torch.utils.tensorboard import SummaryWriter  # slow to import, and only needed here

        self._table = folder / f"{stage}.csv"
        events = folder / "tensorboard" / stage
        for stale in events.glob("events.out.tfevents.*"):
            stale.unlink()
        self._writer = SummaryWriter(str(events))
        self._logged = 0

    def update(self, curves: list[Metrics]) -> None:
        for iteration in range(self._logged, len(curves)):
            for name, value in curves[iteration].items():
                self._writer.add_scalar(name, value, iteration + 1)
        self._writer.flush()
        self._logged = len(curves)

        text = io.StringIO()
        columns = dict.fromkeys(name for row in curves for name in row)
        table = csv.DictWriter(text, ["iteration", *columns], lineterminator="\n")
        table.writeheader()
        table.writerows({"iteration": index, **row} for index, row in enumerate(curves, start=1))
        write_text(self._table, text.getvalue())

    def close(self) -> None:
        self._writer.close()
