"""Accuracy on the real recordings: `python benchmarks/accuracy.py DATA_DIR`.

Prints a table for the sets, the confidence, the distortions and the clips, and writes a contact sheet of each
set's errors with their stages. The sheets show the recordings, so they are not for committing.
"""

import argparse
from pathlib import Path

import cv2
import numpy as np
from distortions import CORRUPTED_SETS, CORRUPTIONS, DISTORTIONS, judge_distorted
from PIL import Image, ImageOps
from recordings import SETS, SURE, Judged, count_right, judge, judge_letters, rate_of, showing, watch_clips

from gesture import Recognizer
from gesture.drawing import stage_pictures
from gesture.model.prediction import NONE, OTHER
from gesture.render.poses import DIGITS
from svm.metrics import calibration_error

TILE = (176, 132)
STAGES = 5
DISTORTED_SETS = ("senz3d", "kinect2")


def write_errors(recognizer: Recognizer, judged: list[Judged], path: Path) -> None:
    path.unlink(missing_ok=True)
    strips = [_strip(one, recognizer.patch_version(one.frame.kind)) for one in judged if not one.right]
    if strips:
        strips += [np.zeros_like(strips[0])] * (len(strips) % 2)
        path.parent.mkdir(parents=True, exist_ok=True)
        cv2.imwrite(str(path), np.vstack([np.hstack(strips[i : i + 2]) for i in range(0, len(strips), 2)]))


def _strip(one: Judged, patch_version: int) -> np.ndarray:
    strip = np.zeros((TILE[1] + 18, TILE[0] * STAGES, 3), np.uint8)
    for place, picture in enumerate(list(stage_pictures(one.frame, patch_version).values())[-STAGES:]):
        strip[18:, place * TILE[0] : (place + 1) * TILE[0]] = ImageOps.pad(Image.fromarray(picture), TILE)
    likeliest = sorted(one.prediction.probabilities.items(), key=lambda item: -item[1])[:2]
    said = ", ".join(f"{label} {probability:.2f}" for label, probability in likeliest)
    caption = f"{Path(one.frame.path or '').name} is {one.truth}: {one.prediction.status} {said}"
    return cv2.putText(strip, caption, (2, 13), cv2.FONT_HERSHEY_SIMPLEX, 0.45, (255, 255, 255))


def print_sets(sets: dict[str, list[Judged]]) -> None:
    print(
        "\n| Set | Digits right | Other hands called a digit | No hand, called a digit | No hand, `no_hand` |"
    )
    print("|---|---|---|---|---|")
    for name, judged in sets.items():
        digits, others, empty = showing(judged, *DIGITS), showing(judged, OTHER), showing(judged, NONE)
        cells = [
            (count_right(digits), len(digits)),
            (len(others) - count_right(others), len(others)),
            (len(empty) - count_right(empty), len(empty)),
            (sum(one.prediction.status == "no_hand" for one in empty), len(empty)),
        ]
        print(f"| {name} |", " | ".join(f"{part} of {whole}" if whole else "" for part, whole in cells), "|")


def print_confidence(judged: list[Judged]) -> None:
    sure, digits = [one for one in judged if one.sure], showing(judged, *DIGITS)
    named = [one for one in judged if one.prediction.status == "ok"]
    error = calibration_error([one.right for one in named], [one.prediction.confidence for one in named])
    print(
        f"\nWith confidence {SURE} or more: {len(sure) - count_right(sure)} wrong of {len(sure)}, and "
        f"{np.mean([one.sure for one in digits]):.1%} of digit frames. Calibration error {error:.3f}."
    )


def print_distortions(recognizer: Recognizer, sets: dict[str, list[Judged]], sheets: Path) -> None:
    digits = {name: showing(sets[name], *DIGITS) for name in DISTORTED_SETS}
    print("\n| Frames |", " | ".join(digits), "|\n|---|---|---|")
    print("| untouched |", " | ".join(f"{count_right(own) / len(own):.1%}" for own in digits.values()), "|")
    for distortion in DISTORTIONS:
        changed = [judge_distorted(recognizer, own, distortion) for own in digits.values()]
        print(f"| {distortion} |", " | ".join(f"{count_right(own) / len(own):.1%}" for own in changed), "|")
        write_errors(recognizer, [one for own in changed for one in own], sheets / f"{distortion}.png")


def print_corruptions(recognizer: Recognizer, sets: dict[str, list[Judged]], sheets: Path) -> None:
    digits = [showing(sets[name], *DIGITS) for name in CORRUPTED_SETS]
    print(f"\n| Copies | Digits right, of {sum(map(len, digits))} |\n|---|---|")
    print(f"| untouched | {sum(map(count_right, digits))} |")
    for corruption in CORRUPTIONS:
        changed = [one for own in digits for one in judge_distorted(recognizer, own, corruption)]
        print(f"| {corruption} | {count_right(changed)} |")
        write_errors(recognizer, changed, sheets / f"{corruption}.png")


def print_out_of_range(recognizer: Recognizer, judged: list[Judged], sheets: Path) -> None:
    digits = showing(judged, *DIGITS)
    wrapped, close = (judge_distorted(recognizer, digits, name) for name in ("wrapped", "too close"))
    print(f"\n| Out of range | Of {len(digits)} |\n|---|---|")
    print(f"| wrapped: digits right | {count_right(wrapped)} |")
    print(f"| too close: told to move back | {sum(one.told_to_move_back for one in close)} |")
    write_errors(recognizer, wrapped, sheets / "wrapped.png")


def print_letters(recognizer: Recognizer, folder: Path, sheets: Path) -> None:
    judged = judge_letters(recognizer, folder)
    wrong = [one for one in judged if not one.right]
    sure = sum(one.sure for one in wrong)
    print(f"\nASL letters called a digit: {len(wrong)} of {len(judged)}, {sure} with {SURE} or more.")
    write_errors(recognizer, judged, sheets / "letters.png")


def print_clips(recognizer: Recognizer, folder: Path, kind: str) -> None:
    clips = watch_clips(recognizer, folder, kind)
    print(f"\nRecognition rate on the clips: {rate_of(clips):.1%}")
    for name, (shown, announced) in clips.items():
        if shown != announced:
            print(f"- {name} shows {' '.join(shown)}; announced {' '.join(announced) or 'nothing'}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with depth/, colour/ and video/")
    parser.add_argument("--model", type=Path, help="default: the shipped model")
    parser.add_argument("--kind", choices=SETS, help="default: both")
    parser.add_argument("--sheets", type=Path, default=Path("build/errors"), help="default: %(default)s")
    arguments = parser.parse_args()
    recognizer = Recognizer.load(arguments.model)
    for kind in [arguments.kind] if arguments.kind else SETS:
        print(f"\n## {kind.capitalize()}")
        sets = {name: judge(recognizer, arguments.data / kind / name) for name in SETS[kind]}
        print_sets(sets)
        print_confidence([one for judged in sets.values() for one in judged])
        for name, judged in sets.items():
            write_errors(recognizer, judged, arguments.sheets / f"{kind}-{name}.png")
        if kind == "depth":
            print_letters(recognizer, arguments.data / "depth/asl-letters", arguments.sheets)
            print_distortions(recognizer, sets, arguments.sheets)
            print_corruptions(recognizer, sets, arguments.sheets)
            print_out_of_range(recognizer, sets["kinect2"], arguments.sheets)
        print_clips(recognizer, arguments.data / "video", kind)
    print(f"\nContact sheets of the errors are in {arguments.sheets}")


if __name__ == "__main__":
    main()
