"""Writes a network as an ONNX file. It needs the `train` extra."""

import logging
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path

import torch
from torch import Tensor, nn

from longgame.core.files import atomic_path


def export_onnx(
    module: nn.Module,
    example: Mapping[str, Tensor],
    output_names: Sequence[str],
    path: Path,
    free_axes: tuple[int, ...],
    axis_name: str | None = None,
) -> None:
    """Export `module` so that every input may have any length along the `free_axes` that it has."""
    # The exporter remarks on its own internals and on optional packages; none of it is for users.
    for library in ("torch.onnx", "onnxscript", "onnx_ir"):
        logging.getLogger(library).setLevel(logging.ERROR)
    length = axis_name or torch.export.Dim.DYNAMIC
    shapes = [
        {axis: length for axis in free_axes if axis < array.ndim} for array in example.values()
    ]
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            module,
            tuple(example.values()),
            input_names=list(example),
            output_names=output_names,
            dynamic_shapes=tuple(shapes),
            dynamo=True,
            verbose=False,
        )
    assert program is not None
    # These hold stack traces, and with them the paths of the machine that trained the model.
    for node in program.model.graph.all_nodes():
        node.metadata_props.clear()
    model = program.model_proto
    graph = model.graph
    for part in (graph, *graph.input, *graph.output, *graph.value_info):
        part.ClearField("metadata_props")
    with atomic_path(path) as temporary:
        temporary.write_bytes(model.SerializeToString())
