"""The result of `evaluate` or `score` as tables for the terminal."""

from collections.abc import Iterator, Mapping
from typing import Any

from rich.console import Group
from rich.table import Table

from longgame.core.terminal import counted, figures_table

_SCORES = (("win", "accuracy"), ("win", "log_loss"), ("build", "accuracy"), ("build", "top3"))
_HEADINGS = ("Win accuracy", "Win log loss", "Build top 1", "Build top 3")


def _number(value: float | None, score: str) -> str:
    if value is None:
        return "-"
    return f"{value:.3f}" if score == "log_loss" else f"{value:.1%}"


def _cells(result: Mapping[str, Any], prefixes: Mapping[str, str]) -> list[str]:
    """A predictor's four scores. `prefixes` gives its keys' prefix in each task that it does."""
    cells = []
    for task, score in _SCORES:
        value = result[task].get(prefixes[task] + score) if task in prefixes else None
        cells.append(_number(value, score))
    return cells


def _intervals(result: Mapping[str, Any]) -> list[str]:
    cells = []
    for task, score in _SCORES:
        bounds = result.get(task, {}).get(f"{score}_interval") or [None]
        cells.append("-".join(_number(bound, score) for bound in bounds))
    return cells


def _breakdown(title: str, groups: Mapping[str, Any]) -> Table:
    table = figures_table(title, "Games", *_HEADINGS)
    for name, result in groups.items():
        model = _cells(result, {"win": "", "build": ""})
        baseline = _cells(result, {"win": "baseline_", "build": "baseline_"})
        pairs = [f"{ours} ({trivial})" for ours, trivial in zip(model, baseline, strict=True)]
        table.add_row(name, str(result["games"]), *pairs)
    return table


def _add_model(table: Table, title: str, result: Mapping[str, Any]) -> None:
    tasks = {task: "" for task in ("win", "build") if task in result}
    table.add_row(title, *_cells(result, tasks), style="bold")
    table.add_row("  95% interval", *_intervals(result), style="dim")


def _headline(result: Mapping[str, Any], view: str) -> Table:
    table = figures_table("", *_HEADINGS)
    if "real_actions" not in result:
        _add_model(table, f"{view.title()} view", result)
        if "player_view" in result:
            _add_model(table, "Player view", result["player_view"])
        if view == "observer":
            table.add_row("More supply wins", *_cells(result, {"win": "baseline_"}))
        table.add_row("Coin toss", *_cells(result, {"win": "coin_"}))
        table.add_row("Counts after 3 items", *_cells(result, {"build": "baseline_"}))
        table.add_row("Race's commonest", *_cells(result, {"build": "commonest_"}))
    else:
        real_actions = {"build": result["real_actions"]}
        _add_model(table, "Player view", result)
        table.add_row("Coin toss", *_cells(result, {"win": "baseline_"}))
        table.add_row('Always "no action"', *_cells(result, {"build": "baseline_"}))
        _add_model(table, "Real actions only", real_actions)
        table.add_row("Race's commonest", *_cells(real_actions, {"build": "baseline_"}))
    return table


def _forecast_and_advice(result: Mapping[str, Any]) -> Iterator[Table | str]:
    """The scores of the forecast and the adviser, which only the default preset has."""
    if "forecast" not in result:
        return
    table = figures_table("Scouting forecast", "Brier score", "Average precision")
    for title, view in (("Observer view", result), ("Player view", result["player_view"])):
        for name, prefix in ((title, ""), ("  Table by matchup and minute", "baseline_")):
            scores = [view["forecast"][prefix + score] for score in ("brier", "average_precision")]
            table.add_row(name, *("-" if score is None else f"{score:.4f}" for score in scores))
    yield table
    advice = result["advice"]
    if None not in (advice["gain"], advice["baseline_gain"]):
        low, high = advice["lead_interval"]
        yield (
            f"The adviser and the build head differ in {advice['differs']:.1%} of the steps in "
            "which it advises something other than a worker. "
            f"There, a minute after doing as the adviser says, the chance to win has changed by "
            f"{advice['gain']:+.1%}; as the build head says, by {advice['baseline_gain']:+.1%}. "
            f"The adviser's lead is between {low:+.1%} and {high:+.1%}.\n"
        )


def _signed(lead: float, score: str) -> str:
    return f"{lead:+.3f}" if score == "log_loss" else f"{100 * lead:+.1f}"


def _leads(leads: Mapping[str, Any]) -> Iterator[Table | str]:
    if not leads:
        return
    table = figures_table("", *_HEADINGS)
    for view, by_score in leads.items():
        means, intervals = [], []
        for task, score in _SCORES:
            found = by_score.get(f"{task}_{score}", {})
            bounds = found.get("interval") or ()
            means.append(_signed(found["lead"], score) if bounds else "-")
            intervals.append(" to ".join(_signed(bound, score) for bound in bounds) or "-")
        table.add_row(f"{view.title()} view", *means, style="bold")
        table.add_row("  95% interval", *intervals, style="dim")
    yield "The lead over the other model on these games: above 0 is better; accuracies in points"
    yield table


def _title(result: Mapping[str, Any]) -> str:
    title = f"{counted(result['games'], 'game')} of the {result['split']} split"
    if left_out := result["games_left_out"]:
        title += f", leaving out {left_out:,} that the model was trained or validated on"
    return title


def _unseen_players(result: Mapping[str, Any] | None, view: str) -> Iterator[Table | str]:
    if result is None:
        yield "There is no score on unseen players: the run or the data does not say who played.\n"
    elif not result["games"]:
        yield (
            "There is no score on unseen players: the model has seen a player of every game. "
            "To hold some back, ingest with --split-by player.\n"
        )
    else:
        yield f"{counted(result['games'], 'game')} between players that the model has not seen"
        yield _headline(result, view)


def evaluation_tables(result: Mapping[str, Any]) -> Group:
    errors = (f"{view} {found['error']:.3f}" for view, found in result["calibration"].items())
    return Group(
        _title(result),
        _headline(result, result["view"]),
        *_leads(result.get("leads", {})),
        *_unseen_players(result["unseen_players"], result["view"]),
        f"Calibration error: {', '.join(errors)}\n",
        *_forecast_and_advice(result),
        f"The {result['view']} view, with the stronger baselines in brackets",
        _breakdown("Matchup", result["by_matchup"]),
        _breakdown("Minutes", result["by_minute"]),
    )
