"""The `longgame` command. It mounts each game's commands and turns errors into one line."""

import io
import sys
from pathlib import Path
from typing import Annotated

import typer

from longgame.core.errors import LonggameError
from longgame.core.terminal import report_error
from longgame.fgo.cli import app as fgo_app
from longgame.pendragon.cli import app as pendragon_app
from longgame.sc2.cli import app as sc2_app

BAD_INPUT = 2

app = typer.Typer(
    help="Learn long-horizon decisions in games.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.add_typer(sc2_app, name="sc2")
app.add_typer(pendragon_app, name="pendragon")
app.add_typer(fgo_app, name="fgo")


@app.command(epilog="Example: longgame demo --out tour")
def demo(
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the results.")] = Path(
        "longgame-demo"
    ),
) -> None:
    """Review a bundled StarCraft II game, and play Pendragon battles."""
    from longgame.demo import run_demo

    run_demo(out)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        # Typer's own handling would draw a mistyped command's error as a box of several lines.
        sys.exit(app(standalone_mode=False) or 0)
    except typer.TyperException as error:
        # A bare group of commands has already shown its help, and has no message.
        if message := error.format_message():
            report_error(f"{message} See --help.")
        sys.exit(BAD_INPUT)
    except LonggameError as error:
        report_error(str(error))
        sys.exit(BAD_INPUT)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        report_error(f"{place}{error.strerror or error}; check the path, its rights and free space")
        sys.exit(BAD_INPUT)
