"""What the charts of the Evaluate page and the report show. templates/chart.html draws them, as SVG."""

from dataclasses import dataclass, field

import numpy as np

from gesture.evaluation.curves import Curves, ReliabilityBin
from gesture.evaluation.phrases import EXPLANATIONS
from gesture.evaluation.scores import Scores

# Each reads on white and on black.
_PALETTE = ["#2f80ed", "#e9a020", "#17a185", "#e5484d", "#a371f7", "#3bb8d6", "#d76ab0", "#a0785a"]
_WEAKEST_SHOWN = 5
_STEP = 0.004  # points of a curve that lie closer together would share a pixel


@dataclass(frozen=True)
class Line:
    label: str
    colour: str | None  # None: one of many, in grey and without a place in the legend
    points: list[list[float]]


@dataclass(frozen=True)
class Figure:
    """Points run from 0 to 1 on both axes."""

    title: str
    explanation: str
    x_title: str
    y_title: str
    lines: list[Line] = field(default_factory=list)
    bins: list[ReliabilityBin] = field(default_factory=list)
    diagonal: bool = True
    stepped: bool = False  # steps enclose the area that average precision measures
    x_end: int | None = None  # what 1 stands for on the x axis, if that counts things and is no share
    legend: str = "Gesture"


def figures(scores: Scores) -> list[Figure]:
    """Those that can be drawn: a curve needs frames of two gestures, and reliability a named hand."""
    drawn = []
    if scores.curves:
        roc, precision = (_lines(scores.curves, which) for which in ("roc", "precision_recall"))
        drawn += [
            Figure("ROC", EXPLANATIONS["roc"], "False positive rate", "True positive rate", roc),
            Figure(
                "Precision and recall",
                EXPLANATIONS["precision"],
                "Recall",
                "Precision",
                precision,
                diagonal=False,
                stepped=True,
            ),
        ]
    if bins := scores.reliability:
        drawn.append(
            Figure("Reliability", EXPLANATIONS["reliability"], "Confidence", "Share that is right", bins=bins)
        )
    return drawn


def learning_curve(frames: list[int], training: list[float], held_out: list[float]) -> Figure:
    end = -(-max(frames) // 5) * 5  # the axis has five steps
    curves = {"training frames": ("#94a3b8", training), "held-out frames": (_PALETTE[0], held_out)}
    lines = [
        Line(label, colour, [[count / end, share] for count, share in zip(frames, shares, strict=True)])
        for label, (colour, shares) in curves.items()
    ]
    explanation = "While the held-out line rises, more samples help."
    axes = "Frames trained on", "Accuracy"
    return Figure("Learning curve", explanation, *axes, lines, diagonal=False, x_end=end, legend="On")


def thinned(points: np.ndarray) -> np.ndarray:
    """The points of a curve that can be told apart, with both ends of every longer step."""
    travelled = np.concatenate([[0], np.cumsum(np.abs(np.diff(points, axis=0)).sum(axis=1))])
    moves_on = np.diff(travelled // _STEP) > 0
    return points[np.concatenate([[True], moves_on]) | np.concatenate([moves_on, [True]])]


def _lines(curves: list[Curves], which: str) -> list[Line]:
    """One line a gesture, the grey ones first. With more gestures than colours, the weakest get them."""
    coloured = curves
    if len(curves) > len(_PALETTE):
        coloured = sorted(curves, key=lambda each: each.average_precision)[:_WEAKEST_SHOWN]
    colours = {each: None for each in curves if each not in coloured} | dict(
        zip(coloured, _PALETTE, strict=False)
    )
    return [
        Line(each.label, colour, thinned(getattr(each, which)).tolist()) for each, colour in colours.items()
    ]
