"""Frames, hands and stages as BGR pictures, for pages, reports and annotated files."""

import base64
import math
from collections.abc import Iterable, Sequence

import cv2
import numpy as np

from gesture.hands import finder_for
from gesture.hands.depth.picture import surface_picture
from gesture.hands.depth.surface import read_surface
from gesture.model.hog import ORIENTATIONS, cells_of, hog_features
from gesture.model.prediction import Prediction
from gesture.sources.frame import Frame, Near, ReadOptions
from gesture.sources.pixels.arrays import to_frame
from gesture.streaming.stream import Step, turned
from gesture.tracking.search import find_poses

_NAMED = (120, 220, 60)
_UNNAMED = (40, 180, 250)
_JOINT = (255, 255, 255)
_PATCH_ZOOM = 4
_HOG_SIDE = 256  # pixels


def frame_picture(frame: Frame) -> np.ndarray:
    """The frame as it is if it has colour; depth is coloured by rank, with invalid pixels black."""
    return frame.pixels if frame.kind == "colour" else depth_picture(frame.pixels, frame.near)


def depth_picture(pixels: np.ndarray, near: Near | None = None) -> np.ndarray:
    """Low values are bright, unless near is."""
    return surface_picture(read_surface(pixels, near or "dark"))


def patch_picture(patch: np.ndarray) -> np.ndarray:
    grey = cv2.resize((patch * 255).astype(np.uint8), None, fx=_PATCH_ZOOM, fy=_PATCH_ZOOM, interpolation=0)
    return cv2.cvtColor(grey, cv2.COLOR_GRAY2BGR)


def hog_picture(row: np.ndarray, orientations: int = ORIENTATIONS, line_width: int = 1) -> np.ndarray:
    """A row of HOG values as a star for each cell. Each ray runs along the edges that it counts.

    scikit-image draws these only from an image, and a support vector has none.
    """
    cells = np.maximum(cells_of(row, orientations), 0)
    side = _HOG_SIDE // len(cells)
    rays, middle = np.zeros((orientations, side, side), np.uint8), side // 2
    for ray, angle in zip(rays, (np.arange(orientations) + 0.5) * np.pi / orientations, strict=True):
        x, y = round(-(middle - 1) * math.sin(angle)), round((middle - 1) * math.cos(angle))
        cv2.line(ray, (middle - x, middle - y), (middle + x, middle + y), 255, line_width, cv2.LINE_AA)
    stars = (cells[..., None, None] * rays).max(axis=2).transpose(0, 2, 1, 3).reshape(len(cells) * side, -1)
    grey = (255 * stars / max(stars.max(), 1e-5)).astype(np.uint8)
    return cv2.cvtColor(grey, cv2.COLOR_GRAY2BGR)


def data_url(picture: np.ndarray) -> str:
    _, encoded = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 80])
    return "data:image/jpeg;base64," + base64.b64encode(encoded.tobytes()).decode()


def draw(frame: np.ndarray | Frame, found: Step | Prediction | Iterable[Prediction]) -> np.ndarray:
    """A BGR copy of the frame, with each hand's outline, joints and label. Depth is coloured by rank.

    `found` is the frame's step in a stream, or what `predict` or `predict_hands` gave for it.
    A step that turned its frame turns the picture too.
    """
    if not isinstance(frame, Frame):
        is_picture = np.ndim(frame) == 3 and np.asarray(frame).dtype == np.uint8
        frame = to_frame(frame, ReadOptions("colour" if is_picture else None))
    if isinstance(found, Step):
        frame, found = turned(frame, found.rotate), found.predictions
    predictions = [found] if isinstance(found, Prediction) else list(found)
    picture = frame_picture(frame).copy()
    size = max(12, max(picture.shape) // 24)
    for prediction in predictions:
        if prediction.outline is not None:
            outline = np.rint(prediction.outline).astype(np.int32)
            cv2.polylines(picture, [outline], True, _colour([prediction]), max(1, size // 10), cv2.LINE_AA)
        if prediction.joints is not None:
            for x, y, _ in np.rint(prediction.joints).astype(int).tolist():
                cv2.circle(picture, (x, y), max(1, size // 10), _JOINT, cv2.FILLED, cv2.LINE_AA)
    caption, colour = ",  ".join(map(_caption, predictions)), _colour(predictions)
    font = cv2.FontFace("sans")
    origin = (size // 3, size + size // 6)
    _, _, width, _ = cv2.getTextSize(picture.shape[1::-1], caption, origin, font, size)
    cv2.rectangle(picture, (0, 0), (width + size * 2 // 3, size * 3 // 2), (0, 0, 0), cv2.FILLED)
    cv2.putText(picture, caption, origin, colour, font, size)
    return picture


def _colour(predictions: Sequence[Prediction]) -> tuple[int, int, int]:
    return _NAMED if all(prediction.status == "ok" for prediction in predictions) else _UNNAMED


def _caption(prediction: Prediction) -> str:
    if prediction.label is None:
        return prediction.status.replace("_", " ")
    return f"{prediction.label}  {prediction.confidence:.0%}  {prediction.message or ''}".rstrip()


def stage_pictures(frame: Frame, patch_version: int, doubtful: bool = False) -> dict[str, np.ndarray]:
    """Each stage's picture by its title, in order. With no hand, there is only the frame."""
    pictures = {frame.kind.capitalize(): frame_picture(frame)}
    finder = finder_for(frame, patch_version)
    for pose in find_poses(finder, 1, doubtful)[0]:
        hand = finder.hand(pose)
        pictures |= finder.stages(pose)
        pictures["Patch"] = patch_picture(hand.patch)
        pictures["HOG"] = hog_picture(hog_features(hand.patch[None])[0])
    return pictures
