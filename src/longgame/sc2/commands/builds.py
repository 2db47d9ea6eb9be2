"""Commands that simulate and optimise builds."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from longgame.core.commands import INTERRUPTED, JsonFlag
from longgame.core.terminal import console, note, print_json, warn
from longgame.sc2.commands.options import BuildOutOption, PageOption

if TYPE_CHECKING:
    from longgame.sc2 import BuildReport

app = typer.Typer()


def show_build(report: "BuildReport", as_json: bool, out: Path | None, html: Path | None) -> None:
    from longgame.sc2.planning.showing.terminal import build_summary

    if as_json:
        print_json(report.to_json())
    else:
        console().print(build_summary(report))
    for warning in report.warnings:
        warn(warning)
    if out:
        note(f"The build is {out}")
    if html:
        note(f"The page is {html}")


@app.command(epilog="Example: longgame sc2 simulate build.txt --html build.html")
def simulate(
    build: Annotated[
        Path,
        typer.Argument(metavar="BUILD|REPLAY", help="A text file of one item a line, or a replay."),
    ],
    player: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            show_default="the account whose folder holds the replay",
            help="Whose build to take from a replay.",
        ),
    ] = None,
    patch: Annotated[
        str | None,
        typer.Option(
            metavar="5.0.14", show_default="the replay's, or the newest", help="Whose costs to use."
        ),
    ] = None,
    until: Annotated[
        str | None,
        typer.Option(
            metavar="5:00", show_default="a build's end, or 5:00 of a replay", help="When to stop."
        ),
    ] = None,
    as_played: Annotated[
        bool, typer.Option("--as-played", help="Start nothing earlier than in the replay.")
    ] = False,
    out: BuildOutOption = None,
    as_json: JsonFlag = False,
    html: PageOption = None,
) -> None:
    """Play a build as early as it can be played. See what each item waits for."""
    from longgame import sc2

    report = sc2.simulate(
        build, player=player, patch=patch, until=until, as_played=as_played, out=out, html=html
    )
    show_build(report, as_json, out, html)


@app.command(epilog='Example: longgame sc2 optimize "16 Marine, Stimpack" --out build.txt')
def optimize(
    goal: Annotated[
        list[str],
        typer.Argument(metavar="GOAL", help="What must be finished, counting the starting units."),
    ],
    patch: Annotated[
        str | None,
        typer.Option(metavar="5.0.14", show_default="the newest", help="Whose costs to use."),
    ] = None,
    keep_workers: Annotated[
        bool, typer.Option("--keep-workers", help="Go on making workers all the while.")
    ] = False,
    seconds: Annotated[float, typer.Option(metavar="N", help="Search at most this long.")] = 60,
    seed: Annotated[int, typer.Option(metavar="N", help="Another seed searches anew.")] = 0,
    out: BuildOutOption = None,
    as_json: JsonFlag = False,
    html: PageOption = None,
) -> None:
    """Find the fastest build for a goal. Ctrl-C takes the best so far."""
    from longgame import sc2

    report = sc2.optimize(
        " ".join(goal),
        patch=patch,
        keep_workers=keep_workers,
        seconds=seconds,
        seed=seed,
        out=out,
        html=html,
        progress=True,
    )
    show_build(report, as_json, out, html)
    if report.interrupted:
        raise typer.Exit(INTERRUPTED)
