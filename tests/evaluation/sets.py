"""Answers and labelled folders whose figures are known in advance."""

import shutil
from functools import cache
from itertools import islice
from types import SimpleNamespace

import cv2
import numpy as np

from gesture import Prediction, Recognizer
from gesture.bundled import bundled
from gesture.evaluation.answers import Answer
from gesture.evaluation.result import summarise
from gesture.sources import walk
from gesture.sources.frame import ReadOptions

MARKUP = "<img src=x onerror=alert(1)>"


def answer(truth, probabilities, kind="depth", name="a.png"):
    """`probabilities` by class, or a status for a frame that has none."""
    if isinstance(probabilities, str):
        message = "cut off" if probabilities == "error" else None
        return Answer(name, kind, Prediction(status=probabilities, message=message), truth)
    best = max(probabilities, key=probabilities.get)
    named = best != "other" and probabilities[best] >= 0.5
    prediction = Prediction(
        status="ok" if named else "unknown",
        label=best if named else None,
        confidence=probabilities[best],
        probabilities=probabilities,
    )
    return Answer(name, kind, prediction, truth)


def evaluated(answers, **gestures_by_kind):
    classifiers = {
        kind: SimpleNamespace(gestures=list(labels), patch_version=1, validation={})
        for kind, labels in gestures_by_kind.items()
    }
    return summarise(Recognizer(classifiers), answers, "set", ReadOptions())


@cache
def sure_samples(label):
    """Three bundled samples that the shipped model names with confidence."""
    recognizer = Recognizer.load()
    files = walk([bundled("samples") / label])
    sure = list(islice((f for f in files if recognizer.predict(f, min_confidence=0.8).label == label), 3))
    assert len(sure) == 3
    return sure


def write_flawed_set(root):
    """Nine frames. Of the seven that are scored, three are right."""
    ones, twos, fives = map(sure_samples, "125")
    layout = {
        "1/a.png": ones[0],
        "1/take/b.png": ones[1],
        "2/c.png": twos[0],
        "2/really five.png": fives[0],
        "2/=five & 五.png": fives[1],
        "other/really one.png": ones[2],
        "拳头 & co/really two.png": twos[1],
    }
    for name, sample in layout.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(sample, root / name)
    wall = np.tile(np.linspace(2000, 2400, 320), (240, 1)).astype(np.uint16)
    cv2.imwrite(str(root / "1" / "wall.png"), wall)
    (root / "1" / "cut.png").write_bytes(ones[0].read_bytes()[:200])
    return root
