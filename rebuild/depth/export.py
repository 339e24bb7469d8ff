"""Writes a network as ONNX, with its weights in half precision."""

import io
from pathlib import Path

import numpy as np
import onnx
import torch
from torch import nn


def export(network: nn.Module, channels: int, outputs: list[str], any_size: bool, path: Path) -> None:
    """`outputs` are in alphabetical order, which is how OpenCV is asked for them."""
    written = io.BytesIO()
    torch.onnx.export(
        network.eval(),
        (torch.zeros(1, channels, 64, 64),),
        written,
        input_names=["channels"],
        output_names=outputs,
        dynamic_axes={name: {2: f"{name}_rows", 3: f"{name}_columns"} for name in ["channels", *outputs]}
        if any_size
        else None,
        opset_version=17,
        dynamo=False,
    )
    model = onnx.load_from_string(written.getvalue())
    for weights in model.graph.initializer:
        if len(weights.dims) > 1:
            name, half = weights.name, onnx.numpy_helper.to_array(weights).astype(np.float16)
            weights.CopyFrom(onnx.numpy_helper.from_array(half, f"{name}_half"))
            model.graph.node.insert(
                0, onnx.helper.make_node("Cast", [weights.name], [name], to=onnx.TensorProto.FLOAT)
            )
    onnx.save(model, path)
