"""The study's plots, as Plotly figures."""

from collections.abc import Sequence
from typing import Any

from longgame.core.page import COLOURS
from longgame.sc2.training.study.tables import Profile, Row

Figure = dict[str, Any]

_MARGIN = 0.02
_SYMBOLS = ("circle", "square")
_BASELINE = {"color": COLOURS[-1], "dash": "dash"}


def _figure(traces: list[Figure], x_title: str, y_title: str, **layout: Any) -> Figure:
    axes = {
        "xaxis": {"title": {"text": x_title}, **layout.pop("xaxis", {"type": "category"})},
        "yaxis": {"title": {"text": y_title}, "tickformat": ".0%", **layout.pop("yaxis", {})},
    }
    return {"data": traces, "layout": axes | layout}


def _style(number: int, model: str) -> Figure:
    marker = {"color": COLOURS[number], "symbol": _SYMBOLS[number], "size": 9}
    return {"name": model, "marker": marker, "line": {"color": COLOURS[number]}}


def by_matchup(rows: Sequence[Row], task: str) -> Figure:
    traces = []
    baselines: dict[str, float] = {}
    bounds: list[float] = []
    for number, model in enumerate(dict.fromkeys(row.model for row in rows)):
        scores = {row.matchup: row.scores[task] for row in rows if row.model == model}
        measured = {name: score.measured for name, score in scores.items() if score.measured}
        baselines |= {name: score.baseline.mean for name, score in scores.items() if score.baseline}
        bounds += [bound for found in measured.values() for bound in (found.low, found.high)]
        errors = {
            "array": [found.high - found.mean for found in measured.values()],
            "arrayminus": [found.mean - found.low for found in measured.values()],
            "color": COLOURS[number],
        }
        points = {"x": list(measured), "y": [found.mean for found in measured.values()]}
        style = {"mode": "markers", "offsetgroup": model, "error_y": errors}
        traces.append(points | style | _style(number, model))
    marker = {"symbol": "line-ew-open", "size": 18, "color": COLOURS[-1], "line": {"width": 2}}
    points = {"x": list(baselines), "y": list(baselines.values())}
    traces.append({**points, "name": "trivial baseline", "mode": "markers", "marker": marker})
    # Plotly would start grouped points at 0, as it does bars.
    bounds += baselines.values()
    y_axis = {"range": [min(bounds, default=0) - _MARGIN, max(bounds, default=1) + _MARGIN]}
    return _figure(traces, "Matchup", "Accuracy", yaxis=y_axis, scattermode="group", scattergap=0.5)


def by_minute(profiles: Sequence[Profile], task: str) -> Figure:
    column, traces = ("win", "build").index(task), []
    for number, profile in enumerate(profiles):
        accuracies = [scores[column] for scores in profile.by_minute.values()]
        traces.append(
            {"x": list(profile.by_minute), "y": accuracies, **_style(number, profile.model)}
        )
    bands = profiles[-1].by_minute
    baseline = [0.5 if task == "win" else nothing for _, _, nothing in bands.values()]
    style = {"name": "trivial baseline", "mode": "lines", "line": _BASELINE}
    return _figure([*traces, {"x": list(bands), "y": baseline, **style}], "Minutes", "Accuracy")


def calibration(profiles: Sequence[Profile]) -> Figure:
    traces = [{"x": [0, 1], "y": [0, 1], "name": "perfect", "mode": "lines", "line": _BASELINE}]
    for number, profile in enumerate(profiles):
        predicted, won = zip(*profile.calibration, strict=True)
        traces.append({"x": predicted, "y": won, **_style(number, profile.model)})
    return _figure(traces, "Predicted chance", "Share won", xaxis={"tickformat": ".0%"})
