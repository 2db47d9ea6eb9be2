"""Results on standard output; progress, warnings and errors on standard error."""

import json
import re
from collections.abc import Mapping
from typing import Any

from rich import box
from rich.console import Console
from rich.progress import (
    BarColumn,
    MofNCompleteColumn,
    Progress,
    TextColumn,
    TimeRemainingColumn,
)
from rich.table import Table

JSON_SCHEMA = 1

# Control characters, and the marks that reorder or break a line of text.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Spell out whatever in a user's text a terminal would obey instead of showing."""
    return _UNPRINTABLE.sub(lambda match: ascii(match.group())[1:-1], text)


def counted(count: int, noun: str) -> str:
    """Such as "1 game" or "1,200 games"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def console(*, stderr: bool = False) -> Console:
    """A console that reads no markup or emoji codes, so that users' text stays text."""
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def figures_table(label: str, *headings: str) -> Table:
    """A table with a label and then figures in each row. In a narrow terminal no digit is cut."""
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    table.add_column(label, overflow="fold")
    for heading in headings:
        table.add_column(heading, justify="right", overflow="fold")
    return table


def note(message: str) -> None:
    """Print one line on standard error."""
    console(stderr=True).print(printable(message), soft_wrap=True)


def warn(message: str) -> None:
    note(f"warning: {message}")


def report_error(message: str) -> None:
    note(f"error: {message}")


def print_json(result: Mapping[str, Any]) -> None:
    """Print one result as one line of JSON, with the schema's version."""
    print(json.dumps({"schema": JSON_SCHEMA, **result}, allow_nan=False), flush=True)


def progress_bar(*, enabled: bool = True) -> Progress:
    """A progress bar on standard error, drawn only on a terminal."""
    target = console(stderr=True)
    return Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TimeRemainingColumn(),
        console=target,
        transient=True,
        redirect_stdout=False,
        disable=not (enabled and target.is_terminal),
    )
