"""Writes rendered frames as a labelled folder."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
from tqdm import trange

from gesture.errors import InputError, reason
from gesture.render.poses import DIGITS
from gesture.render.scenes import render_frame
from gesture.writing.atomic import write_whole


def write_frames(folder: Path, count: int, seed: int, labels: Sequence[str] = DIGITS) -> None:
    """Writes `count` 16-bit PNG files, taking `labels` in turn, as `folder/<label>/<seed>-<number>.png`."""
    try:
        for number in trange(count, desc="rendering", disable=None):
            label = labels[number % len(labels)]
            depth = render_frame(label, np.random.default_rng([seed, number]))
            _, encoded = cv2.imencode(".png", depth, [cv2.IMWRITE_PNG_COMPRESSION, 9])
            write_whole(folder / label / f"{seed}-{number:05}.png", encoded.tobytes())
    except OSError as error:
        raise InputError(f"can't write to {folder}: {reason(error)}") from error
