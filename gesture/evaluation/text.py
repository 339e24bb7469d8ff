"""An evaluation as plain tables, for a terminal."""

from collections.abc import Iterable, Iterator, Sequence

from rich.cells import cell_len

from gesture.batch.records import printable
from gesture.evaluation.matrix import Matrix
from gesture.evaluation.phrases import EXPLANATIONS, NOBODY, count, decimal, percent
from gesture.evaluation.result import Evaluation
from gesture.evaluation.scores import ClassFigures, Scores


def text_report(evaluation: Evaluation) -> str:
    blocks = []
    for title, scores in evaluation.sections.items():
        if len(evaluation.sections) > 1:
            blocks.append(f"{title}\n{'=' * len(title)}")
        blocks.extend(_blocks(scores, evaluation.rendered))
    if evaluation.unread and (joint := list(_groups(evaluation.overall))):
        blocks += [f"All frames together\n{'=' * 19}", EXPLANATIONS["joint"], *joint]
    return "\n\n".join([*blocks, *map(printable, evaluation.notes)])


def _blocks(scores: Scores, rendered: bool) -> Iterator[str]:
    headline = []
    if scores.interval:
        low, high = map(percent, scores.interval)
        headline.append(
            f"Accuracy{' on rendered frames' if rendered else ''}: {percent(scores.accuracy)}, "
            f"{scores.correct:,} of {scores.total:,} (95% interval {low} to {high})"
        )
    if scores.seen:
        headline.append(f"Not held out: the model has learnt from {count(scores.seen, 'frame')} of these")
    if scores.beside:
        frames = count(len(scores.beside), "frame")
        headline.append(f"False alarms: {scores.false_alarms:,} in {frames} of no known gesture")
    yield "\n".join(headline)
    yield _matrix(scores.matrix)
    if scores.total:
        header = ["gesture", "frames", "precision", "recall", "F1", "AUC", "EER", "AP"]
        yield "\n".join(_aligned([header, *map(_class_row, [*scores.classes, scores.mean])]))
    yield from _groups(scores)


def _groups(scores: Scores) -> Iterator[str]:
    if scores.splits:
        yield _splits(scores)
    if scores.people:
        yield _people(scores)


def _splits(scores: Scores) -> str:
    rows = [["split", "frames", "right", "accuracy", "95% interval"]]
    rows[0] += ["false alarms"] * bool(scores.beside) + ["learnt from", "on the others"] * bool(scores.seen)
    for split, own in scores.splits.items():
        interval = " to ".join(map(percent, own.interval or [None]))
        rows.append([split, f"{own.total:,}", f"{own.correct:,}", percent(own.accuracy), interval])
        rows[-1] += [f"{own.false_alarms:,}"] * bool(scores.beside)
        rows[-1] += [f"{own.seen:,}", percent(own.unseen.accuracy)] * bool(scores.seen)
    return "\n".join(_aligned(rows))


def _people(scores: Scores) -> str:
    header = ["person", "frames", "right", "accuracy", "false alarms"]
    rows = (
        [
            one.person or NOBODY,
            f"{one.total:,}",
            f"{one.correct:,}",
            percent(one.accuracy),
            f"{one.false_alarms:,}",
        ]
        for one in scores.people
    )
    return "\n".join(_aligned(row if scores.beside else row[:-1] for row in (header, *rows)))


def _class_row(figures: ClassFigures) -> list[str]:
    shares = map(percent, (figures.precision, figures.recall, figures.f1))
    ranking = decimal(figures.auc), percent(figures.eer), decimal(figures.average_precision)
    return [figures.label, f"{figures.frames:,}", *shares, *ranking]


def _matrix(matrix: Matrix) -> str:
    rows = ([row.label, *(str(cell.count or ".") for cell in row.cells)] for row in matrix.rows)
    lines = _aligned([["truth \\ answer", *matrix.columns], *rows])
    scored = sum(row.scored for row in matrix.rows)
    if scored < len(matrix.rows):
        lines.insert(1 + scored, "not counted in the accuracy:")
    return "\n".join(lines)


def _aligned(rows: Iterable[Sequence[str]]) -> list[str]:
    """The first column stands left and the others right, also where a letter is two columns wide."""
    table = [[printable(text) for text in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*table, strict=True)]

    def padded(place: int, text: str) -> str:
        gap = " " * (widths[place] - cell_len(text))
        return gap + text if place else text + gap

    return ["  ".join(padded(*cell) for cell in enumerate(row)) for row in table]
