"""The default recipe beside LightGBM, on players and patches that neither learnt from.

    python -m benchmarks.sc2.new_games DATASET --out RUN

Both are trained without the held-out games, into RUN and RUN-lightgbm; they resume if stopped.
"""

import argparse
from pathlib import Path

from benchmarks.sc2.holdouts import hold_out
from benchmarks.sc2.leads import print_leads
from longgame.sc2.dataset.storage.store import Dataset
from longgame.sc2.training.boosting import train_trees
from longgame.sc2.training.recipe import PRESETS
from longgame.sc2.training.runs import train_run


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("dataset", type=Path)
    parser.add_argument("--out", type=Path, required=True)
    arguments = parser.parse_args()
    dataset = Dataset(arguments.dataset)
    sets = hold_out(dataset)
    learnt = {split: sets[split] for split in ("train", "val")}
    runs = {"ours": arguments.out, "trees": Path(f"{arguments.out}-lightgbm")}
    train_run(dataset, learnt, PRESETS["default"], runs["ours"], resume=True, progress=True)
    train_trees(dataset, learnt, PRESETS["lightgbm"], runs["trees"], resume=True, progress=True)

    first_new = sets["newest"][0].info.played_at
    print(f"{len(sets['train'])} training games; the newest are from {first_new:%Y-%m-%d} on")
    held_out = {name: sets[name] for name in ("players", "newest", "test newest")}
    print_leads(dataset, held_out, runs["ours"], runs["trees"])


if __name__ == "__main__":
    main()
