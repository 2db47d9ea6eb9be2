"""Runs of release 0.1.0 have another recipe, and a layer for advice that today's network lacks."""

import pytest
import torch
from torch import nn

from longgame import sc2
from longgame.core.ml.tensors import read_tensors
from longgame.sc2.models.networks.transformer import GameTransformer
from longgame.sc2.training import runs, whole_games
from longgame.sc2.training.recipe import PRESETS, WholeGameRecipe
from tests.sc2.support.tiny import tiny

pytestmark = pytest.mark.usefixtures("no_export", "tiny_presets")


class WithAdvice(GameTransformer):
    """The layer is in its old place, and the optimizer keeps a state for it."""

    def __setattr__(self, name, value):
        if name == "player_forecast":
            with torch.random.fork_rng():
                self.advice = nn.Linear(value.in_features, value.out_features, bias=False)
        super().__setattr__(name, value)

    def forward(self, *inputs):
        outputs = super().forward(*inputs)
        return outputs._replace(player_build=outputs.player_build + 0 * self.advice.weight.sum())


def stop(*_):
    raise KeyboardInterrupt


def test_a_stopped_run_resumes_to_the_same_weights(dataset, tmp_path, monkeypatch):
    options = {"epochs": 2, "matchup": "PvT"}
    with monkeypatch.context() as old:
        old.setitem(PRESETS, "default", tiny(WholeGameRecipe()))
        sc2.train(dataset, tmp_path / "unbroken", **options)
        old.setattr(whole_games, "GameTransformer", WithAdvice)
        old.setattr(runs, "_log_epoch", stop)
        with pytest.raises(KeyboardInterrupt):
            sc2.train(dataset, tmp_path / "old", **options)
    assert "network/advice.weight" in read_tensors(tmp_path / "old/checkpoint.safetensors")[0]
    sc2.train(dataset, tmp_path / "old", resume=True, **options)
    old, new = (
        read_tensors(tmp_path / run / "weights.safetensors")[0] for run in ("old", "unbroken")
    )
    # The keys' bias has no effect, so Adam moves it by the rounding errors in its gradient.
    compared = [name for name in new if not name.endswith("query_key_value.bias")]
    assert old.keys() == new.keys()
    torch.testing.assert_close([old[name] for name in compared], [new[name] for name in compared])
