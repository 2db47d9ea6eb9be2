"""Writes a network as an ONNX file."""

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
    free_axis: int,
) -> None:
    """Every input may have any length along `free_axis`. The module is left on the CPU."""
    # The exporter remarks on its own internals and on optional packages; none of it is for users.
    for library in ("torch.onnx", "onnxscript", "onnx_ir"):
        logging.getLogger(library).setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            module.cpu().eval(),
            tuple(example.values()),
            input_names=list(example),
            output_names=output_names,
            dynamic_shapes=tuple({free_axis: torch.export.Dim.DYNAMIC} for _ in example),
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
