"""The model card's tables and its calibration plot, for the shipped model on the test split.

    python -m benchmarks.sc2.model_card CORPUS --plot docs/images/sc2-calibration.svg

CORPUS is made by `longgame sc2 fetch`.
"""

import argparse
from collections import defaultdict
from pathlib import Path

from matplotlib import pyplot

from longgame.core.pages.charts import COLOURS
from longgame.sc2.dataset.ingestion.corpus import listed_games
from longgame.sc2.dataset.storage.store import Dataset
from longgame.sc2.evaluation.evaluate import Evaluation
from longgame.sc2.evaluation.scorers import scorer_for
from longgame.sc2.models.exported import SHIPPED
from longgame.sc2.training.run_folder import FinishedRun

HEADINGS = (
    *("Games", "Observer: accuracy", "Log loss", "More supply wins"),
    *("Player: log loss", "Build: top 1", "Counting"),
)


def with_interval(scores, name):
    shown = "{:.3f}" if name == "log_loss" else "{:.1%}"
    mean, low, high = map(shown.format, (scores[name], *scores[f"{name}_interval"]))
    return f"{mean} ({low.rstrip('%')}-{high.rstrip('%')})"


def print_table(title, groups):
    rows = [[title, *HEADINGS], ["---"] * (1 + len(HEADINGS))]
    for name, result in groups.items():
        win, build = result["win"], result["build"]
        observer = [with_interval(win, "accuracy"), with_interval(win, "log_loss")]
        observer.append(f"{win['baseline_log_loss']:.3f}")
        player = with_interval(result["player_view"]["win"], "log_loss")
        builds = [with_interval(build, "accuracy"), f"{build['baseline_accuracy']:.1%}"]
        rows.append([name, str(result["games"]), *observer, player, *builds])
    print(*(f"| {' | '.join(row)} |" for row in rows), "", sep="\n")


def plot_calibration(calibration, path):
    figure, axes = pyplot.subplots(figsize=(4.6, 4.4), layout="constrained")
    axes.plot([0, 1], [0, 1], color="grey", linestyle=":", label="Perfect")
    for (view, found), colour, marker in zip(calibration.items(), COLOURS, "os", strict=False):
        predicted, won = ([part[key] for part in found["bins"]] for key in ("predicted", "won"))
        axes.plot(predicted, won, color=colour, marker=marker, label=f"{view.title()} view")
    axes.set(xlabel="Predicted chance to win", ylabel="Share that won", xlim=(0, 1), ylim=(0, 1))
    axes.legend(frameon=False)
    with pyplot.rc_context({"svg.fonttype": "none"}):
        figure.savefig(path, metadata={"Date": None})


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("dataset", type=Path)
    parser.add_argument("--plot", type=Path, required=True)
    arguments = parser.parse_args()
    dataset = Dataset(arguments.dataset)
    kinds = {game.game_id: game.kind for game in listed_games()}
    scorer = scorer_for(FinishedRun.open(SHIPPED), dataset)
    clock = dataset.layout.features.index("clock.seconds")

    whole, by_kind = Evaluation(), defaultdict(Evaluation)
    for record in dataset.read(game for game in dataset.games("test") if game.info.is_rated):
        scored = scorer.score(record)
        for evaluation in (whole, by_kind[kinds[record.info.game_id]]):
            evaluation.add_game(record, record.inputs.features[..., clock], scored)
    result = whole.to_json()
    print_table("Matchup", result["by_matchup"])
    print_table("Minutes", result["by_minute"])
    print_table("Source", {kind: part.to_json() for kind, part in sorted(by_kind.items())})
    plot_calibration(result["calibration"], arguments.plot)


if __name__ == "__main__":
    main()
