"""One viewer's stream: from each frame to the reply that the viewer draws."""

import base64
import io
import time
from dataclasses import replace
from typing import Any

import cv2
import numpy as np
from PIL import Image

from gesture.drawing import frame_picture
from gesture.errors import InputError
from gesture.hands.hand import Hand
from gesture.sources.frame import Frame
from gesture.streaming.evidence import Reading
from gesture.streaming.stream import Step, Stream
from gesture.ui.components.widgets import sentence
from gesture.ui.live.tab import Tab

Reply = dict[str, Any]

MAX_SIDE = 1280  # of a webcam frame, and the most that the viewer sends
_PICTURE_SIDE = 800
_RECORDINGS = ("video", "samples")


class Connection:
    """Holds the tracking and smoothing of one stream, and no frames."""

    def __init__(self, tab: Tab, source: str, held: str | None = None) -> None:
        """`held` was entered through an earlier connection, and its hand may still be up."""
        self._tab, self._source = tab, source
        self._stream = Stream(tab.recognizer)
        self._stepping: str | None = None  # the gesture that made the last step
        if source not in _RECORDINGS:
            self._stream.interrupt(held)

    def answer_webcam(self, jpeg: bytes) -> Reply:
        return self._answer(Frame(_decode(jpeg), "colour"))

    def answer_played(self, frame: Frame | None) -> Reply:
        """The reply carries the picture too. None is the end of the source."""
        if frame is None:
            return {"ended": True, "events": _events(self._stream.finish())}
        picture = frame_picture(frame)
        if (scale := _PICTURE_SIDE / max(picture.shape)) < 1:
            picture = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        _, jpeg = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 85])
        reply = self._answer(frame) | {"picture": _base64(jpeg)}
        if self._source == "video" and self._tab.video_kind != frame.kind:
            self._tab.video_kind, reply["new_kind"] = frame.kind, True
        return reply

    def close(self) -> None:
        if self._tab.playing is self:
            self._tab.playing = None
            if self._tab.recording:
                self._tab.recording.finished = True

    def _answer(self, frame: Frame) -> Reply:
        self._tab.playing = self
        restarted = self._source in _RECORDINGS and frame.index == 0
        if restarted:
            self._stream = Stream(self._tab.recognizer)
        self._stream.model, self._stream.options = self._tab.recognizer, self._tab.options
        step = self._with_dial_named(self._stream.step(frame))
        prediction = step.predictions[0]
        # An ignored hand's own message changes from frame to frame, and a resting hand has one too.
        message = step.hint or (prediction.box is None and prediction.message) or self._left_out(step)
        reply: Reply = {
            "size": frame.pixels.shape[1::-1],
            "status": _steady_status(step),
            "label": step.label,
            "confidence": step.confidence,
            "readings": [
                {"label": reading.label, "probabilities": list(reading.probabilities.items())}
                for reading in step.readings
            ],
            "message" if prediction.status == "error" else "advice": message and sentence(message),
            "hands": [_drawable(hand) for hand in step.hands],
            "ignored": [_outline(hand) for hand in step.ignored],
            "trails": [np.round(trail, 1).tolist() for trail in step.trails if self._tab.options.moves],
            "restarted": restarted,
            "events": _events(step),
            "held": self._stream.still_up,
        }
        recording = self._tab.recording
        if recording and not recording.finished:
            reply["recording"] = recording.offer(frame, bool(step.hands), time.monotonic())
            reply["recorded"] = recording.finished
        return reply

    def _with_dial_named(self, step: Step) -> Step:
        """A gesture that turns a dial is not on its way to an entry, so the stream has no reading of it."""
        self._stepping = next((event.label for event in step.events if event.move), self._stepping)
        prediction = step.predictions[0]
        if not step.hands:
            self._stepping = None
        if step.label or not self._stepping or prediction.label != self._stepping:
            return step
        return replace(step, readings=[Reading(prediction.probabilities, prediction.label)])

    def _left_out(self, step: Step) -> str | None:
        only = self._tab.options.only
        if only is None or step.label is None or step.label in only:
            return None
        return f"Only, under Entries, leaves out {step.label}"


def _events(step: Step) -> list[Reply]:
    return [{"label": event.label, "move": event.move} for event in step.events]


def _steady_status(step: Step) -> str:
    """A status that goes by the smoothed label.

    "unsure" is a gesture that doesn't lead yet, and "ignored" is one that isn't shown to the camera.
    """
    status = step.predictions[0].status
    if step.label is not None and status != "error":
        return "ok"
    if status == "ok" and not step.hands:
        return "ignored"
    return "unsure" if status == "ok" else status


def _decode(jpeg: bytes) -> np.ndarray:
    try:
        with Image.open(io.BytesIO(jpeg), formats=["JPEG"]) as header:
            size = header.size
    except (OSError, Image.DecompressionBombError) as error:
        raise InputError("a camera frame must be a JPEG") from error
    if max(size) > MAX_SIDE:
        raise InputError(f"a camera frame may be at most {MAX_SIDE} pixels on a side")
    pixels = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)
    if pixels is None:
        raise InputError("a camera frame arrived damaged")
    return pixels


def _outline(hand: Hand) -> list[list[float]]:
    return np.round(hand.outline.astype(float), 1).tolist()


def _drawable(hand: Hand) -> Reply:
    return {"outline": _outline(hand), "patch": _base64((hand.patch * 255).astype(np.uint8))}


def _base64(values: np.ndarray) -> str:
    return base64.b64encode(values.tobytes()).decode()
