"""Commands that make data sets."""

from pathlib import Path
from typing import Annotated

import typer

from longgame.core.commands import JsonFlag
from longgame.core.terminal import print_json, printable, report_error, warn
from longgame.sc2.commands.options import CORES, SOME_FILES_FAILED, WorkersOption

app = typer.Typer()


@app.command(epilog="Example: longgame sc2 ingest replays/ pack.zip --out data")
def ingest(
    sources: Annotated[
        list[Path],
        typer.Argument(
            metavar="SOURCE...", help="Replays, folders, zipped packs, or one MSC tree."
        ),
    ],
    out: Annotated[Path, typer.Option(metavar="DATASET", help="The data set to make or add to.")],
    split_by: Annotated[
        str | None,
        typer.Option(
            show_default="game", help="What stays in one split: game, series, player or date."
        ),
    ] = None,
    workers: WorkersOption = CORES,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Read on this Dask cluster instead.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Turn replays into a data set. A second run reads only what is new.

    Needs the 'train' extra.
    """
    from longgame import sc2

    report = sc2.ingest(
        sources, out, split_by=split_by, workers=workers, scheduler=scheduler, progress=True
    )
    for warning in report.warnings:
        warn(warning)
    if len(sources) == 1 and [error.file for error in report.errors] == [str(sources[0])]:
        raise report.errors[0]
    for error in report.errors:
        report_error(str(error))
    if as_json:
        print_json(report.to_json())
    else:
        splits = ", ".join(f"{games:,} {split}" for split, games in report.splits.items())
        print(
            f"{printable(str(out))} holds {report.games:,} games ({splits}), "
            f"{report.rows:,} rows.\n"
            f"Files: {report.added:,} added, {report.unchanged:,} read before, "
            f"{report.duplicates:,} repeating a game, {report.skipped:,} skipped."
        )
    if report.errors:
        raise typer.Exit(SOME_FILES_FAILED)


@app.command(epilog="Example: longgame sc2 fetch --out corpus")
def fetch(
    out: Annotated[Path, typer.Option(metavar="DATASET", help="The data set to make or complete.")],
    replays: Annotated[
        list[Path] | None,
        typer.Option(metavar="SOURCE", help="Take the games from here instead. May be repeated."),
    ] = None,
    mirror: Annotated[
        str | None,
        typer.Option(
            metavar="ADDRESS",
            show_default="GitHub",
            help="An address or folder that holds the repositories as OWNER/NAME.",
        ),
    ] = None,
    workers: WorkersOption = CORES,
    as_json: JsonFlag = False,
) -> None:
    """Download the benchmark's games, in its splits. Needs git and the 'train' extra."""
    from longgame import sc2

    report = sc2.fetch(out, replays=replays or (), mirror=mirror, workers=workers, progress=True)
    for repository, games in report.missing.items():
        problem = f" ({report.problems[repository]})" if repository in report.problems else ""
        report_error(f"{repository}: {len(games):,} of its games could not be found{problem}")
    if as_json:
        print_json(report.to_json())
    else:
        splits = ", ".join(f"{games:,} {split}" for split, games in report.splits.items())
        print(
            f"{printable(str(out))} holds {report.games:,} games ({splits}).\n"
            f"Games: {report.added:,} added, {sum(map(len, report.missing.values())):,} missing. "
            f"Files with no listed game: {report.skipped:,}."
        )
    if report.missing:
        raise typer.Exit(SOME_FILES_FAILED)
