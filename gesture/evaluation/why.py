"""“Why this answer” as HTML, for the pages and the report. templates/why.html lays it out."""

import math
from itertools import pairwise

import cv2
import numpy as np

from gesture.drawing import data_url, hog_picture
from gesture.evaluation.markup import render
from gesture.evaluation.phrases import listing, percent
from gesture.model.explanation import Explanation
from gesture.model.prediction import DEFAULT_MIN_CONFIDENCE, OTHER, accepted_label

_MOST_IN_GRID = 7
_LEADERS = 5  # with more classes, only these are shown at first
_NOTICEABLE = 0.005
_RULES = {
    "direction": "A gesture counts only in its own directions, so the way that this hand points",
    "outline": "A taught gesture counts only near its taught outlines, so this hand's distance from them",
}


def why_html(explanation: Explanation, compact: bool = False) -> str:
    """`compact` suits a report that holds many: small pictures, and only the leaders' contests."""
    side = 112 if compact else 256

    def picture(row: np.ndarray) -> str:
        stars = hog_picture(row, line_width=2)
        return data_url(cv2.resize(stars, (side, side), interpolation=cv2.INTER_AREA))

    contest = explanation.contest
    reach = max(2, math.ceil(abs(contest.decision) + 0.2))
    return render(
        "why.html",
        why=explanation,
        compact=compact,
        leaders=_leaders(explanation),
        disagreement=_disagreement(explanation),
        reach=reach,
        sigmoid=[
            (share, contest.chance(reach * (2 * share - 1))) for share in np.linspace(0, 1, 81).tolist()
        ],
        afterwards=_afterwards(explanation),
        picture=picture,
    )


def _leaders(explanation: Explanation) -> list[int]:
    """The classes of the grid, by number."""
    classes, votes, contest = explanation.classes, explanation.votes, explanation.contest
    if len(classes) <= _MOST_IN_GRID:
        return list(range(len(classes)))
    deciding = {contest.winner.label, contest.runner_up.label}
    leaders = sorted(classes, key=lambda label: (label not in deciding, -votes[label]))[:_LEADERS]
    return [classes.index(label) for label in sorted(leaders, key=lambda label: -votes[label])]


def _disagreement(explanation: Explanation) -> str | None:
    votes, winner = explanation.votes, explanation.contest.winner.label
    voted = [f"“{label}”" for label, count in votes.items() if count == max(votes.values())]
    if voted == [f"“{winner}”"]:
        return None
    vote = f"The vote goes to {voted[0]}" if len(voted) == 1 else f"The vote is a tie of {listing(voted)}"
    return f"{vote}, but “{winner}” is the most probable, and that decides: it weighs how clear each win is."


def _afterwards(explanation: Explanation) -> list[str]:
    """A sentence for each step that changes the SVM's probabilities, and one for the answer."""
    sentences = []
    for (_, before), (step, after) in pairwise(explanation.steps.items()):
        moved = sorted(after, key=lambda label: -abs(after[label] - before[label]))[:3]
        changes = [
            f"“{label}” from {percent(before[label])} to {percent(after[label])}"
            for label in sorted(moved, key=lambda label: after[label] - before[label])
            if abs(after[label] - before[label]) >= _NOTICEABLE
        ]
        sentences.append(f"{_RULES[step]} {f'takes {listing(changes)}' if changes else 'hardly matters'}.")
    *_, final = explanation.steps.values()
    best = max(final, key=final.__getitem__)
    if accepted_label(final):
        return [*sentences, f"The answer is “{best}”, at {percent(final[best])}."]
    reason = (
        "means a hand that shows no gesture" if best == OTHER else f"is below {DEFAULT_MIN_CONFIDENCE:.0%}"
    )
    return [*sentences, f"The answer is unknown: “{best}” leads at {percent(final[best])}, which {reason}."]
