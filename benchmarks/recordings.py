"""The real sets, judged by a model. The accuracy benchmark prints these figures and the tests assert them."""

import csv
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from gesture import Prediction, Recognizer
from gesture.model.prediction import NONE, OTHER
from gesture.render.poses import DIGITS
from gesture.sources import open_stream, read_frame
from gesture.sources.datasets.gather import gather_labelled
from gesture.sources.frame import Frame
from svm.metrics import recognition_rate

SETS = {
    "depth": ["senz3d", "senz3d-signs", "kinect2", "kinect1", "asl-digits", "car", "faces", "rooms"],
    "colour": ["ankara", "hagrid", "webcam", "rooms"],
}
# The ASL letters that are no digit. The rest are one (d, f, v, w), or too close to one to score.
PLAIN_LETTERS = set("aceilmnorstxy")
UNSCORED = {"flat", "ok"}  # signs that are too close to 5 and 3 to count as either digit or not
SURE = 0.9


@dataclass(frozen=True)
class Judged:
    frame: Frame
    truth: str  # a digit, `other` or `none`
    prediction: Prediction

    @property
    def right(self) -> bool:
        wanted = self.truth if self.truth in DIGITS else None
        return self.prediction.status != "error" and self.prediction.label == wanted

    @property
    def told_to_move_back(self) -> bool:
        return self.prediction.status == "no_hand" and "too close" in (self.prediction.message or "")

    @property
    def sure(self) -> bool:
        return self.prediction.status == "ok" and (self.prediction.confidence or 0) >= SURE


def judge(recognizer: Recognizer, folder: Path) -> list[Judged]:
    judged = []
    for file in gather_labelled([folder], "label").entries:
        if file.label not in UNSCORED:
            frame = read_frame(file.path)
            truth = file.label if file.label in (*DIGITS, NONE) else OTHER
            judged.append(Judged(frame, truth, recognizer.predict(frame)))
    return judged


def judge_letters(recognizer: Recognizer, folder: Path) -> list[Judged]:
    files = [
        file for file in gather_labelled([folder], "person/label").entries if file.label in PLAIN_LETTERS
    ]
    frames = [read_frame(file.path) for file in files]
    return [Judged(frame, OTHER, recognizer.predict(frame)) for frame in frames]


def showing(judged: Iterable[Judged], *truths: str) -> list[Judged]:
    return [one for one in judged if one.truth in truths]


def count_right(judged: Iterable[Judged]) -> int:
    return sum(one.right for one in judged)


def watch_clips(recognizer: Recognizer, folder: Path, kind: str) -> dict[str, tuple[list[str], list[str]]]:
    """For each clip, the digits that it shows and the digits that were announced."""
    with (folder / "sequences.csv").open(newline="") as table:
        shown = {f"{kind}-{row['clip']}.avi": row["digits"].split() for row in csv.DictReader(table)}
    return {
        name: (digits, [held.label for held in recognizer.watch(open_stream(str(folder / name)))])
        for name, digits in shown.items()
    }


def rate_of(clips: dict[str, tuple[list[str], list[str]]]) -> float:
    return recognition_rate(*zip(*clips.values(), strict=True))
