"""Small square pictures of stored samples."""

from contextlib import closing
from pathlib import Path

import numpy as np
import streamlit as st

from gesture.drawing import frame_picture
from gesture.errors import GestureError
from gesture.sources import read_frames
from gesture.tracking.search import find_hands
from gesture.ui.components.widgets import tile

SIDE = 144
_MARGIN = 0.2  # of the hand's size, on each side


def thumbnail(path: Path) -> np.ndarray:
    """The hand in the file's first frame, or the whole frame if it has none. Grey if it can't be read."""
    return _looked_at(path)[0]


def has_hand(path: Path) -> bool:
    """False only if the file can be read, and its first frame shows none."""
    return _looked_at(path)[1]


def _looked_at(path: Path) -> tuple[np.ndarray, bool]:
    try:
        return _thumbnail(path, path.stat().st_mtime_ns)
    except (GestureError, OSError):
        return np.full((SIDE, SIDE, 3), 128, np.uint8), True


@st.cache_data(max_entries=1000, show_spinner=False)
def _thumbnail(path: Path, modified: int) -> tuple[np.ndarray, bool]:
    with closing(read_frames(path)) as frames:
        frame = next(frames)
    picture = frame_picture(frame)
    if hands := find_hands(frame, doubtful=True).hands:
        x, y, width, height = hands[0].box
        side = min(round(max(width, height) * (1 + 2 * _MARGIN)), *picture.shape[:2])
        left = np.clip(x + (width - side) // 2, 0, picture.shape[1] - side)
        top = np.clip(y + (height - side) // 2, 0, picture.shape[0] - side)
        picture = picture[top : top + side, left : left + side]
    return tile(picture, SIDE), bool(hands)
