"""`Recognizer.stream`, the attributes of a prediction, and `gesture.draw`."""

import json
import pickle
from dataclasses import asdict, replace

import numpy as np
import pytest
from hands.plain_scenes import EMPTY, scene
from rendered_photos import photo_of, webcam_frame

import gesture
from gesture import InputError, ModelError, Recognizer
from gesture.hands.colour.finder import ColourFinder
from gesture.hands.depth.finder import DepthFinder

ATTRIBUTES = ("centre", "angle", "outline", "joints", "side", "track")
KINDS = ("depth", "colour")

pytestmark = pytest.mark.usefixtures("hand_networks")


@pytest.fixture(scope="module")
def recognizer():
    return Recognizer.load()


def showing(kind, left=None, right=None):
    """A frame with a digit, "2" or "5", on either side."""
    placed = [(digit, side) for side, digit in enumerate((left, right)) if digit]
    if kind == "colour":
        return webcam_frame(*((photo_of(digit), 10 + 320 * side, 300) for digit, side in placed))
    forms = {"2": "index+middle", "5": "five"}
    hands = [scene(forms[digit], place=(300 * side - 150, 0, 600))[0] for digit, side in placed]
    return np.minimum.reduce([EMPTY["bare wall"], *hands])


@pytest.mark.parametrize("kind", KINDS)
def test_steps_give_what_watch_yields_and_a_track_stays_with_its_hand(recognizer, kind):
    frames = [showing(kind)] * 3 + [showing(kind, right="5")] * 20 + [showing(kind, "2", "5")] * 20
    steps = list(map(recognizer.stream(10, hands=2).step, frames))
    events = [event for step in steps for event in step.events]
    assert events == list(recognizer.watch(frames, fps=10, hands=2))
    assert [event.label for event in events] == ["5", "7"]
    seen = [[(one.label, one.track) for one in steps[index].predictions] for index in (0, 22, -1)]
    assert seen == [[(None, None)], [("5", 1)], [("2", 2), ("5", 1)]]
    assert steps[22].time == pytest.approx(2.2)


def test_finish_enters_a_hand_that_was_waiting_for_its_partner(recognizer):
    stream = recognizer.stream(10, hands=2)
    assert not any(stream.step(showing("depth", "5")).events for _ in range(8))
    assert [event.label for event in stream.finish().events] == ["5"]


@pytest.mark.parametrize("kind", KINDS)
def test_a_camera_may_write_each_frame_into_one_buffer(recognizer, kind):
    stream, buffer, labels = recognizer.stream(10), showing(kind), []
    for digit in "2" * 10 + "5" * 10:
        buffer[:] = showing(kind, digit)
        labels += [event.label for event in stream.step(buffer).events]
    assert labels == ["2", "5"]


def test_what_is_no_frame_is_refused_and_the_stream_goes_on(recognizer):
    stream = recognizer.stream(10)
    with pytest.raises(InputError, match="NumPy array"):
        stream.step(None)
    assert stream.step(showing("depth", "5")).predictions[0].label == "5"


def test_min_confidence_holds_for_the_predictions_too(recognizer):
    (prediction,) = recognizer.stream(min_confidence=1).step(showing("depth", "5")).predictions
    assert (prediction.status, prediction.label) == ("unknown", None)


def test_idling_hides_no_error_and_the_hand_is_found_once_it_is_mended(recognizer, monkeypatch):
    def missing(*_):
        raise ModelError("the networks are missing")

    stream, frame = recognizer.stream(10), showing("colour", "5")
    with monkeypatch.context() as broken:
        broken.setattr(ColourFinder, "detect", missing)
        assert {stream.step(frame).predictions[0].message for _ in range(60)} == {"the networks are missing"}
    assert stream.step(frame).predictions[0].label == "5"


@pytest.mark.parametrize("kind", KINDS)
def test_a_changed_option_takes_effect_in_a_still_scene(recognizer, kind):
    stream, frame = recognizer.stream(10), showing(kind, "2", "5")
    assert [stream.step(frame).label for _ in range(60)][-1] in ("2", "5")
    stream.options = replace(stream.options, hands=2)
    assert [stream.step(frame).label for _ in range(10)][-1] == "7"


@pytest.mark.parametrize(("kind", "finder"), [("depth", DepthFinder), ("colour", ColourFinder)])
def test_a_still_scene_is_not_searched_and_what_follows_is_entered(recognizer, kind, finder, monkeypatch):
    detect, searches = finder.detect, []
    monkeypatch.setattr(
        finder, "detect", lambda self, view: searches.append(self.frame.time) or detect(self, view)
    )
    frames = [showing(kind)] * 50 + [showing(kind, "2")] * 100 + [showing(kind, "5")] * 8
    steps = list(map(recognizer.stream(5).step, frames))
    entries = [(event.label, int(event.time)) for step in steps for event in step.events]
    assert entries in ([("2", 10), ("5", 30)], [("2", 10), ("5", 31)])
    assert [time for time in searches if 3 < time < 10 or 15 < time < 30] == []
    assert steps[149].held.label == "2"


@pytest.mark.parametrize("kind", KINDS)
def test_a_prediction_places_the_hand(recognizer, kind):
    prediction = recognizer.predict(showing(kind, "5"))
    x, y, width, height = prediction.box
    assert (x < prediction.centre[0] < x + width, y < prediction.centre[1] < y + height) == (True, True)
    corners = [prediction.outline.min(axis=0), prediction.outline.max(axis=0)]
    np.testing.assert_allclose(corners, [(x, y), (x + width, y + height)], atol=2)
    assert (abs(prediction.angle) < 0.6, prediction.track) == (True, None)
    if kind == "depth":
        assert (prediction.joints, prediction.side) == (None, None)
    else:
        assert prediction.joints.shape == (21, 3)
        assert (corners[0] <= prediction.joints[:, :2]).all() and (
            prediction.joints[:, :2] <= corners[1]
        ).all()


def test_the_side_is_the_persons_own(recognizer):
    """Someone who shows their right palm has its thumb on the picture's right."""
    for photo in (photo_of("4"), photo_of("4")[:, ::-1]):
        prediction = recognizer.predict(photo)
        thumb, little = prediction.joints[[4, 20], 0]
        assert prediction.side == ("right" if thumb > little else "left")


def test_the_new_attributes_travel_with_a_prediction_but_stay_out_of_its_record(recognizer):
    frame = showing("colour", "5")
    prediction = recognizer.predict(frame)
    assert not set(ATTRIBUTES) & set(json.loads(json.dumps(asdict(prediction))))
    assert prediction == recognizer.predict(frame)
    for copy in (
        replace(prediction, path="a"),
        pickle.loads(pickle.dumps(prediction)),
        *recognizer.predict_hands(frame),
    ):
        assert (copy.centre, copy.joints.tolist()) == (prediction.centre, prediction.joints.tolist())
    assert [getattr(recognizer.predict(showing("colour")), name) for name in ATTRIBUTES] == [None] * 6


@pytest.mark.parametrize("kind", KINDS)
def test_draw_marks_the_hand_on_a_copy(recognizer, kind):
    frame = showing(kind, right="5")
    untouched, step = frame.copy(), recognizer.stream().step(frame)
    picture, bare = gesture.draw(frame, step), gesture.draw(frame, gesture.Prediction(status="no_hand"))
    assert (picture.shape, picture.dtype) == ((*frame.shape[:2], 3), np.uint8)
    x, y = np.rint(step.predictions[0].outline).astype(int).T
    assert (picture[y, x] != bare[y, x]).any(axis=1).all()
    np.testing.assert_array_equal(frame, untouched)
    np.testing.assert_array_equal(gesture.draw(frame, recognizer.predict(frame)), picture)
    np.testing.assert_array_equal(gesture.draw(frame, step.predictions), picture)
