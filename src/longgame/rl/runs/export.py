"""Writes a network as an ONNX file, which `exported.load_scorer` plays without PyTorch."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch import nn

from longgame.core.files import file_checksum
from longgame.core.ml.onnx_export import export_onnx
from longgame.core.terminal import note
from longgame.rl.interface import AgentSpec, Observation
from longgame.rl.runs.exported import network_path


def export_network(network: nn.Module, spec: AgentSpec, path: Path) -> None:
    """Write a graph whose inputs are an observation's fields, and whose output is `scores`."""
    example = (
        torch.zeros(2, spec.features),
        torch.zeros(2, spec.actions, spec.action_features),
        torch.ones(2, spec.actions, dtype=torch.bool),
    )
    inputs = dict(zip(Observation._fields, example, strict=True))
    export_onnx(network, inputs, ["scores"], path, free_axes=(0,), axis_name="games")


def export_team(
    networks: Sequence[nn.Module], agents: Sequence[AgentSpec], folder: Path
) -> list[str]:
    """Write each agent's network under its name, and return the files' checksums."""
    note("Exporting the agents.")
    checksums = []
    for spec, network in zip(agents, networks, strict=True):
        path = network_path(folder, spec)
        export_network(network, spec, path)
        checksums.append(file_checksum(path))
    return checksums
