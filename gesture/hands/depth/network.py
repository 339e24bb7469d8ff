"""Runs the exported networks: in ONNX Runtime or, where that has no wheel, more slowly in OpenCV."""

import functools
import importlib.util
import threading
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

Network = Callable[[np.ndarray], list[np.ndarray]]  # from a batch to the outputs; threads can share it

FOLDER = Path(__file__).parent


@dataclass(frozen=True)
class Networks:
    detector: Network
    cutter: Network


def network_paths(version: int, folder: Path = FOLDER) -> tuple[Path, Path]:
    """Of a patch version's detector and cutter."""
    return folder / f"detector_{version}.onnx", folder / f"cutter_{version}.onnx"


@functools.cache
def load_networks(version: int) -> Networks:
    load = onnx_runtime_network if importlib.util.find_spec("onnxruntime") else opencv_network
    return Networks(*map(load, network_paths(version)))


def onnx_runtime_network(path: Path) -> Network:
    import onnxruntime

    # For what the variable in gesture/__init__.py can't reach: Windows' own tracing, and a runtime that the
    # caller's program started earlier.
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # more would spin between frames
    session = onnxruntime.InferenceSession(path.read_bytes(), options, providers=["CPUExecutionProvider"])
    return lambda batch: session.run(None, {"channels": batch})


def opencv_network(path: Path) -> Network:
    net, turn = cv2.dnn.readNetFromONNX(np.fromfile(path, np.uint8)), threading.Lock()
    names = sorted(net.getUnconnectedOutLayersNames())

    def run(batch: np.ndarray) -> list[np.ndarray]:
        with turn:
            net.setInput(batch)
            return [np.array(output) for output in net.forward(names)]

    return run
