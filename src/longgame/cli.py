"""The `longgame` command. It mounts each game's commands and turns errors into one line."""

import io
import sys

import typer

from longgame.core.errors import LonggameError
from longgame.core.terminal import report_error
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


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        app()
    except LonggameError as error:
        report_error(str(error))
        sys.exit(BAD_INPUT)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        report_error(f"{place}{error.strerror or error}; check the path, its rights and free space")
        sys.exit(BAD_INPUT)
