"""The usual alternative on the real photos: `python benchmarks/mediapipe_accuracy.py DATA_DIR`.

MediaPipe Hands places the joints, with its default thresholds, and a rule counts the raised fingers. The
rule's margins are the best of a small search on these same photos.
"""

import argparse
from pathlib import Path

import cv2
import numpy as np
from mediapipe_hands import MediaPipeHands

from gesture.model.prediction import NONE, OTHER
from gesture.sources import read_frame
from gesture.sources.datasets.gather import gather_labelled

SETS = ("ankara", "hagrid", "webcam", "rooms")
# Thumb, index, middle, ring and little, as docs/depth.md defines the digits.
DIGITS = {"01000": "1", "01100": "2", "01110": "3", "11100": "3", "00111": "3", "01111": "4", "11111": "5"}


def digit_of(joints: np.ndarray) -> str | None:
    """A finger is raised if its tip is further from the wrist than its middle joint is.

    The thumb is, if its tip is further from the little finger's knuckle than its own knuckle is.
    """
    from_wrist, from_little = (
        np.linalg.norm(joints[:, :2] - joints[origin, :2], axis=1) for origin in (0, 17)
    )
    raised = [from_little[4] > 1.2 * from_little[2], *(from_wrist[8::4] > 1.1 * from_wrist[6::4])]
    return DIGITS.get("".join(str(int(each)) for each in raised))


def joints_in(photos: list[np.ndarray], mediapipe: MediaPipeHands) -> list[np.ndarray | None]:
    """It misses a hand that fills the photo, so where it finds none, it gets a second try with a border."""
    found = mediapipe.joints(photos)
    missed = [photo for photo, joints in zip(photos, found, strict=True) if joints is None]
    bordered = [cv2.copyMakeBorder(each, *[max(each.shape) // 3] * 4, cv2.BORDER_CONSTANT) for each in missed]
    again = iter(mediapipe.joints(bordered) if missed else ())
    return [next(again) if joints is None else joints for joints in found]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with colour/")
    parser.add_argument("--mediapipe-python", type=Path, help="a Python that has MediaPipe 0.10.21")
    arguments = parser.parse_args()
    entries = gather_labelled([arguments.data / "colour" / name for name in SETS]).entries
    photos = [read_frame(entry.path).pixels for entry in entries]
    found = joints_in(photos, MediaPipeHands(arguments.mediapipe_python))
    truth = np.array([entry.label for entry in entries])
    said = np.array([None if joints is None else digit_of(joints) for joints in found])
    named = said.astype(bool)
    print("| Frames | MediaPipe Hands with a finger rule |\n|---|---|")
    for title, counted in {
        "Digits right": (said == truth)[~np.isin(truth, (OTHER, NONE))],
        "Other hands called a digit": named[truth == OTHER],
        "Rooms called a digit": named[truth == NONE],
    }.items():
        print(f"| {title} | {counted.sum()} of {len(counted)} |")


if __name__ == "__main__":
    main()
