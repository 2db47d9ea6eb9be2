"""The option and the exit status that the commands of every game share."""

from typing import Annotated

import typer

INTERRUPTED = 130

JsonFlag = Annotated[bool, typer.Option("--json", help="Print JSON instead of text.")]
