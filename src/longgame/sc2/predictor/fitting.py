"""Trains the predictor on real games. It needs the `train` extra.

One result for a whole game is a noisy label. So a small critic that sees both players learns the
results, and the win head learns that critic's later estimates. A second head, which guesses what
the opponent really has, makes the state useful to an agent.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from longgame.core.ml.onnx_export import export_onnx
from longgame.rl.learner import Learner, Metrics
from longgame.sc2.models.networks.critic import ObserverCritic, opponent
from longgame.sc2.predictor.inputs import INPUT_NAMES, SEEN_SUMS, Rows
from longgame.sc2.predictor.network import SUMMARY_SIZE, StepTransformer
from longgame.sc2.predictor.session import CACHE_WIDTH, INPUTS, OUTPUTS, WIDTH
from longgame.sc2.training.losses import td_targets

_LONGEST_STEPS = 90
_GAMES_PER_BATCH, _LENGTH_SPREAD = 16, 10
_LEARNING_RATE = 4e-3
_CRITIC_LAMBDA, _STUDENT_LAMBDA = 0.9, 0.7
_GUESS_WEIGHT = 2.0
_OWN_SUMS = SEEN_SUMS.start


class PredictorLearner(Learner):
    def __init__(self, attends: bool) -> None:
        super().__init__()
        self.network = StepTransformer(attends)
        self.critic = ObserverCritic(SUMMARY_SIZE, 32)
        self.guess = nn.Linear(WIDTH, _OWN_SUMS)
        self.optimizer = torch.optim.AdamW(self.parameters(), weight_decay=0.1, fused=True)

    def losses(self, rows: Tensor, wins: Tensor, played: Tensor) -> dict[str, Tensor]:
        """For rows of (games, 2, steps, inputs), their results, and which steps were played."""
        players = rows.flatten(0, 1)
        past, lengths = torch.zeros(len(players), 1, CACHE_WIDTH), torch.zeros(len(players))
        logits, states, _ = self.network.encode(players, past, lengths)
        summary = self.network.summary(rows.float())
        critic = self.critic(summary)[..., 0]
        weights = played[:, None] / (2 * played.sum())

        def win_loss(logits: Tensor, td_lambda: float) -> Tensor:
            targets = td_targets(critic.detach().sigmoid(), wins, played, td_lambda)
            return functional.binary_cross_entropy_with_logits(
                logits, targets, weights, reduction="sum"
            )

        errors = self.guess(states).unflatten(0, (-1, 2)) - opponent(summary)[..., :_OWN_SUMS]
        return {
            "critic_loss": win_loss(critic, _CRITIC_LAMBDA),
            "win_loss": win_loss(logits.view_as(critic), _STUDENT_LAMBDA),
            "guess_loss": _GUESS_WEIGHT * (errors.square().mean(dim=3) * weights).sum(),
        }


class PredictorStage:
    """A stage for `rl.training.fit`. Each iteration is one pass over the games."""

    name = "predictor"

    def __init__(
        self, games: Sequence[Rows], winners: Sequence[int], epochs: int, attends: bool
    ) -> None:
        self.games, self.winners, self.iterations = games, winners, epochs
        self.learner = PredictorLearner(attends)
        self.learners = {"predictor": self.learner}

    def _batch(self, numbers: np.ndarray) -> tuple[Tensor, Tensor, Tensor]:
        games = [self.games[number][:, :_LONGEST_STEPS] for number in numbers]
        lengths = torch.tensor([game.shape[1] for game in games])
        rows = np.zeros((len(games), 2, int(lengths.max()), len(INPUT_NAMES)), np.uint8)
        for place, game in enumerate(games):
            rows[place, :, : game.shape[1]] = game
        wins = torch.eye(2)[[self.winners[number] for number in numbers]]
        return torch.from_numpy(rows), wins, torch.arange(rows.shape[2]) < lengths[:, None]

    def iterate(self, progress: float, rng: np.random.Generator) -> Metrics:
        self.learner.train()
        self.learner.set_learning_rate(_LEARNING_RATE * (1 - progress))
        # Games of about the same length share a batch, so that little of it is padding.
        lengths = np.minimum([game.shape[1] for game in self.games], _LONGEST_STEPS)
        order = np.argsort(lengths + rng.uniform(0, _LENGTH_SPREAD, len(lengths)))
        batches = np.array_split(order, max(len(order) // _GAMES_PER_BATCH, 1))
        metrics: Metrics = {}
        for number in rng.permutation(len(batches)):
            losses = self.learner.losses(*self._batch(batches[number]))
            self.learner.gradient_step(torch.stack(list(losses.values())).sum(), 1.0)
            for name, loss in losses.items():
                metrics[name] = metrics.get(name, 0) + loss.item() / len(batches)
        return metrics


def export_predictor(network: StepTransformer, path: Path) -> None:
    rows = torch.zeros(2, 3, len(INPUT_NAMES), dtype=torch.uint8)
    arrays = rows, torch.zeros(2, 5, CACHE_WIDTH), torch.zeros(2, dtype=torch.int64)
    example = dict(zip(INPUTS, arrays, strict=True))
    export_onnx(network.eval(), example, OUTPUTS, path, free_axes=(0, 1))
