"""Reads frames again to picture them, so that a run need keep no pixels."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import cv2
import numpy as np

from gesture.drawing import data_url, frame_picture, stage_pictures
from gesture.errors import GestureError
from gesture.evaluation.answers import Answer
from gesture.model.model import Model
from gesture.sources import read_frames
from gesture.sources.frame import Frame, ReadOptions

_THUMBNAIL_SIDE = 256
_STAGE_SIDE = 320
_BOX_COLOUR = (190, 255, 150)
_SURROUNDINGS = 1.7  # the height of a thumbnail, in hands
_MARGIN = 0.08  # what a report shows beyond the hand, as a share of the hand's length
_GREY = np.uint8(128)


def frames_of(answers: Iterable[Answer], options: ReadOptions) -> Iterator[tuple[Answer, Frame]]:
    """Reads each file once, and leaves out the frames that can't be read."""
    wanted: dict[str, dict[int | None, list[Answer]]] = defaultdict(lambda: defaultdict(list))
    for answer in answers:
        if answer.prediction.path and answer.kind:
            wanted[answer.prediction.path][answer.prediction.frame].append(answer)
    for path, by_index in wanted.items():
        with suppress(GestureError):
            for frame in read_frames(Path(path), options):
                yield from ((answer, frame) for answer in by_index.pop(frame.index, []))
                if not by_index:
                    break


def thumbnail(answer: Answer, frame: Frame) -> str:
    """The hand in a box with some of its surroundings, or the whole frame, as a data URL."""
    picture, box = frame_picture(frame), answer.prediction.box
    if box is None:
        return data_url(_fitted(picture, _THUMBNAIL_SIDE))
    corner, size, whole = np.array(box[:2]), np.array(box[2:]), np.array(picture.shape[1::-1])
    reach = max(_SURROUNDINGS * size.max(), whole.min() / 4)
    window = np.minimum(np.ceil(reach * np.array([4 / 3, 1])), whole).astype(int)
    left, top = origin = np.clip(corner + (size - window) // 2, 0, whole - window)
    picture = _fitted(picture[top : top + window[1], left : left + window[0]], _THUMBNAIL_SIDE)
    outline = np.rint(np.r_[corner - origin, size] * _THUMBNAIL_SIDE / window.max()).astype(int).tolist()
    cv2.rectangle(picture, outline, _BOX_COLOUR, 2)
    return data_url(picture)


def stages_of_hand(model: Model, frame: Frame) -> dict[str, str]:
    """Data URLs by title, for a report that may be shared: they show the hand, and neither face nor room."""
    _, hands = model.examine(frame)
    if not hands:
        return {}
    pictures = stage_pictures(frame, model.patch_version(frame.kind), model.takes_doubtful(frame.kind))
    drawn = {title: pictures.pop(title) for title in ("Patch", "HOG")}
    outline = np.rint(hands[0].outline).astype(np.int32)
    if frame.kind == "colour":  # its finder's close-ups are wide enough to hold a face
        pictures = {
            "Colour": cv2.polylines(frame.pixels.copy(), [outline], True, _BOX_COLOUR, 1, cv2.LINE_AA)
        }
    cut = {title: _around(outline, picture) for title, picture in pictures.items()}
    return {title: data_url(_fitted(picture, _STAGE_SIDE)) for title, picture in (cut | drawn).items()}


def _around(outline: np.ndarray, picture: np.ndarray) -> np.ndarray:
    """The part of a frame's picture that is near the outline's convex hull, on grey."""
    hull = cv2.convexHull(outline)
    margin = max(1, round(_MARGIN * max(cv2.boundingRect(hull)[2:])))
    near = cv2.fillConvexPoly(np.zeros(picture.shape[:2], np.uint8), hull, 1)
    cv2.polylines(near, [hull], True, 1, 2 * margin)
    x, y, width, height = cv2.boundingRect(near)
    window = np.s_[y : y + height, x : x + width]
    return np.where(near[window][..., None], picture[window], _GREY)


def _fitted(picture: np.ndarray, side: int) -> np.ndarray:
    scale = side / max(picture.shape[:2])
    size = [max(1, round(length * scale)) for length in picture.shape[1::-1]]
    return cv2.resize(picture, size, interpolation=cv2.INTER_AREA)
