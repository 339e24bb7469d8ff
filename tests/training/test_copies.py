"""Resized, re-encoded and augmented copies of a frame never pass for new ones."""

from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import pytest
from drawn_hands import as_hand

import gesture
from gesture.bundled import bundled
from gesture.model.fingerprint import SHAPE, CopyIndex, fingerprints
from gesture.sources import read_frame, walk
from gesture.sources.frame import Frame
from gesture.tracking.search import find_hands
from gesture.training.report import ClassifierReport

FIVES = sorted(bundled("samples/5").iterdir())


def resized(pixels, across=0.8, down=0.8):
    return cv2.resize(pixels, None, fx=across, fy=down, interpolation=cv2.INTER_NEAREST)


def as_jpeg(pixels):
    levels = pixels if pixels.dtype == np.uint8 else (pixels / pixels.max() * 255).astype(np.uint8)
    return cv2.imdecode(cv2.imencode(".jpg", levels, [cv2.IMWRITE_JPEG_QUALITY, 85])[1], cv2.IMREAD_UNCHANGED)


def turned(pixels):
    height, width = pixels.shape[:2]
    turn = cv2.getRotationMatrix2D((width / 2, height / 2), 12, 1)
    return cv2.warpAffine(pixels, turn, (width, height), flags=cv2.INTER_NEAREST)


CHANGES = {
    "resized": resized,
    "JPEG": as_jpeg,
    "mirrored": lambda pixels: pixels[:, ::-1],
    "squashed": lambda pixels: resized(pixels, 1, 1.33),
    "turned": turned,
    "cropped": lambda pixels: pixels[len(pixels) // 20 :, len(pixels) // 12 :],
}


@cache
def prints_of(file, change=None):
    frame = read_frame(file)
    if change:
        frame = Frame(np.ascontiguousarray(CHANGES[change](frame.pixels)), frame.kind, frame.near)
    return [fingerprints(frame, hand) for hand in find_hands(frame, doubtful=True).hands]


def recognised(files, change):
    """The share of the changed frames with a hand that are taken for a copy of any of `files`."""
    index = CopyIndex([each[0] for file in files for each in prints_of(file)])
    return np.mean(index.first_copies([each for file in files for each in prints_of(file, change)]) >= 0)


def mistaken(known, others):
    index = CopyIndex([each[0] for file in known for each in prints_of(file)])
    return np.sum(index.first_copies([each for file in others for each in prints_of(file)]) >= 0)


@pytest.mark.parametrize("change", CHANGES)
def test_a_changed_frame_is_known_again(change):
    assert recognised(FIVES[:8], change) >= (0.5 if change in ("turned", "cropped") else 0.85)


def test_other_frames_of_the_same_gesture_are_no_copies():
    assert mistaken(FIVES[:8], FIVES[8:20]) == 0


@pytest.mark.parametrize(
    ("name", "least"),
    [
        ("depth/senz3d", (0.95, 0.95, 0.8)),
        ("colour/webcam", (0.95, 0.8, 0.7)),
        ("colour/ankara", (0.8, 0.9, 0.45)),
    ],
)
def test_real_frames_are_known_again(data, hand_networks, name, least):
    files = list(walk(data / name / digit for digit in "12345"))
    shares = {change: float(recognised(files[:: len(files) // 30], change)) for change in CHANGES}
    print(name, shares)
    groups = (("resized", "JPEG", "mirrored"), ("squashed",), ("turned", "cropped"))
    assert all(
        shares[change] >= floor for group, floor in zip(groups, least, strict=True) for change in group
    )


def test_a_fixed_cameras_other_takes_are_no_copies(data):
    takes = sorted((data / "depth/kinect2").glob("[1-5]/*"))
    assert sum(mistaken(list(walk(takes[:n])), list(walk([takes[n]]))) for n in range(1, len(takes))) == 0


def test_the_index_finds_the_earliest_copy_among_many_frames():
    rng = np.random.default_rng(0)
    stored = rng.integers(0, 256, (5000, *SHAPE), np.uint8)
    stored[4000:] = stored[0]  # as a long, still video gives
    noise = np.packbits(rng.random((200, *SHAPE[:2], 256)) < 0.05, axis=-1)
    strangers = rng.integers(0, 256, (200, 2, *SHAPE), np.uint8)
    index = CopyIndex(stored)
    assert (
        index.first_copies(np.stack([strangers[:, 0], stored[:200] ^ noise], 1)) == np.arange(200)
    ).mean() > 0.98
    assert (index.first_copies(strangers) == -1).all()


def test_the_fingerprint_of_a_frame_never_changes():
    """Stored models hold these."""
    y, x = np.indices((120, 160))
    outline = np.array([[50, 30], [100, 40], [90, 100], [45, 80]])
    hand = replace(as_hand(None, 0.3), outline=outline)
    prints = fingerprints(Frame(900 + 200 * np.sin(x / 9 + y * y / 900) + x, "depth"), hand)
    assert prints[0, :, :, :4].tobytes().hex() == "937b3efa8293f37ed30b1fb58e01b20a"


def arbitrarily_labelled(root, place, change=lambda pixels: pixels, files=FIVES[:12]):
    """Only a model that has met a frame can be sure of its label."""
    for number, file in enumerate(files):
        path = root / place.format(label="ab"[number % 2], number=number)
        path.parent.mkdir(parents=True, exist_ok=True)
        cv2.imwrite(str(path), change(cv2.imread(str(file), cv2.IMREAD_UNCHANGED)))
    return root


@pytest.mark.parametrize(
    "places",
    [
        ("{label}/take-1/{number}.png", "{label}/take-2/{number}.png"),
        ("{label}/a{number}.png", "{label}/b{number}.png"),
    ],
)
def test_copies_do_not_raise_the_figure_of_a_training(tmp_path, places):
    arbitrarily_labelled(tmp_path, places[0], files=FIVES[:24])
    arbitrarily_labelled(tmp_path, places[1], resized, FIVES[:24])
    report = ClassifierReport.of(gesture.train(tmp_path, layout="label").classifiers["depth"])
    assert np.sum(report.confusion) >= 40
    assert report.accuracy < 0.8  # they would pass each other from memory
    assert "had not seen" not in report.summary


def test_a_saved_model_knows_copies_of_its_frames(tmp_path):
    gesture.train(arbitrarily_labelled(tmp_path / "first", "{label}/{number}.png")).save(
        model := tmp_path / "m.npz"
    )
    later = arbitrarily_labelled(tmp_path / "later", "{label}/old/{number}.png", resized)
    arbitrarily_labelled(later, "{label}/new/{number}.png", files=FIVES[12:16])
    figures = gesture.evaluate(later, model=model, layout="label")
    assert (figures.seen, figures.unseen["total"]) == (12, 4)
    assert "of 4 held-out frames" in gesture.train(later, extend=True, model=model, layout="label").report
