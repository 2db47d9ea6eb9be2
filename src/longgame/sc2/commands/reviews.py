"""Commands that review a player's replays."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from longgame.core.commands import JsonFlag
from longgame.core.terminal import console, note, print_json, report_error, warn
from longgame.sc2.commands.options import SOME_FILES_FAILED, MeOption, PageOption

app = typer.Typer()


class ViewChoice(StrEnum):
    OBSERVER = "observer"
    PLAYER = "player"


def _newest_replay() -> Path:
    from longgame.sc2.replay.files.locations import newest_replay, replay_folders

    folders = replay_folders()
    note(f"Taking the newest replay in {', '.join(map(str, folders))}")
    return newest_replay(folders)


@app.command(epilog="Example: longgame sc2 analyze game.SC2Replay --html game.html")
def analyze(
    path: Annotated[
        Path | None,
        typer.Argument(
            metavar="[REPLAY_OR_FOLDER]",
            show_default="your newest replay",
            help="A replay, a folder or a zip file.",
        ),
    ] = None,
    view: Annotated[
        ViewChoice,
        typer.Option(
            case_sensitive=False,
            help="observer sees both players; player uses only what each player could know.",
        ),
    ] = ViewChoice.OBSERVER,
    model: Annotated[
        Path | None, typer.Option(metavar="RUN", help="A run of your own, made by train.")
    ] = None,
    player: MeOption = None,
    spoiler_free: Annotated[
        bool,
        typer.Option(
            "--spoiler-free", help="Hide the result, the length and all after the cursor."
        ),
    ] = False,
    against: Annotated[
        Path | None,
        typer.Option(
            metavar="BUILD|REPLAY",
            show_default="your own build, played cleanly",
            help="Compare your opening with a build file or another replay.",
        ),
    ] = None,
    as_json: JsonFlag = False,
    html: PageOption = None,
) -> None:
    """Review a replay. See where it was decided, your costliest mistakes, and what to practise."""
    from longgame.sc2.models.exported import Model
    from longgame.sc2.review.command import show_reviews

    all_read = show_reviews(
        path or _newest_replay(),
        view.value,
        Model(model),
        player=player,
        spoiler_free=spoiler_free,
        as_json=as_json,
        html=html,
        against=against,
    )
    if not all_read:
        raise typer.Exit(SOME_FILES_FAILED)


@app.command(epilog="Example: longgame sc2 trends replays/ --player Ann --html trends.html")
def trends(
    folder: Annotated[
        Path | None,
        typer.Argument(
            metavar="[FOLDER]", show_default="the game's own", help="A folder of replays."
        ),
    ] = None,
    player: Annotated[
        str | None,
        typer.Option(metavar="NAME", show_default="the commonest account", help="Whose games."),
    ] = None,
    last: Annotated[int | None, typer.Option(metavar="N", help="Only the newest games.")] = None,
    matchup: Annotated[
        str | None, typer.Option(metavar="PvT", help="Only this matchup, your own race first.")
    ] = None,
    as_json: JsonFlag = False,
    html: PageOption = None,
    csv: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write a row for each game.")
    ] = None,
) -> None:
    """Sum up one player's games. See whether you are improving, and why you lose."""
    from longgame import sc2
    from longgame.sc2.history.terminal import trends_summary

    found = sc2.trends(
        folder, player=player, last=last, matchup=matchup, html=html, csv=csv, progress=True
    )
    for error in found.errors:
        report_error(str(error))
    for warning in found.warnings:
        warn(warning)
    if as_json:
        print_json(found.to_json())
    else:
        console().print(trends_summary(found))
    if html:
        note(f"The page is {html}")
    if csv:
        note(f"The table is {csv}")
    if found.errors:
        raise typer.Exit(SOME_FILES_FAILED)


@app.command(epilog="Example: longgame sc2 watch --out reviews")
def watch(
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the reviews.")],
    folder: Annotated[
        Path | None,
        typer.Argument(
            metavar="[FOLDER]", show_default="the game's own", help="The folder to watch."
        ),
    ] = None,
    player: MeOption = None,
) -> None:
    """Review each new replay as the game saves it. Keep a page that lists them all."""
    from longgame import sc2

    try:
        sc2.watch(folder, out=out, player=player, progress=True)
    except KeyboardInterrupt:
        note("Stopped. The same command goes on from here.")
