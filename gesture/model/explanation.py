"""Why a classifier gave its answer: the contests, the deciding one's support vectors, and what came after."""

from dataclasses import dataclass

import numpy as np

from gesture.hands.hand import Hand
from gesture.model.classifier import DIRECTION_COLUMNS, Classifier
from svm import kernel_matrix

_STRONGEST = 3  # support vectors of each side


@dataclass(frozen=True, eq=False)
class Side:
    """One class's support vectors in a contest. Each pulls for its class by α × K(vector, hand)."""

    label: str
    alphas: np.ndarray  # the hardest pull first; in a compacted model, some are negative
    kernel_values: np.ndarray
    strongest: np.ndarray  # the HOG values of the first few

    @property
    def pulls(self) -> np.ndarray:
        return self.alphas * self.kernel_values


@dataclass(frozen=True)
class Contest:
    """The machine of two classes, turned so that its f is positive for the winner.

    f = the winner's pulls − the runner-up's + intercept, and P(winner | either) = sigmoid(slope f + offset).
    They are the SVM's two most probable classes. Near a tie, the winner may have lost this very contest.
    """

    winner: Side
    runner_up: Side
    intercept: float
    slope: float
    offset: float

    @property
    def decision(self) -> float:
        return float(self.winner.pulls.sum() - self.runner_up.pulls.sum() + self.intercept)

    def chance(self, decision: float) -> float:
        return float(0.5 + 0.5 * np.tanh((self.slope * decision + self.offset) / 2))


@dataclass(frozen=True, eq=False)
class Explanation:
    classes: list[str]  # the SVM's
    decisions: np.ndarray  # (classes, classes): positive where the row beats the column
    contest: Contest
    power: float  # to which the coupled probabilities are raised
    steps: dict[str, dict[str, float]]  # as `Classifier.probability_steps` names them; the last is the answer
    hog: np.ndarray  # of the hand, as much of it as the SVM sees
    axes: int | None  # of the projection, if there is one
    sees_direction: bool

    @property
    def wins(self) -> np.ndarray:
        """Where the row has the vote. A decision of exactly 0 goes to the later class."""
        return (self.decisions > 0) | np.tril(self.decisions == 0, -1)

    @property
    def votes(self) -> dict[str, int]:
        return dict(zip(self.classes, self.wins.sum(axis=1).tolist(), strict=True))


def explain(classifier: Classifier, hand: Hand) -> Explanation:
    svm, projection = classifier.svm, classifier.projection
    classes, machines, row = svm.classes_.tolist(), svm.to_machines(), classifier.features([hand])
    kernel = {"gamma": svm.gamma_, "degree": svm.degree, "coef0": svm.coef0}
    values = kernel_matrix(row, svm.support_vectors_, kernel=svm.kernel, **kernel)[0]  # type: ignore[arg-type]
    decisions = np.zeros((len(classes), len(classes)))
    decisions[np.triu_indices(len(classes), 1)] = [
        machine.coefficients @ values[machine.vectors] + machine.intercept for machine in machines.values()
    ]
    steps = {
        name: dict(zip(classifier.labels, rows[0].tolist(), strict=True))
        for name, rows in classifier.probability_steps([hand]).items()
    }

    winner, runner_up = sorted(classes, key=lambda label: -steps["svm"][label])[:2]
    sign = 1 if (winner, runner_up) in machines else -1
    machine = machines[(winner, runner_up)[::sign]]

    def hog_of(rows: np.ndarray) -> np.ndarray:
        shapes = rows[:, :-DIRECTION_COLUMNS] if classifier.direction_weight else rows
        return shapes @ projection.basis + projection.mean if projection else shapes

    def side(label: str, direction: int) -> Side:
        own = svm.support_labels_[machine.vectors] == label
        alphas, vectors = direction * machine.coefficients[own], machine.vectors[own]
        order = np.argsort(-alphas * values[vectors], kind="stable")
        strongest = hog_of(svm.support_vectors_[vectors[order[:_STRONGEST]]])
        return Side(label, alphas[order], values[vectors[order]], strongest)

    assert machine.slope is not None  # a classifier's SVM has probabilities
    return Explanation(
        classes,
        decisions - decisions.T,
        Contest(
            side(winner, sign),
            side(runner_up, -sign),
            sign * machine.intercept,
            machine.slope,
            sign * machine.offset,
        ),
        float(svm.to_arrays()["probability_power"]),
        steps,
        hog_of(row)[0],
        len(projection.basis) if projection else None,
        bool(classifier.direction_weight),
    )
