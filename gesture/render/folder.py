"""Writes rendered frames as a labelled folder."""

import os
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
from tqdm import tqdm

from gesture.errors import InputError, reason
from gesture.render.poses import DIGITS
from gesture.render.scenes import render_frame
from gesture.writing.atomic import write_whole


def write_frames(folder: Path, count: int, seed: int, labels: Sequence[str] = DIGITS) -> None:
    """Writes `count` 16-bit PNG files, taking `labels` in turn, as `folder/<label>/<seed>-<number>.png`.

    A rendered frame can't be told from a recorded one, so a file is never replaced. Nothing is written
    unless each name is vacant, or holds that very frame from an earlier run.
    """
    paths = [folder / labels[number % len(labels)] / f"{seed}-{number:05}.png" for number in range(count)]
    taken = {number for number, path in enumerate(paths) if os.path.lexists(path)}
    try:
        for number in tqdm(sorted(range(count), key=lambda n: n not in taken), "rendering", disable=None):
            path = paths[number]
            depth = render_frame(labels[number % len(labels)], np.random.default_rng([seed, number]))
            encoded = cv2.imencode(".png", depth, [cv2.IMWRITE_PNG_COMPRESSION, 9])[1].tobytes()
            if number not in taken:
                write_whole(path, encoded)
            elif not path.is_file() or path.read_bytes() != encoded:
                raise InputError(f"{path} exists and is another frame: choose another folder or --seed")
    except OSError as error:
        raise InputError(f"can't write to {folder}: {reason(error)}") from error
