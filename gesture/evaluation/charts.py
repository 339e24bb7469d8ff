"""The charts of the Evaluate page and the report. Both draw the same Altair objects."""

from dataclasses import dataclass
from typing import Literal, TypeVar

import altair as alt
import numpy as np

from gesture.evaluation.curves import Curves, ReliabilityBin
from gesture.evaluation.phrases import EXPLANATIONS
from gesture.evaluation.scores import Scores

# Each reads on white and on black.
_PALETTE = ["#2f80ed", "#e9a020", "#17a185", "#e5484d", "#a371f7", "#3bb8d6", "#d76ab0", "#a0785a"]
_GREY = "#8b93a1"
_WEAKEST_SHOWN = 5
_STEP = 0.004  # points of a curve that lie closer together would share a pixel

Channel = TypeVar("Channel", alt.X, alt.Y)


@dataclass(frozen=True)
class Figure:
    title: str
    explanation: str
    chart: alt.LayerChart | alt.FacetChart


def figures(scores: Scores) -> list[Figure]:
    """Those that can be drawn: a curve needs frames of two gestures, and reliability a named hand."""
    drawn = []
    if scores.curves:
        roc = alt.layer(
            _diagonal(), *_lines(scores.curves, "roc", "False positive rate", "True positive rate")
        )
        precision = alt.layer(*_lines(scores.curves, "precision_recall", "Recall", "Precision"))
        drawn.append(Figure("ROC", EXPLANATIONS["roc"], roc))
        drawn.append(Figure("Precision and recall", EXPLANATIONS["precision"], precision))
    if scores.reliability:
        drawn.append(Figure("Reliability", EXPLANATIONS["reliability"], _reliability(scores.reliability)))
    return drawn


def thinned(points: np.ndarray) -> np.ndarray:
    """The points of a curve that can be told apart, with both ends of every longer step."""
    travelled = np.concatenate([[0], np.cumsum(np.abs(np.diff(points, axis=0)).sum(axis=1))])
    moves_on = np.diff(travelled // _STEP) > 0
    return points[np.concatenate([[True], moves_on]) | np.concatenate([moves_on, [True]])]


def _lines(curves: list[Curves], which: str, x_title: str, y_title: str) -> list[alt.Chart]:
    """One line a gesture. When there are more gestures than colours, the weakest get them."""

    def lines(chosen: list[Curves]) -> alt.Chart:
        values = [
            {"gesture": each.label, "order": order, "x": x, "y": y}
            for each in chosen
            for order, (x, y) in enumerate(thinned(getattr(each, which)).round(4).tolist())
        ]
        return alt.Chart({"values": values}).encode(
            x=_share(alt.X("x:Q"), x_title),
            y=_share(alt.Y("y:Q"), y_title),
            order="order:Q",
            detail="gesture:N",
            tooltip=[alt.Tooltip("gesture:N", title="Gesture"), _tip("x", x_title), _tip("y", y_title)],
        )

    # Steps enclose the area that average precision measures.
    interpolate: Literal["linear", "step-before"] = "linear" if which == "roc" else "step-before"
    coloured, layers, title = curves, [], "Gesture"
    if len(curves) > len(_PALETTE):
        ranked = sorted(curves, key=lambda each: each.average_precision)
        coloured, title = ranked[:_WEAKEST_SHOWN], "Weakest"
        layers.append(
            lines(ranked[_WEAKEST_SHOWN:]).mark_line(
                color=_GREY, strokeWidth=1, opacity=0.4, interpolate=interpolate
            )
        )
    colour = (
        alt.Color("gesture:N", title=title)
        .scale(domain=[each.label for each in coloured], range=_PALETTE)
        .legend(orient="right", labelLimit=70, symbolStrokeWidth=3, offset=10)
    )
    return [
        *layers,
        lines(coloured).mark_line(strokeWidth=2, opacity=0.9, interpolate=interpolate).encode(color=colour),
    ]


def _reliability(bins: list[ReliabilityBin]) -> alt.LayerChart | alt.FacetChart:
    base = alt.Chart({"values": [vars(each) for each in bins]}).encode(
        x=_share(alt.X("confidence:Q"), "Confidence"),
        tooltip=[
            _tip("confidence", "Confidence"),
            _tip("right", "Right"),
            alt.Tooltip("frames:Q", title="Frames", format=","),
        ],
    )
    intervals = base.mark_rule(color=_PALETTE[0], opacity=0.45, strokeWidth=2).encode(
        y=_share(alt.Y("low:Q"), "Share that is right"), y2="high:Q"
    )
    counts = sorted({min(each.frames for each in bins), max(each.frames for each in bins)})
    dots = base.mark_circle(color=_PALETTE[0], opacity=1).encode(
        y=_share(alt.Y("right:Q"), "Share that is right"),
        size=alt.Size("frames:Q", title="Frames")
        .scale(type="sqrt", range=[20, 220])
        .legend(values=counts, format=",d", offset=10),
    )
    return alt.layer(_diagonal(), intervals, dots)


def _diagonal() -> alt.Chart:
    ends = {"values": [{"end": 0}, {"end": 1}]}
    line = alt.Chart(ends).mark_line(color=_GREY, strokeDash=[4, 4], strokeWidth=1, aria=False, tooltip=None)
    return line.encode(x="end:Q", y="end:Q")


def _share(channel: Channel, title: str) -> Channel:
    # The padding keeps a perfect curve from hiding on the frame.
    return (
        channel.title(title)
        .scale(domain=[0, 1], padding=6, nice=False)
        .axis(format="%", tickCount=5, grid=True)
    )


def _tip(field: str, title: str) -> alt.Tooltip:
    return alt.Tooltip(f"{field}:Q", title=title, format=".1%")
