"""Trends as text for the terminal."""

from collections.abc import Iterator, Sequence

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from longgame.core.terminal import printable
from longgame.sc2.history.findings import Record
from longgame.sc2.history.report import Trends, finding_sentences, records, skipped_sentence
from longgame.sc2.review.summary import plain_table
from longgame.sc2.review.wording import clock, games

_MOST_ROWS = 8


def _record_table(title: str, rows: Sequence[Record]) -> Table:
    shown = f" (the {_MOST_ROWS} most played of {len(rows)})" if len(rows) > _MOST_ROWS else ""
    table = plain_table(f"By {title.lower()}{shown}", title, "Games", "Won", "Lost")
    for row in rows[:_MOST_ROWS]:
        table.add_row(printable(row.name), *map(str, (row.games, row.wins, row.losses)))
    return table


def _curve_table(trends: Trends) -> Table:
    table = plain_table("Average chance to win", "Time", "Chance", "Games")
    spacing = len(trends.average_curve) // _MOST_ROWS + 1
    for point in trends.average_curve[spacing - 1 :: spacing]:
        table.add_row(f"{point.minute}:00", f"{point.chance:.0%}", str(point.games))
    return table


def _rewatch_lines(trends: Trends) -> Iterator[RenderableType]:
    if trends.rewatch:
        yield Text("\nWorth rewatching", "bold")
    for game in trends.rewatch:
        peak = f"{game.best_chance:.0%} at {clock(game.best_seconds)}"
        yield printable(f"{game.matchup} against {game.opponent} on {game.map}, lost from {peak}")
        details = Text(f"{printable(game.verdict)}\n{printable(game.file)}", "dim")
        yield Padding(details, (0, 2), expand=False)


def trends_summary(trends: Trends) -> Group:
    record = f"{games(trends.games)}, {trends.wins:,} won, {trends.losses:,} lost"
    return Group(
        Text(f"{printable(trends.player)}: {record}", "bold"),
        *filter(None, [skipped_sentence(trends.skipped)]),
        *finding_sentences(trends),
        *(_record_table(title, rows) for title, rows in records(trends).items()),
        _curve_table(trends),
        *_rewatch_lines(trends),
    )
