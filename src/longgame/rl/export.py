"""Writes a network as an ONNX file, which `exported.load_scorer` plays without PyTorch."""

import logging
import warnings
from pathlib import Path

import torch
from torch import nn

from longgame.core.files import atomic_path
from longgame.rl.interface import AgentSpec, Observation


def export_network(network: nn.Module, spec: AgentSpec, path: Path) -> None:
    """The graph's inputs are named as an observation's fields, and its output is `scores`."""
    example = (
        torch.zeros(2, spec.features),
        torch.zeros(2, spec.actions, spec.action_features),
        torch.ones(2, spec.actions, dtype=torch.bool),
    )
    # The exporter reports on packages that we do not use, and on its own deprecations.
    for logger in ("torch.onnx", "onnx_ir", "onnxscript"):
        logging.getLogger(logger).setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            network,
            example,
            input_names=Observation._fields,
            output_names=["scores"],
            dynamic_shapes=[{0: "games"}] * len(example),
            verbose=False,
        )
    assert program is not None
    model = program.model_proto
    # These notes hold stack traces, with the paths of the machine that trained the network.
    graph = model.graph
    for part in (graph, *graph.node, *graph.input, *graph.output, *graph.value_info):
        part.ClearField("metadata_props")
    with atomic_path(path) as temporary:
        temporary.write_bytes(model.SerializeToString())
