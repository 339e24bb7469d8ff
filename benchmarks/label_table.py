"""What a table of 10,000 labels costs beside the same frames in folders.

    python benchmarks/label_table.py [EVERY]

Both ways list all the files, and then evaluate one in EVERY (default 1). That part of the time is multiplied
by EVERY. The figures are processor time in one process. Needs a file system with hard links.
"""

import shutil
import sys
import tempfile
import time
from pathlib import Path

from gesture import Recognizer
from gesture.bundled import bundled
from gesture.evaluation.answers import Answer
from gesture.evaluation.result import summarise
from gesture.sources.datasets.gather import gather_labelled
from gesture.sources.frame import ReadOptions

ROWS, PEOPLE = 10_000, 20


def fill(root: Path) -> tuple[Path, Path]:
    """A tree of people, and a flat folder's table."""
    samples = sorted(shutil.copytree(bundled("samples"), root / "originals").glob("*/*.png"))
    (root / "flat").mkdir()
    rows = ["file,label,person"]
    for number in range(ROWS):
        sample, name = samples[number % len(samples)], f"{number:05}.png"
        person, label = f"person {number * PEOPLE // ROWS:02}", sample.parent.name
        (folder := root / "tree" / person / label).mkdir(parents=True, exist_ok=True)
        for place in (folder, root / "flat"):
            (place / name).hardlink_to(sample)
        rows.append(f"{name},{label},{person}")
    (table := root / "flat" / "labels.csv").write_text("\n".join(rows), encoding="utf-8")
    return root / "tree", table


def main(every: int = 1) -> None:
    model = Recognizer.load()
    model.predict(next(bundled("samples/1").iterdir()))  # loads the finder
    with tempfile.TemporaryDirectory() as scratch:
        totals, outcomes = [], []
        for title, path in zip(("folders", "table"), fill(Path(scratch)), strict=True):
            began = time.process_time()
            entries = gather_labelled([path], None, model.labels).entries
            listed = time.process_time()
            answers = [
                Answer(entry.name, "depth", model.predict(entry.path), entry.label, entry=entry)
                for entry in entries[::every]
            ]
            record = summarise(model, answers, title, ReadOptions()).record()
            listing, evaluating = listed - began, (time.process_time() - listed) * every
            print(f"{title:8} listing {listing:5.2f} s, evaluating {evaluating:5.1f} s", flush=True)
            totals.append((listing, evaluating))
            places = [(entry.path.name, entry.label, entry.person, entry.take) for entry in entries]
            outcomes.append((places, record | {"mistakes": len(record["mistakes"])}))
    if outcomes[0] != outcomes[1] or len(outcomes[0][0]) != ROWS:
        sys.exit("the table and the folders disagree")
    # The same frames are evaluated both ways, so the mean keeps the noise of that part out of the ratio.
    evaluating = (totals[0][1] + totals[1][1]) / 2
    ratio = (totals[1][0] + evaluating) / (totals[0][0] + evaluating)
    print(f"The same entries and figures. The table costs {ratio:.3f}× (target: at most 1.1×)")
    print(f"With each way's own time for evaluating: {sum(totals[1]) / sum(totals[0]):.3f}×")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
