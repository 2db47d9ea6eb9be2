"""The manual's tables of the study are those of the results that are kept in `benchmarks/`."""

import pytest

from longgame.sc2.paper_study.plan import MATCHUPS, POOLED, Cell, plan_cells
from longgame.sc2.paper_study.report import MARKDOWN_FILE, write_report
from longgame.sc2.paper_study.results import Results
from longgame.sc2.paper_study.verdicts import verdicts
from tests.support.manual import DOCS

MANUAL = (DOCS / "research" / "sc2-paper.md").read_text(encoding="utf-8")
SEEDS_COLUMN, COIN_COLUMN = 2, 5
NOT_PUBLISHED = "-"


def rows_of(text, matchups):
    """The cells of each row that starts with one of `matchups`."""
    lines = (line.strip("| ") for line in text.splitlines() if line.startswith("| "))
    return [line.split(" | ") for line in lines if line.startswith(matchups) and "(" in line]


@pytest.mark.parametrize(
    ("study", "matchups", "count"),
    [("study", MATCHUPS, 12 + 6 + 4), ("study-pooled", POOLED, 2)],
)
def test_the_manual_shows_every_kept_result_and_no_other(
    kept_studies, tmp_path, study, matchups, count
):
    results = Results(kept_studies / study, plan_cells(MATCHUPS), seeds=2)
    write_report(tmp_path, results, setting="")
    measured = set()
    for row in rows_of((tmp_path / MARKDOWN_FILE).read_text(encoding="utf-8"), matchups):
        del row[COIN_COLUMN], row[SEEDS_COLUMN]
        measured.add(tuple(cell for cell in row if cell != NOT_PUBLISHED))
    shown = rows_of(MANUAL, matchups)
    assert len(shown) == count
    assert set(map(tuple, shown)) == measured


def test_the_manual_gives_the_pooled_study_its_verdict_and_differences(kept_studies):
    results = Results(kept_studies / "study-pooled", plan_cells(MATCHUPS), seeds=2)
    assert f"**H1 is {verdicts(results)[-1].outcome} at this size too.**" in MANUAL
    pair = (Cell("paper", POOLED), Cell("gru", POOLED))
    tasks = {"win": "The winner", "build": "The build", "real_actions": "Real actions"}
    for task, name in tasks.items():
        gap = results.difference([pair], f"{task}.accuracy")
        interval = f"{100 * gap.low:.1f} to {100 * gap.high:.1f}"
        assert f"- {name}: {100 * gap.mean:+.1f} ({interval})." in MANUAL
