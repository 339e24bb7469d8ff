"""Runs a network on a square of the frame: in LiteRT or, where that has no wheel, more slowly in OpenCV."""

import importlib.util
import math
import os
import queue
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np

from gesture.hands.colour.download import network_path

Runner = Callable[[np.ndarray], list[np.ndarray]]  # from (1, side, side, 3) RGB to the outputs
Filter = Callable[[np.ndarray], np.ndarray]  # from one BGR image to another of its size

_MARGIN = 16  # pixels around a square, which a filter or a halving may draw on
_muting = threading.Lock()


@dataclass(frozen=True, eq=False)
class Square:
    """A turned square of the frame, which may reach beyond it."""

    centre: np.ndarray  # x, y
    side: float
    angle: float = 0.0  # where its top points, in radians clockwise from up

    @property
    def axes(self) -> np.ndarray:
        """Its right and its down, as rows."""
        cos, sin = math.cos(self.angle), math.sin(self.angle)
        return np.array([[cos, sin], [-sin, cos]])

    def to_frame(self, points: np.ndarray) -> np.ndarray:
        """The frame's x and y of `points`, which run from 0 to 1 across the square."""
        return self.centre + (points - 0.5) * self.side @ self.axes

    def cut(self, image: np.ndarray, size: int, border: int) -> np.ndarray:
        step = self.side / size
        matrix = np.column_stack([self.axes.T * step, self.to_frame(np.full(2, 0.5 / size))])
        # Sampling a large photo sparsely would turn its grain into noise.
        while step > 4 and min(image.shape[:2]) > 1:
            image = cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
            matrix, step = matrix / 2, step / 2
        matrix[:, 2] -= 0.5
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(image, matrix, (size, size), flags=flags, borderMode=border)


@dataclass(frozen=True, eq=False)
class Picture:
    """A frame with a correction. Only the part that a network sees is corrected, however large the frame."""

    bgr: np.ndarray
    before: Filter | None = None  # at the frame's resolution
    after: Filter | None = None  # at the network's

    def cut(self, square: Square, size: int, border: int) -> np.ndarray:
        reach = square.side / 2 * np.abs(square.axes[0]).sum() + _MARGIN
        last = np.subtract(self.bgr.shape[1::-1], 1)
        left, top = corner = np.clip(square.centre - reach, 0, last).astype(int) // _MARGIN * _MARGIN
        right, bottom = np.clip(square.centre + reach, 0, last).astype(int) + 1
        if self.before and 2 * (right - left) * (bottom - top) > self.bgr[..., 0].size:
            cut = square.cut(self._filtered, size, border)
        else:
            part = self.bgr[top:bottom, left:right]
            within = replace(square, centre=square.centre - corner)
            cut = within.cut(self.before(part) if self.before else part, size, border)
        return self.after(cut) if self.after else cut

    @cached_property
    def _filtered(self) -> np.ndarray:
        """All of it, once for all the wide views."""
        return self.before(self.bgr) if self.before else self.bgr


class Network:
    """Loaded on first use. Threads can share it: each call borrows a runner of its own."""

    def __init__(self, name: str, size: int, outputs: int, border: int) -> None:
        self._name, self._size, self._border = name, size, border
        self._outputs = ["Identity", *(f"Identity_{number}" for number in range(1, outputs))]
        self._idle: queue.SimpleQueue[Runner] = queue.SimpleQueue()

    def __call__(self, picture: Picture, square: Square) -> list[np.ndarray]:
        try:
            run = self._idle.get_nowait()
        except queue.Empty:
            load = litert_runner if importlib.util.find_spec("ai_edge_litert") else opencv_runner
            run = load(network_path(self._name), self._outputs)
        rgb = cv2.cvtColor(picture.cut(square, self._size, self._border), cv2.COLOR_BGR2RGB)
        outputs = run(np.multiply(rgb[None], 1 / 255, dtype=np.float32))
        self._idle.put(run)
        return [output[0] for output in outputs]


def litert_runner(path: Path, names: list[str]) -> Runner:
    from ai_edge_litert.interpreter import Interpreter

    interpreter = Interpreter(model_content=path.read_bytes(), num_threads=1)
    with _stderr_muted():  # LiteRT announces its delegate, and has no switch for that
        interpreter.allocate_tensors()
    entry = interpreter.get_input_details()[0]["index"]
    exits = {output["name"]: output["index"] for output in interpreter.get_output_details()}

    def run(image: np.ndarray) -> list[np.ndarray]:
        interpreter.set_tensor(entry, image)
        interpreter.invoke()
        return [interpreter.get_tensor(exits[name]) for name in names]

    return run


@contextmanager
def _stderr_muted() -> Iterator[None]:
    with _muting, Path(os.devnull).open("wb") as nowhere:
        stderr = os.dup(2)
        os.dup2(nowhere.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(stderr, 2)
            os.close(stderr)


def opencv_runner(path: Path, names: list[str]) -> Runner:
    # OpenCV 5.0 gives only one output, unless it reads from a path into the engine that 5.1 no longer has.
    net = cv2.dnn.readNetFromTFLite(str(path), engine=getattr(cv2.dnn, "ENGINE_CLASSIC", cv2.dnn.ENGINE_AUTO))

    def run(image: np.ndarray) -> list[np.ndarray]:
        net.setInput(np.ascontiguousarray(image.transpose(0, 3, 1, 2)))
        return [np.array(output) for output in net.forward(names)]

    return run


def heading(start: Sequence[float], end: Sequence[float]) -> float:
    """From one point of a picture to another, in radians clockwise from up."""
    return math.atan2(end[0] - start[0], start[1] - end[1])
