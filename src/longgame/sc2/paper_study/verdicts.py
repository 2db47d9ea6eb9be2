"""The paper's claims, judged on paired test games."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from longgame.sc2.paper_study.estimates import Estimate
from longgame.sc2.paper_study.plan import MATCHUPS, POOLED, Cell
from longgame.sc2.paper_study.results import Results

# Accuracies this close count as the same.
MARGIN = 0.02
# A smaller lead, over another model or over the trivial baseline, decides nothing.
LEAST_LEAD = 0.01

_TASKS = {"win": "Winner", "build": "Build"}
_OUTCOMES = {True: "holds", False: "does not hold", None: "undecided"}

Pairs = Sequence[tuple[Cell, Cell]]
Test = Callable[[Estimate], bool | None]


@dataclass(frozen=True)
class Verdict:
    hypothesis: str
    outcome: str  # "holds", "does not hold", "undecided" or "not run"
    evidence: str


def is_better(gap: Estimate) -> bool | None:
    """Which side leads by enough to matter, or None if neither surely does."""
    if gap.low > 0 and gap.mean >= LEAST_LEAD:
        return True
    return False if gap.high < 0 and gap.mean <= -LEAST_LEAD else None


def is_equal(gap: Estimate) -> bool | None:
    if gap.low >= -MARGIN and gap.high <= MARGIN:
        return True
    return False if gap.low > MARGIN or gap.high < -MARGIN else None


def is_no_worse(gap: Estimate) -> bool | None:
    if gap.low >= -MARGIN:
        return True
    return False if gap.high < -MARGIN else None


def _points(gap: Estimate) -> str:
    return f"{100 * gap.mean:+.1f} points ({100 * gap.low:+.1f} to {100 * gap.high:+.1f})"


def _judge(results: Results, pairs: Pairs, task: str, test: Test) -> tuple[bool | None, str]:
    """Whether a claim holds on one task, and why."""
    gap = results.difference(pairs, f"{task}.accuracy")
    assert gap is not None
    shown = f"{_TASKS[task]} {_points(gap)}"
    sides = zip(*pairs, strict=True)
    if all(results.lead_over_baseline(cells, task) < LEAST_LEAD for cells in sides):
        return None, f"{shown}: undecided, as neither model beats the trivial baseline by a point."
    if any(results.seeds(cell) < 2 for pair in pairs for cell in pair):
        return None, f"{shown}: undecided with one seed."
    return test(gap), f"{shown}: {_OUTCOMES[test(gap)]}."


def _verdict(results: Results, hypothesis: str, pairs: Pairs, test: Test) -> Verdict:
    """Judge a hypothesis: it holds if it does for both tasks, and fails if it does for either."""
    pairs = [pair for pair in pairs if all(cell in results for cell in pair)]
    if not pairs:
        return Verdict(hypothesis, "not run", "Its models have no results yet.")
    answers, reasons = zip(*(_judge(results, pairs, task, test) for task in _TASKS), strict=True)
    answer = False if False in answers else None if None in answers else True
    matchups = ", ".join(dict.fromkeys(first.matchup for first, _ in pairs))
    return Verdict(hypothesis, _OUTCOMES[answer], f"{' '.join(reasons)} Games: {matchups}.")


def verdicts(results: Results) -> list[Verdict]:
    def pairs(first: str, second: str, matchups: Sequence[str] = MATCHUPS) -> Pairs:
        return [(Cell(first, matchup), Cell(second, matchup)) for matchup in matchups]

    transfers = [(cell, Cell("paper", cell.matchup)) for cell in results if cell.source]
    within = f"within {100 * MARGIN:.0f} points"
    claims: dict[str, tuple[Pairs, Test]] = {
        "H1: the transformer beats the GRU": (pairs("paper", "gru"), is_better),
        f"H2: self-attention alone is {within} of the GRU": (
            pairs("attention-only", "gru"),
            is_equal,
        ),
        f"H3: transfer comes {within} of training from scratch, or beats it": (
            transfers,
            is_no_worse,
        ),
        "The skip connections help": (pairs("paper", "no-skip"), is_better),
        "The decoder helps": (pairs("paper", "no-decoder"), is_better),
    }
    if any(cell.matchup == POOLED for cell in results):
        claims["H1, trained on all matchups at once"] = (pairs("paper", "gru", [POOLED]), is_better)
    return [_verdict(results, name, *claim) for name, claim in claims.items()]
