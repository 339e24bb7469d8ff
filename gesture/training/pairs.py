"""A one-vs-one SVM taken apart into its pairs, so that some can be retrained and the rest kept exactly."""

from collections.abc import Mapping

import numpy as np

from svm import SVC
from svm import PairMachine as Machine

Pair = tuple[str, str]  # in sorted order


def vector_labels(svm: SVC) -> np.ndarray:
    return svm.support_labels_


def take_apart(svm: SVC) -> dict[Pair, Machine]:
    return svm.to_machines()


def put_together(machines: Mapping[Pair, Machine], table: np.ndarray, owners: np.ndarray, like: SVC) -> SVC:
    return like.with_machines(machines, table, owners)
