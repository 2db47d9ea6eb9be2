"""What the study compares, and the figures that the article gives for each."""

from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class Condition:
    """One way to get a team. The defaults are the article's final recipe."""

    label: str
    level: str = "hard"
    """Where the heroes learn."""
    head: Literal["softmax", "sigmoid", "linear"] = "softmax"
    shaped: bool = False
    joint: bool = False
    article: dict[str, str] = field(default_factory=dict)
    """The article's win rates, by the level played."""


@dataclass(frozen=True)
class Experiment:
    title: str
    claim: str
    """What the article says."""
    conditions: tuple[str, ...]


RANDOM, PICKER_ONLY, FINAL, SHIPPED = "random", "picker-only", "final", "shipped"

# Teams in which no hero learns during the study.
REFERENCES = {
    RANDOM: Condition("Random play", article={"easy": "38%", "hard": "3%"}),
    PICKER_ONLY: Condition("Trained picker, random heroes", article={"hard": "35%"}),
    SHIPPED: Condition("Shipped team (best recipe)"),
}
TRAINED = {
    FINAL: Condition("The article's recipe", article={"easy": "88-90%", "hard": "54%"}),
    "shaped": Condition("Shaped reward", shaped=True),
    "sigmoid": Condition("Sigmoid outputs", head="sigmoid"),
    "linear": Condition("Linear outputs", head="linear"),
    "easy": Condition("Two stages on easy", level="easy"),
    "joint": Condition("All four at once on hard", joint=True),
    "joint-easy": Condition(
        "All four at once on easy", "easy", joint=True, article={"easy": "72%"}
    ),
}
CONDITIONS = REFERENCES | TRAINED

EXPERIMENTS = (
    Experiment(
        "Shaped against win/loss reward",
        "The author first paid the heroes extra for saving skills for the later waves, then "
        "dropped that so as not to press a human style on them. The recipe pays +1 or -1 alone.",
        (FINAL, "shaped"),
    ),
    Experiment(
        "Handling invalid moves",
        "With linear outputs, setting used skills to the lowest output could start a race to the "
        "bottom. Sigmoids worked. The recipe uses a softmax, zeroed and renormalised.",
        (FINAL, "sigmoid", "linear"),
    ),
    Experiment(
        "Joint against two-stage training",
        "Trained together on easy, the four peaked at about 72%, carried by the picker. Training "
        "the picker first gave 84%, and later 88-90%.",
        (FINAL, "joint", "easy", "joint-easy"),
    ),
    Experiment(
        "Training on easy against hard",
        "On easy the heroes could coast, using no skill or all at once. The recipe trains them on "
        "hard and then plays them on easy.",
        (FINAL, "easy"),
    ),
)
