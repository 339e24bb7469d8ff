"""A confusion matrix, laid out for showing."""

from collections.abc import Sequence
from dataclasses import dataclass

from gesture.evaluation.answers import STATUS_TITLES, Answer, Tone, apart
from gesture.model.prediction import OTHER


@dataclass(frozen=True)
class Cell:
    name: str  # identifies the cell in links and clicks, and holds none of the user's text
    count: int
    tone: Tone
    answers: Sequence[Answer] = ()


@dataclass(frozen=True)
class Row:
    label: str
    cells: list[Cell]
    scored: bool = True

    @property
    def total(self) -> int:
        return sum(cell.count for cell in self.cells)


@dataclass(frozen=True)
class Matrix:
    """Rows are the truth. A gesture may be named "unknown", so columns go by place, never by name."""

    gestures: list[str]
    statuses: list[str]  # titles of the columns that follow the gestures
    rows: list[Row]

    @property
    def columns(self) -> list[str]:
        return self.gestures + self.statuses

    @property
    def dense(self) -> bool:
        return len(self.gestures) > 8

    def cell(self, name: str | None) -> Cell | None:
        return next((cell for row in self.rows for cell in row.cells if cell.name == name), None)


def matrix_of_answers(gestures: list[str], answers: Sequence[Answer]) -> Matrix:
    """One row for each label that has frames: the scored ones first, in the order of `gestures`."""
    failed = any(answer.prediction.status == "error" for answer in answers)
    statuses = [
        apart(title, gestures) for status, title in STATUS_TITLES.items() if status != "error" or failed
    ]
    rows: dict[tuple[bool, str], list[list[Answer]]] = {}
    for answer in answers:
        key = (answer.scored, answer.truth)
        if key not in rows:
            rows[key] = [[] for _ in gestures + statuses]
        rows[key][column_of(answer, gestures)].append(answer)
    order = [(True, label) for label in gestures if (True, label) in rows]
    order += sorted(key for key in rows if not key[0])

    def cell(name: str, answers: list[Answer]) -> Cell:
        return Cell(name, len(answers), answers[0].tone if answers else "right", answers)

    return Matrix(
        gestures,
        statuses,
        [
            Row(label, [cell(f"{y}-{x}", held) for x, held in enumerate(rows[scored, label])], scored)
            for y, (scored, label) in enumerate(order)
        ],
    )


def matrix_of_counts(
    labels: Sequence[str], counts: Sequence[Sequence[int]], columns: Sequence[str], statuses: int = 0
) -> Matrix:
    """Rows are `labels`. The column `other` and the last `statuses` hold the frames that got no gesture."""
    gestures, rest = list(columns[: len(columns) - statuses]), list(columns[len(columns) - statuses :])

    def tone(label: str, column: str) -> Tone:
        if column == label:
            return "right"
        return "declined" if column in (OTHER, *rest) else "wrong"

    rows = [
        Row(
            label,
            [Cell(f"{y}-{x}", int(counts[y][x]), tone(label, column)) for x, column in enumerate(columns)],
        )
        for y, label in enumerate(labels)
    ]
    return Matrix(gestures, rest, rows)


def column_of(answer: Answer, gestures: list[str]) -> int:
    """The gestures come first, then unknown, no hand and error."""
    prediction = answer.prediction
    if prediction.label is not None:
        return gestures.index(prediction.label)
    return len(gestures) + list(STATUS_TITLES).index(prediction.status)
