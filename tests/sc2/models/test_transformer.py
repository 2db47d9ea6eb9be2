from dataclasses import replace

import numpy as np
import pytest
import torch
from safetensors.torch import load_file

from longgame import sc2
from longgame.sc2.features.game_features import FEATURE_NAMES, RECENT_BUILDS, compute_features
from longgame.sc2.gamedata.catalog import ITEM_NAMES
from longgame.sc2.models.exported import SHIPPED
from longgame.sc2.models.networks.transformer import GameTransformer
from longgame.sc2.training.recipe import PRESETS
from tests.sc2.support.games import played_game

SIZE = PRESETS["default"].architecture


@pytest.fixture
def network():
    torch.manual_seed(0)
    network = GameTransformer(replace(SIZE, width=32), FEATURE_NAMES, ITEM_NAMES).eval()
    for weight in network.parameters():
        torch.nn.init.normal_(weight, std=0.1)
    return network.requires_grad_(False)


def random_game(steps=12):
    features = torch.rand(1, 2, steps, len(FEATURE_NAMES))
    features[..., [name.startswith("race.") for name in FEATURE_NAMES]] = 0
    return features, torch.randint(-1, len(ITEM_NAMES), (1, 2, steps, RECENT_BUILDS))


def test_no_output_depends_on_a_later_step(network):
    game, other = random_game(), random_game()
    spliced = [torch.cat([a[:, :, :7], b[:, :, 7:]], 2) for a, b in zip(game, other, strict=True)]
    for before, after in zip(network(*game), network(*spliced), strict=True):
        torch.testing.assert_close(after[:, :, :7], before[:, :, :7])
        assert not torch.allclose(after[:, :, 7], before[:, :, 7])


def test_an_output_depends_on_distant_earlier_steps(network):
    features, recent = random_game()
    before = network(features, recent).player_build[0, 0, -1]
    features[0, 0, 0] += 5
    assert not torch.allclose(network(features, recent).player_build[0, 0, -1], before)


def test_swapping_the_players_swaps_every_output(network):
    features, recent = random_game()
    outputs = network(features, recent)
    for straight, swapped in zip(outputs, network(features.flip(1), recent.flip(1)), strict=True):
        torch.testing.assert_close(swapped.flip(1), straight)
    assert outputs.observer_win.abs().min() > 0
    torch.testing.assert_close(outputs.observer_win[:, 0], -outputs.observer_win[:, 1])


def test_an_item_newer_than_the_model_reads_as_none(network):
    features, recent = random_game()
    newer, none = torch.full_like(recent, len(ITEM_NAMES) + 3), torch.full_like(recent, -1)
    torch.testing.assert_close(network(features, newer), network(features, none))


def test_mixed_precision_gives_nearly_the_same_chances_and_a_gradient(run):
    network = GameTransformer(SIZE, FEATURE_NAMES, ITEM_NAMES).eval()
    network.load_state_dict(load_file(run / "weights.safetensors"))
    figures = compute_features(played_game(0, 100).timeline())
    inputs = [torch.from_numpy(array[None]) for array in (figures.features, figures.recent_builds)]
    exact = network(*inputs)
    with torch.autocast("cpu", torch.bfloat16):
        mixed = network(*inputs)
    for name, chances in (("observer_win", torch.sigmoid), ("player_build", torch.nn.Softmax(3))):
        ours, expected = (chances(getattr(outputs, name).float()) for outputs in (mixed, exact))
        torch.testing.assert_close(ours, expected, atol=0.05, rtol=0)
    mixed.player_build.amax(dim=3).sum().backward()
    assert network.item_head.from_features.weight.grad.abs().sum() > 0


@pytest.mark.parametrize("seconds", [10, 20, 70, 640, 4000])
def test_onnx_and_pytorch_agree(run, seconds):
    network = GameTransformer(SIZE, FEATURE_NAMES, ITEM_NAMES).eval()
    network.load_state_dict(load_file(run / "weights.safetensors"))
    figures = compute_features(played_game(0, seconds).timeline())
    assert figures.steps == seconds // 10
    with torch.no_grad():
        inputs = (torch.from_numpy(figures.features), torch.from_numpy(figures.recent_builds))
        outputs = network(*(tensor[None] for tensor in inputs))
    for view, prediction in sc2.Model(run).predict(figures).items():
        win, build = getattr(outputs, f"{view}_win")[0], getattr(outputs, f"{view}_build")[0]
        np.testing.assert_allclose(prediction.win, win.sigmoid(), atol=1e-4)
        np.testing.assert_allclose(prediction.build, build.softmax(dim=2), atol=1e-4)
        forecast, is_new = getattr(outputs, f"{view}_forecast")[0].numpy(), prediction.forecast > 0
        assert is_new.any()
        expected = 1 / (1 + np.exp(-forecast[is_new]))
        np.testing.assert_allclose(prediction.forecast[is_new], expected, atol=1e-4)


def test_an_export_holds_no_paths_of_its_machine(run):
    for folder in (run, SHIPPED):
        assert b"transformer.py" not in (folder / "model.onnx").read_bytes()


def test_the_catalog_keeps_the_shipped_models_numbers():
    items = sc2.Model().item_names
    assert ITEM_NAMES[: len(items)] == items
    assert len(set(ITEM_NAMES)) == len(ITEM_NAMES)
