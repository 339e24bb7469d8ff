"""Teaching, measured on real recordings. Every frame counts: one with no hand found is a wrong answer."""

import shutil
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

import gesture
from gesture.hands import NEWEST_VERSIONS
from gesture.sources import read_frame, walk, write_frame
from gesture.tracking.search import Detections, find_hands

pytestmark = pytest.mark.filterwarnings("ignore:skipped .* no hand found")

DIGITS = "12345"


@pytest.fixture(params=[1, 2, 3], ids="depth patch version {}".format)
def version(request, monkeypatch):
    """Older versions keep their floors, since the models that learnt from them can still be extended."""
    monkeypatch.setitem(NEWEST_VERSIONS, "depth", request.param)
    return request.param


def files_of(folder, labels=None):
    labels = labels or sorted(path.name for path in folder.iterdir() if path.is_dir())
    return {label: list(walk([folder / label])) for label in labels}


def split(files, count):
    first = {label: own[:count] for label, own in files.items()}
    return first, {label: own[count:] for label, own in files.items()}


def taught(files, folder, **options):
    for label, own in files.items():
        (folder / label).mkdir(parents=True)
        for file in own:
            shutil.copy(file, folder / label)
    return gesture.train(folder, **options)


@cache
def found(file, **patch_versions):
    """The frame's kind and hands, which are the same for all models of these patch versions."""
    frame = read_frame(file)
    return replace(frame, pixels=np.empty(0)), find_hands(
        frame, patch_versions[frame.kind], doubtful=True
    ).hands


def predictions(recognizer, files):
    versions = {kind: recognizer.patch_version(kind) for kind in NEWEST_VERSIONS}
    rows = []
    for label, own in files.items():
        for frame, hands in (found(file, **versions) for file in own):
            taken = [hand for hand in hands if recognizer.takes_doubtful(frame.kind) or not hand.doubtful]
            rows.append((label, *recognizer.name_hands(frame, Detections(taken))))
    assert all(prediction.status != "error" for _, prediction in rows)
    return rows


def score(recognizer, files):
    """How many are right, of how many."""
    rows = predictions(recognizer, files)
    return np.array([sum(prediction.label == label for label, prediction in rows), len(rows)])


def check(name, figure, total, least):
    print(f"\n{name}: {figure[0]} of {figure[1]} ({figure[0] / figure[1]:.1%}); needs {least:g}")
    assert figure[1] == total
    assert figure[0] >= least


def test_eleven_gestures_from_five_frames_each(data, version, tmp_path):
    first, rest = split(files_of(data / "depth/senz3d") | files_of(data / "depth/senz3d-signs"), 5)
    check("11 gestures", score(taught(first, tmp_path), rest), 275, {1: 270, 2: 268, 3: 273}[version])


def test_letters(data, version):
    letters = data / "depth/asl-letters"
    figure = score(gesture.train(letters / "early"), files_of(letters / "late"))
    check("letters", figure, 480, {1: 449, 2: 439, 3: 441}[version])


def test_counting_in_ones_own_style(data, hand_networks):
    sets = data / "colour/own-style"
    check("own style", score(gesture.train(sets / "set1"), files_of(sets / "set2")), 100, 89)


def test_extending_depth_with_two_signs(data, tmp_path):
    first, rest = split(files_of(data / "depth/senz3d-signs", ["fist", "horns"]), 5)
    extended, digits = taught(first, tmp_path, extend=True), files_of(data / "depth/senz3d")
    shipped = score(gesture.Recognizer.load(), digits)[0]
    check("fist and horns", score(extended, rest), 50, 50)
    check(f"digits beside them (shipped: {shipped})", score(extended, digits), 150, shipped)


def test_extending_colour_with_two_signs(data, hand_networks, tmp_path):
    signs = {name: sorted((data / "colour/hagrid/other").glob(f"{name}_*")) for name in ("call", "fist")}
    first, rest = split(signs, 10)
    extended = taught(first, tmp_path, extend=True)
    sets = [files_of(data / "colour" / name, DIGITS) for name in ("ankara", "hagrid", "webcam")]
    shipped, kept = (
        sum(score(model, files) for files in sets) for model in (gesture.Recognizer.load(), extended)
    )
    check("call and fist", score(extended, rest), 20, 20)
    check(f"digits beside them (shipped: {shipped[0]})", kept, 659, shipped[0])


def test_adapting_the_digits_to_one_user(data, tmp_path):
    first, rest = split(files_of(data / "depth/kinect1", DIGITS), 3)
    shipped = score(gesture.Recognizer.load(), rest)[0]
    adapted = score(taught(first, tmp_path, extend=True), rest)
    check(f"adapted digits (shipped: {shipped})", adapted, 35, max(shipped, 34))


def test_thumb_up_and_down(data, version, tmp_path):
    up = list(walk([data / "depth/senz3d-signs/thumb"]))
    turned = [replace(frame, pixels=np.rot90(frame.pixels, 2).copy()) for frame in map(read_frame, up)]
    down = [write_frame(frame, tmp_path / file.stem) for frame, file in zip(turned, up, strict=True)]
    first, rest = split({"up": up, "down": down}, 10)
    check(
        "thumb up and down",
        score(taught(first, tmp_path / "samples"), rest),
        40,
        {1: 40, 2: 39, 3: 35}[version],
    )


def test_untaught_shapes_are_unknown(data, version):
    signs = files_of(data / "depth/senz3d-signs", ["fist", "horns"])
    rows = predictions(gesture.train(data / "depth/senz3d"), signs)
    unknown = sum(prediction.status == "unknown" for _, prediction in rows)
    check("fist and horns unknown", (unknown, len(rows)), 60, {1: 58, 2: 59, 3: 59}[version])
