"""Writes a network as ONNX, with its convolutions in 8 bits, which halves the file and is quicker."""

from pathlib import Path

import numpy as np
import torch
from onnxruntime.quantization import CalibrationDataReader, QuantFormat, QuantType, quantize_static
from torch import nn

from rebuild.depth.training import Draw

_CALIBRATION = 500  # inputs, which set the range of each layer


class _Inputs(CalibrationDataReader):
    def __init__(self, draw: Draw) -> None:
        rng = np.random.default_rng(0)
        self._batches = ({"channels": draw(rng)[0][None].copy()} for _ in range(_CALIBRATION))

    def get_next(self) -> dict[str, np.ndarray] | None:
        return next(self._batches, None)


def export(network: nn.Module, draw: Draw, outputs: list[str], any_size: bool, path: Path) -> None:
    """`outputs` are in alphabetical order, which is how OpenCV is asked for them."""
    torch.onnx.export(
        network.eval(),
        (torch.zeros(1, *draw(np.random.default_rng(0))[0].shape),),
        path,
        input_names=["channels"],
        output_names=outputs,
        dynamic_axes={name: {2: f"{name}_rows", 3: f"{name}_columns"} for name in ["channels", *outputs]}
        if any_size
        else None,
        opset_version=17,
        dynamo=False,
    )
    quantize_static(
        path,
        path,
        _Inputs(draw),
        QuantFormat.QDQ,
        op_types_to_quantize=["Conv", "Add", "Relu", "Resize"],
        per_channel=True,
        reduce_range=True,  # Without VNNI, sums of full 8-bit products saturate.
        activation_type=QuantType.QUInt8,
    )
