"""The shipped model's lead over LightGBM, on paired games of each test set.

    python -m benchmarks.sc2.leads CORPUS TREES

CORPUS is made by `longgame sc2 fetch`, and TREES is a run of the `lightgbm` preset on it.
"""

import argparse
from pathlib import Path

from benchmarks.sc2.holdouts import hold_out
from longgame.sc2.dataset.storage.store import Dataset
from longgame.sc2.evaluation.scorers import scorer_for
from longgame.sc2.evaluation.scores import ScoreTotals
from longgame.sc2.models.exported import SHIPPED
from longgame.sc2.training.run_folder import FinishedRun

LOG_LOSSES = {"observer": "win.log_loss", "player": "player_view.win.log_loss"}


def print_leads(dataset, sets, ours, trees):
    """A row for each of the named `sets` of games, which compares two runs in both views."""
    scorers = {
        name: scorer_for(FinishedRun.open(run), dataset)
        for name, run in (("ours", ours), ("trees", trees))
    }
    print("| Set | Games | Observer | LightGBM | Lead | Player | LightGBM | Lead |")
    for name, games in sets.items():
        totals = {view: ScoreTotals() for view in LOG_LOSSES}
        for record in dataset.read(games):
            scores = {model: scorer.score(record).scores for model, scorer in scorers.items()}
            for view, score in LOG_LOSSES.items():
                totals[view].add_game({model: scores[model][score] for model in scorers})
        print(f"| {name} | {len(games)} | {' | '.join(map(compared, totals.values()))} |")


def compared(totals):
    ours, theirs = totals.mean("ours"), totals.mean("trees")
    low, high = totals.difference_interval("trees", "ours")
    return f"{ours:.3f} | {theirs:.3f} | {theirs - ours:.4f} ({low:.3f} to {high:.3f})"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("trees", type=Path)
    arguments = parser.parse_args()
    dataset = Dataset(arguments.corpus)
    sets = {
        split: [game for game in dataset.games(split) if game.info.is_rated]
        for split in ("test", "test-players", "test-ladder")
    }
    newest = hold_out(dataset)["test newest"]
    sets[f"test, from {newest[0].info.played_at:%Y-%m-%d} on"] = newest
    print_leads(dataset, sets, SHIPPED, arguments.trees)


if __name__ == "__main__":
    main()
