"""One HTML file that holds the whole evaluation. It runs no script and fetches nothing."""

from dataclasses import dataclass
from datetime import date
from itertools import chain, islice, zip_longest

from gesture.evaluation.answers import Answer
from gesture.evaluation.charts import figures
from gesture.evaluation.markup import parts_style, render
from gesture.evaluation.matrix import Cell
from gesture.evaluation.result import Evaluation
from gesture.evaluation.review import frames_of, stages_of_hand
from gesture.evaluation.scores import Scores
from gesture.evaluation.why import why_html
from gesture.model.explanation import explain
from gesture.model.model import Model
from gesture.model.prediction import NONE
from gesture.sources.frame import Frame

MOST_PICTURED = 60  # of each kind of frame, which keeps a report near 7 MB; the other mistakes are listed


@dataclass(frozen=True)
class _Group:
    cell: Cell
    pictured: list[tuple[Answer, dict[str, str], str]]  # with its stages, and the HTML of its explanation
    listed: list[Answer]


def html_report(evaluation: Evaluation, model: str | None) -> str:
    """`model` is the name of its file, or None for the shipped one."""
    sections = [
        {
            "title": title,
            "scores": scores,
            "charts": figures(scores),
            "groups": _groups(scores, evaluation),
        }
        for title, scores in evaluation.sections.items()
    ]
    return render(
        "report.html",
        evaluation=evaluation,
        omissions=evaluation.omissions.shareable(),
        model=model,
        sections=sections,
        today=date.today().isoformat(),
        style=parts_style(),
    )


def _groups(scores: Scores, evaluation: Evaluation) -> list[_Group]:
    """The mistakes by cell. Cells take turns at the pictures, so that one big confusion can't use them up."""
    cells = [cell for row in scores.matrix.rows for cell in row.cells if cell.count and cell.tone != "right"]
    cells.sort(key=lambda cell: -cell.count)
    in_turn = chain.from_iterable(zip_longest(*(cell.answers for cell in cells)))
    # What passes for a hand in a frame of `none` may well be a face.
    with_hand = (answer for answer in in_turn if answer and answer.prediction.box and answer.truth != NONE)
    pictures = {
        answer: (stages, _why(evaluation.model, frame))
        for answer, frame in frames_of(islice(with_hand, MOST_PICTURED), evaluation.options)
        if (stages := stages_of_hand(evaluation.model, frame))
    }
    return [
        _Group(
            cell,
            [(answer, *pictures[answer]) for answer in cell.answers if answer in pictures],
            [answer for answer in cell.answers if answer not in pictures],
        )
        for cell in cells
    ]


def _why(model: Model, frame: Frame) -> str:
    hand = model.find_hands(frame).hands[0]
    return why_html(explain(model.classifier_for(frame.kind), hand), compact=True)
