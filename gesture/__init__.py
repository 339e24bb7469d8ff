"""Reads hand gestures from depth and colour frames. Only the names in `__all__` are public."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from gesture.errors import GestureError, InputError, ModelError
from gesture.model.prediction import Prediction

if TYPE_CHECKING:
    from gesture.api import evaluate, train
    from gesture.dataset import load_dataset
    from gesture.drawing import draw
    from gesture.recognizer import Recognizer

# ONNX Runtime makes a device's identifier and uploads events unless it finds this when it starts. Every way
# into the package passes here first, and child processes inherit it.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

__all__ = [
    "GestureError",
    "InputError",
    "ModelError",
    "Prediction",
    "Recognizer",
    "draw",
    "evaluate",
    "load_dataset",
    "train",
]

# Imported on first use, so that `gesture --help` waits for neither OpenCV nor numba.
_HOMES = {
    "Recognizer": "gesture.recognizer",
    "draw": "gesture.drawing",
    "evaluate": "gesture.api",
    "load_dataset": "gesture.dataset",
    "train": "gesture.api",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'gesture' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
