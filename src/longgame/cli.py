"""The `longgame` command. It mounts each game's commands and turns errors into one line."""

import io
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from longgame.core.errors import LonggameError
from longgame.core.terminal import report_error
from longgame.fgo.cli import app as fgo_app
from longgame.pendragon.cli import app as pendragon_app
from longgame.sc2.cli import app as sc2_app

PIPE_CLOSED, BAD_INPUT = 1, 2

app = typer.Typer(
    help="Learn long-horizon decisions in games.",
    epilog="Example: longgame demo",
    no_args_is_help=True,
    # Plain help starts faster, and fits any terminal.
    rich_markup_mode=None,
    context_settings={"max_content_width": 100, "help_option_names": ["--help", "-h"]},
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.add_typer(sc2_app, name="sc2")
app.add_typer(pendragon_app, name="pendragon")
app.add_typer(fgo_app, name="fgo")


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"longgame {version('longgame')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


@app.command(epilog="Example: longgame demo --out tour")
def demo(
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the results.")] = Path(
        "longgame-demo"
    ),
) -> None:
    """Review a bundled StarCraft II game, and play Pendragon battles."""
    from longgame.demo import run_demo

    run_demo(out)


def _run() -> int:
    """The exit status. Typer's own handling would show a mistyped command in several lines."""
    try:
        status = app(standalone_mode=False) or 0
        sys.stdout.flush()
        return int(status)
    except BrokenPipeError:
        return PIPE_CLOSED
    except typer.TyperException as error:
        message = error.format_message()
        if message.startswith("Usage:"):  # a bare group of commands
            print(message)
        else:
            report_error(f"{message} See --help.")
    except LonggameError as error:
        report_error(str(error))
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        report_error(f"{place}{error.strerror or error}; check the path, its rights and free space")
    except MemoryError:
        report_error("out of memory; close other programs, or give the command less to do at once")
    return BAD_INPUT


def _drop_unwritable_output() -> None:
    """Or Python would try again as it exits, and print a traceback."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        sys.exit(_run())
    finally:
        _drop_unwritable_output()
