"""Cross-validated search over C and gamma. Every kernel matrix comes from one matrix of products x·z."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from svm import _checks as checks
from svm._dual import Problem, Solver
from svm._folds import Folds, Split, as_splits
from svm._gram import TILE, Gram, spans
from svm._kernel import FORMULAS, Kernel
from svm._machine import costs_of
from svm._pairs import PairCollector, pairs_among
from svm._scaling import Standardizer


@dataclass(frozen=True)
class GridSearch:
    """Error rates, averaged over the folds, with a row for each C and a column for each gamma."""

    Cs: np.ndarray
    gammas: np.ndarray
    training_error: np.ndarray
    validation_error: np.ndarray

    @property
    def best_C(self) -> float:
        return float(self.Cs[self._best[0]])

    @property
    def best_gamma(self) -> float:
        return float(self.gammas[self._best[1]])

    @property
    def best_error(self) -> float:
        return float(self.validation_error[self._best])

    @property
    def _best(self) -> tuple[int, int]:
        """The cell with the least validation error; among equals, the smallest C, then the smallest gamma."""
        cells = np.argwhere(self.validation_error <= self.validation_error.min() + 1e-12).tolist()
        row, column = min(cells, key=lambda cell: (self.Cs[cell[0]], self.gammas[cell[1]]))
        return row, column


def grid_search(
    X: ArrayLike,
    y: ArrayLike,
    Cs: Sequence[float] | np.ndarray,
    gammas: Sequence[float] | np.ndarray | None = None,
    *,
    kernel: str = "rbf",
    degree: int = 3,
    coef0: float = 0.0,
    folds: Folds = 5,
    groups: ArrayLike | None = None,
    class_weight: checks.ClassWeight = None,
    standardize: bool = False,
    cache_size: float = 1024,
) -> GridSearch:
    """Cross-validate `SVC` for every C and gamma. The linear kernel needs no `gammas`, and has one column.

    `folds` is a number of stratified folds, which keep `groups` whole, or a list of (training, validation)
    sample numbers. The products are computed once if two matrices of them fit in `cache_size` megabytes;
    with `standardize`, which scales the features by each training fold, once a fold.
    """
    X = checks.as_samples(X)
    classes, codes = checks.encode_classes(y, len(X))
    C_values = np.array([checks.positive(C, "C", or_infinite=True) for C in checks.as_column(Cs, None, "Cs")])
    if kernel not in FORMULAS:
        raise ValueError(f"kernel must be one of {', '.join(FORMULAS)}, got {kernel!r}")
    if gammas is None and kernel != "linear":
        raise ValueError(f"the {kernel} kernel needs gammas to try")
    gammas = [1.0] if gammas is None else gammas
    gamma_values = np.array([checks.positive(g, "gamma") for g in checks.as_column(gammas, None, "gammas")])
    tried = gamma_values[:1] if kernel == "linear" else gamma_values  # which gamma does not change
    narrowest = Kernel.for_data(X, kernel, tried.max(), degree, coef0)
    splits = as_splits(folds, codes, groups)
    checks.positive(cache_size, "cache_size")

    # In class order, the kernel values that a pair needs lie side by side in memory.
    order = np.argsort(codes, kind="stable")
    X, codes, place = X[order], codes[order], np.argsort(order)
    splits = [Split(place[training], place[validation]) for training, validation in splits]

    errors = np.zeros((len(C_values), len(tried), 2))
    for sharing in [[split] for split in splits] if standardize else [splits]:
        features = Standardizer().fit(X[sharing[0].training]).transform(X) if standardize else X
        for column, gram in enumerate(_grams(features, narrowest, tried, C_values.max(), cache_size)):
            for split in sharing:
                errors[:, column] += _errors_along_C(gram, classes, codes, class_weight, split, C_values)
    errors = errors.repeat(len(gamma_values) // len(tried), axis=1) / len(splits)
    return GridSearch(C_values, gamma_values, errors[..., 0], errors[..., 1])


def _grams(
    X: np.ndarray, narrowest: Kernel, gammas: np.ndarray, largest_C: float, cache_size: float
) -> Iterator[Gram]:
    """The kernel matrix for each gamma in turn. Each overwrites the one before."""
    points = narrowest.prepare(X, narrowest.origin(X), largest_C)
    linear = Gram(Kernel("linear"), points, cache_size)
    products = linear.fill() if 2 * linear.nbytes <= linear.budget else None
    matrix = None if products is None else np.empty_like(products)
    for gamma in gammas.tolist():
        gram = Gram(replace(narrowest, gamma=gamma), points, cache_size)
        if products is not None and matrix is not None:
            for rows in spans(len(matrix), TILE):
                matrix[rows] = products[rows]
                gram.kernel.from_products(matrix[rows], points.norms[rows, None], points.norms)
            gram.matrix = matrix
        yield gram


def _errors_along_C(
    gram: Gram,
    labels: np.ndarray,
    codes: np.ndarray,
    class_weight: checks.ClassWeight,
    split: Split,
    Cs: np.ndarray,
) -> np.ndarray:
    """Training and validation error (Cs, 2) of one split. Each C starts from the solution of the last."""
    present, own_codes = checks.encode_classes(codes[split.training], len(split.training))
    local, weights = np.zeros(len(codes), np.intp), np.zeros(len(codes))
    local[split.training] = own_codes
    factors = checks.class_factors(class_weight, labels[present], np.bincount(own_codes))
    weights[split.training] = factors[own_codes]

    ascending = np.argsort(Cs).tolist()
    costs = [costs_of(C, weights) for C in Cs]
    models = [PairCollector(local, len(present)) for _ in Cs]
    for pair in pairs_among(split.training, local, len(present)):
        rows, bounded = gram.rows(pair.samples), True
        start: np.ndarray | None = None
        for index in ascending:
            if bounded:  # once no α is at its bound, a larger C changes nothing
                bounds = costs[index][pair.samples]
                solution = Solver().solve(rows, Problem.classification(pair.signs, bounds), start)
                start, bounded = solution.beta, bool((np.abs(solution.beta) == bounds).any())
            models[index].add(pair, solution)
        del rows  # before the next pair's are made

    samples = np.concatenate(split)
    wrong = present[PairCollector.predict_all(models, gram, samples)] != codes[samples]
    return np.column_stack([part.mean(axis=1) for part in np.hsplit(wrong, [len(split.training)])])
