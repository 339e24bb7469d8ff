"""A data set's test split, which training sets aside and then reports on."""

from collections.abc import Callable, Collection, Sequence
from contextlib import closing
from dataclasses import replace
from functools import cache

from gesture.evaluation.entries import examine_entries
from gesture.evaluation.phrases import count, percent
from gesture.evaluation.result import summarise
from gesture.evaluation.scores import Scores
from gesture.model.model import Model
from gesture.model.prediction import NONE, OTHER
from gesture.sources.datasets.entry import Entry
from gesture.sources.frame import Kind, ReadOptions
from gesture.storage.workspace import Take
from gesture.training.advice import listed
from gesture.training.report import OnProgress, Progress, Skipped, TestScore


def set_aside(entries: Sequence[Entry]) -> tuple[list[Entry], list[Entry]]:
    """Those to learn from, and those to test on. A workspace's takes say for themselves which they are."""
    is_marked = cache(lambda folder: Take("", folder).is_test)
    parts: tuple[list[Entry], list[Entry]] = ([], [])
    for entry in entries:
        parts[entry.split == "test" or is_marked(entry.path.parent)].append(entry)
    return parts


def scores_on(
    entries: Sequence[Entry],
    model: Model,
    kinds: Collection[Kind],
    options: ReadOptions,
    on_progress: OnProgress,
    on_skipped: Callable[[Skipped], None],
) -> dict[Kind, TestScore]:
    """For each of the `kinds` that has frames among `entries`."""
    answers = []
    reached: set[str | None] = set()
    # Workers would outlive a training that is cancelled.
    with closing(examine_entries(model, entries, options, jobs=1)) as examined:
        for answer in examined:
            on_progress(Progress("Testing", len(reached), len(entries)))
            reached.add(answer.prediction.path)
            if answer.kind is None:
                on_skipped(Skipped(str(answer.shown), str(answer.prediction.message), failed=True))
            answers.append(answer)
    evaluation = summarise(model, answers, "", options)
    results = {}
    for kind, scores in evaluation.kinds.items():
        if kind in kinds:
            results[kind] = _score(scores if len(evaluation.kinds) > 1 else evaluation.overall)
        else:
            skipped = Skipped(f"the test split's {kind} frames", f"no {kind} frame was learnt from")
            on_skipped(replace(skipped, frames=len(scores.answers)))
    return results


def _score(scores: Scores) -> TestScore:
    fair = scores.unseen
    rows = fair.matrix.rows
    return TestScore(
        total=fair.total,
        correct=fair.correct,
        accuracy=fair.accuracy,
        interval=list(fair.interval) if fair.interval else None,
        copies=scores.seen,
        labels=[row.label for row in rows if row.scored],
        columns=fair.matrix.columns,
        statuses=len(fair.matrix.statuses),
        confusion=[[cell.count for cell in row.cells] for row in rows if row.scored],
        summary=" ".join(_sentences(scores)),
    )


def _sentences(scores: Scores) -> list[str]:
    fair, sentences = scores.unseen, []
    if fair.total:
        figure = f"{fair.correct:,} of {count(fair.total, 'frame')} ({percent(fair.accuracy)})"
        sentences.append(f"On the test split, which training set aside, it is right on {figure}.")
    else:
        sentences.append("The test split has no new frame of its gestures, so it gives no figure.")
    if scores.seen:
        sentences.append(
            f"That leaves out {count(scores.seen, 'frame')} with a copy among those that it learnt from. "
            f"With such copies, {scores.correct:,} of {scores.total:,} are right."
        )
    if unknown := sorted({answer.truth for answer in fair.beside} - {OTHER, NONE, ""}):
        sentences.append(f"Only the test split has {listed(unknown)}, which it has not learnt.")
    if fair.beside:
        frames = count(len(fair.beside), "frame")
        sentences.append(
            f"It raises {count(fair.false_alarms, 'false alarm')} in {frames} of no known gesture."
        )
    return sentences
