"""A training's tables and charts as HTML, for the Teach page and for `gesture train --report`."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import NamedTuple

from gesture.evaluation.charts import learning_curve
from gesture.evaluation.markup import part, parts_style, render
from gesture.evaluation.matrix import matrix_of_counts
from gesture.evaluation.phrases import count
from gesture.model.classifier import Classifier
from gesture.sources.frame import Kind
from gesture.training.report import ClassifierReport, Skipped


class Panel(NamedTuple):
    title: str
    caption: str
    html: str


def panels(report: ClassifierReport) -> list[Panel]:
    """Those that the report has figures for."""
    drawn = []
    if report.confusion:
        matrix = matrix_of_counts(report.labels, report.confusion, report.columns)
        drawn.append(
            Panel("Confusion matrix", "On held-out frames; rows are the truth.", part("matrix", matrix))
        )
    if (test := report.test) and test["total"]:
        matrix = matrix_of_counts(test["labels"], test["confusion"], test["columns"], test["statuses"])
        drawn.append(Panel("Test split", "Never learnt from; rows are the truth.", part("matrix", matrix)))
    if report.people:
        people = [one | {"accuracy": one["correct"] / one["total"]} for one in report.people]
        caption = "Worst first, by a model trained without them."
        drawn.append(Panel("Each person held out", caption, part("people_table", people)))
    if report.grid_accuracy:
        grid = report.grid_C, report.grid_gamma, report.grid_accuracy
        caption = "Validation accuracy in %; the frame marks the choice."
        drawn.append(Panel("C × gamma", caption, part("search_map", *grid, (report.C, report.gamma))))
    else:
        why = "Not searched: they were given, are the base model's, or there were too few frames."
        values = part("tile", "C", f"{report.C:.3g}", f"gamma = {report.gamma:.3g}")
        drawn.append(Panel("C × gamma", why, values))
    if report.curve_frames:
        figure = learning_curve(report.curve_frames, report.curve_training, report.curve_held_out)
        drawn.append(Panel(figure.title, figure.explanation, part("chart", figure)))
    return drawn


def html_report(
    classifiers: Mapping[Kind, Classifier], name: str, notes: Sequence[str], skipped: Sequence[Skipped]
) -> str:
    """One file, which runs no script and shows no frame."""
    if left_out := sum(each.frames for each in skipped):
        notes = [*notes, f"Training left out {count(left_out, 'frame')}, for want of a hand or as unusable."]
    sections = []
    for kind, classifier in sorted(classifiers.items()):
        report = ClassifierReport.of(classifier)
        sections.append(
            {
                "kind": kind,
                "gestures": classifier.gestures,
                "report": report,
                "panels": report and panels(report),
            }
        )
    today = date.today().isoformat()
    return render(
        "training.html", name=name, notes=notes, sections=sections, today=today, style=parts_style()
    )
