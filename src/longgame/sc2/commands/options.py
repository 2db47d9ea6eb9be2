"""Options and exit statuses that several commands share."""

import os
from pathlib import Path
from typing import Annotated

import typer

SOME_FILES_FAILED = 1
_SHIPPED_RUN = "shipped"
CORES = os.cpu_count() or 1

PageOption = Annotated[
    Path | None,
    typer.Option("--html", metavar="FILE", help="Also write a page that opens offline."),
]
MeOption = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        show_default="the account whose folder holds the replay",
        help="The player whom the review speaks to.",
    ),
]
BuildOutOption = Annotated[
    Path | None, typer.Option(metavar="BUILD", help="Also write the build, with its times.")
]
DatasetArgument = Annotated[
    Path, typer.Argument(metavar="DATASET", help="A folder made by ingest or fetch.")
]
SplitOption = Annotated[
    str, typer.Option(help="train, val or test; in the corpus also test-players or test-ladder.")
]
WorkersOption = Annotated[
    int, typer.Option(show_default="one for each core", help="How many processes read replays.")
]


def own_run(run: Path | None) -> Path | None:
    """None for the word that names the shipped run, unless a folder has that name."""
    return None if run == Path(_SHIPPED_RUN) and not Path(_SHIPPED_RUN).exists() else run
