"""Commands that train and score models."""

from pathlib import Path
from typing import Annotated, Any

import typer

from longgame.core.commands import JsonFlag
from longgame.core.terminal import console, note, print_json, printable, warn
from longgame.sc2.commands.options import DatasetArgument, SplitOption, own_run

app = typer.Typer()


@app.command(epilog="Example: longgame sc2 train data --out runs/first --epochs 4")
def train(
    dataset: DatasetArgument,
    out: Annotated[Path, typer.Option(metavar="RUN", help="The folder for the model.")],
    preset: Annotated[
        str | None,
        typer.Option(
            help="default (the shipped model's recipe), paper, gru, no-skip, no-decoder, "
            "attention-only, mended, balanced or lightgbm."
        ),
    ] = None,
    matchup: Annotated[
        str | None, typer.Option(metavar="PvT", help="Only games of this matchup, from both sides.")
    ] = None,
    epochs: Annotated[
        int | None,
        typer.Option(metavar="N", show_default="the preset's", help="Passes over the games."),
    ] = None,
    learning_rate: Annotated[
        float | None, typer.Option(show_default="the preset's", help="Its highest value.")
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="One seed gives one model.")] = 0,
    transfer_from: Annotated[
        Path | None, typer.Option(metavar="RUN", help="Keep this run's body, and train new heads.")
    ] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on with a stopped run.")] = False,
) -> None:
    """Train a model and export it. Needs the 'train' extra."""
    from longgame import sc2

    sc2.train(
        dataset,
        out,
        preset=preset,
        matchup=matchup,
        epochs=epochs,
        learning_rate=learning_rate,
        seed=seed,
        transfer_from=transfer_from,
        resume=resume,
        progress=True,
    )
    print(f"The model is in {printable(str(out))}.")


def _show_scores(result: dict[str, Any], run: str, as_json: bool) -> None:
    from longgame.sc2.evaluation.report import evaluation_tables

    if seen := result["games_seen_in_training"]:
        warn(f"{run} was trained or tuned on {seen} of these games, which flatters its scores.")
    if as_json:
        print_json(result)
    else:
        console().print(evaluation_tables(result))


@app.command(epilog="Example: longgame sc2 evaluate runs/first data --split val")
def evaluate(
    run: Annotated[
        Path, typer.Argument(metavar="RUN", help="A folder made by train, or 'shipped'.")
    ],
    dataset: DatasetArgument,
    split: SplitOption = "test",
    predictions: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write every row's prediction: CSV, or .parquet."),
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Score a model on a data set, beside the trivial baselines. Needs the 'train' extra."""
    from longgame import sc2

    result = sc2.evaluate(
        own_run(run), dataset, split=split, predictions=predictions, progress=True
    )
    _show_scores(result, "The model", as_json)


@app.command(epilog="Example: longgame sc2 score mine.csv corpus --against shipped")
def score(
    predictions: Annotated[
        Path, typer.Argument(metavar="PREDICTIONS", help="A CSV or Parquet file of your own.")
    ],
    dataset: DatasetArgument,
    split: SplitOption = "test",
    matchup: Annotated[
        str | None, typer.Option(metavar="PvT", help="Only games of this matchup.")
    ] = None,
    against: Annotated[
        Path | None,
        typer.Option(metavar="RUN|PREDICTIONS", help="Compare with this model, or with 'shipped'."),
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Score any model's predictions, as evaluate scores a run. Needs the 'train' extra."""
    from longgame import sc2

    result = sc2.score(
        predictions, dataset, split=split, matchup=matchup, against=against, progress=True
    )
    _show_scores(result, "The other model", as_json)


@app.command(epilog="Example: longgame sc2 study data --out study --scale paper")
def study(
    dataset: DatasetArgument,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for models and reports.")],
    scale: Annotated[
        str, typer.Option(help="small checks the set-up; paper takes hours.")
    ] = "small",
    seeds: Annotated[int, typer.Option(help="How many times each model is trained.")] = 1,
    matchup: Annotated[
        list[str] | None,
        typer.Option(help="Train only on this matchup, or on all 'pooled'. May be repeated."),
    ] = None,
) -> None:
    """Rerun the paper's tables. Run it again to resume. Needs the 'train' extra."""
    from longgame import sc2

    report = sc2.study(
        dataset, out, scale=scale, seeds=seeds, matchups=matchup or (), progress=True
    )
    print(report.read_text(encoding="utf-8"))
    note(f"Saved in {out}: study.md, study.csv and study.html.")
