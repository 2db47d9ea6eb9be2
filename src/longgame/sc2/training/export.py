"""Writes a network as an ONNX file that takes one game of any length."""

import copy
import logging
import warnings
from pathlib import Path

import torch
from torch import Tensor, nn

from longgame.core.files import atomic_path
from longgame.sc2.dataset.features import RECENT_BUILDS
from longgame.sc2.models.exported import INPUT_NAMES, OUTPUT_NAMES
from longgame.sc2.models.transformer import GameTransformer

_EXAMPLE_STEPS = 7


class OneGame(nn.Module):
    """The network as `Model` uses it: one game in, probabilities out."""

    def __init__(self, network: GameTransformer) -> None:
        super().__init__()
        self.network = network

    def forward(self, features: Tensor, recent_builds: Tensor) -> tuple[Tensor, ...]:
        outputs = self.network(features[None], recent_builds[None])
        return (
            outputs.observer_win[0].sigmoid(),
            outputs.observer_build[0].softmax(dim=2),
            outputs.player_win[0].sigmoid(),
            outputs.player_build[0].softmax(dim=2),
        )


def export_onnx(network: GameTransformer, path: Path) -> None:
    module = OneGame(copy.deepcopy(network).cpu()).eval()
    example = (
        torch.zeros(2, _EXAMPLE_STEPS, len(network.centre)),
        torch.zeros(2, _EXAMPLE_STEPS, RECENT_BUILDS, dtype=torch.int64),
    )
    steps = {1: torch.export.Dim.DYNAMIC}
    # The exporter remarks on its own internals and on optional packages; none of it is for users.
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            module,
            example,
            input_names=INPUT_NAMES,
            output_names=OUTPUT_NAMES,
            dynamic_shapes=(steps, steps),
            dynamo=True,
            verbose=False,
        )
    assert program is not None
    # These hold stack traces, and with them the paths of the machine that trained the model.
    program.model.graph.metadata_props.clear()
    for node in program.model.graph.all_nodes():
        node.metadata_props.clear()
    with atomic_path(path) as temporary:
        temporary.write_bytes(program.model_proto.SerializeToString())
