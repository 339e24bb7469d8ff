"""Input is validated once, at the entry, by these functions.

Some messages hold phrases of scikit-learn's, which its estimator checks look for.
"""

import math
import warnings
from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from svm._errors import DataConversionWarning, compatible

ClassWeight = Mapping[Any, float] | str | None
RandomState: TypeAlias = "int | np.random.RandomState | np.random.Generator | None"  # quoted: a slow import

LARGEST_VALUE = 1e15  # its square, summed over the features, still fits float32


def as_numbers(values: ArrayLike, name: str) -> np.ndarray:
    """A finite float32 or float64 array, copied only if it has to be."""
    if hasattr(values, "toarray"):
        raise TypeError(f"{name} is sparse, which is not supported; pass {name}.toarray()")
    try:
        array = np.asarray(values)
        if array.dtype.kind == "c":
            raise ValueError("Complex data not supported")
        if array.dtype != np.float32:
            array = array.astype(np.float64, copy=False)
    except ValueError as error:
        raise ValueError(f"{name} must be a rectangular array of real numbers: {error}") from None
    if array.size and not (array.min() > -LARGEST_VALUE and array.max() < LARGEST_VALUE):
        where = np.argwhere(~(np.abs(array) < LARGEST_VALUE))[0].tolist()
        value = array[tuple(where)]
        cause = "NaN" if np.isnan(value) else "infinity" if np.isinf(value) else f"{value:g}, too large,"
        raise ValueError(f"{name} contains {cause} at {where}; remove or replace it")
    return array


def as_samples(values: ArrayLike, name: str = "X") -> np.ndarray:
    X = as_numbers(values, name)
    if X.ndim != 2:
        raise ValueError(
            f"{name} must be 2-D (samples, features), got shape {X.shape}. Reshape your data: "
            "reshape(1, -1) makes one sample, reshape(len(X), -1) one row per sample"
        )
    if X.size == 0:
        unit = "feature(s)" if len(X) else "sample(s)"
        raise ValueError(f"{name} is empty: 0 {unit} (shape={X.shape}) while a minimum of 1 is required.")
    return X


def as_column(values: ArrayLike, n_samples: int | None, name: str) -> np.ndarray:
    """One label, group or number per sample."""
    column = np.asarray(values)
    if column.ndim == 2 and column.shape[1] == 1:
        column = column[:, 0]
    if column.ndim != 1:
        raise ValueError(f"{name} must be 1-D, with one value per sample, got shape {column.shape}")
    if n_samples is not None and len(column) != n_samples:
        raise ValueError(f"{name} has {len(column)} values, but there are {n_samples} samples")
    if len(column) == 0:
        raise ValueError(f"{name} is empty")
    if column.dtype.kind in "fO" and (missing := np.flatnonzero(column != column)).size:
        raise ValueError(f"{name} contains NaN at [{missing[0]}]; remove or replace it")
    return column


def as_target(y: ArrayLike, n_samples: int) -> np.ndarray:
    """The y of `fit`."""
    if y is None:
        raise ValueError("fit requires y to be passed, but the target y is None")
    y = np.asarray(y)
    column = as_column(y, n_samples, "y")
    if y.ndim == 2:
        message = "A column-vector y was passed when a 1d array was expected; pass np.ravel(y)"
        warnings.warn(compatible(DataConversionWarning, message), stacklevel=2)
    return column


def encode(values: ArrayLike, n_samples: int | None, name: str) -> tuple[np.ndarray, np.ndarray]:
    """The sorted distinct values, and each sample's index into them."""
    column = as_column(values, n_samples, name)
    try:
        return np.unique(column, return_inverse=True)
    except TypeError:
        raise ValueError(f"{name} mixes types or has missing values; use only text or only numbers") from None


def encode_classes(y: ArrayLike, n_samples: int) -> tuple[np.ndarray, np.ndarray]:
    classes, codes = encode(y, n_samples, "y")
    if classes.dtype.kind == "f" and not (np.isfinite(classes) & (classes == classes.round())).all():
        raise ValueError("y is continuous, but a classifier needs class labels; use SVR for regression")
    if len(classes) < 2:
        raise ValueError(f"y has only one class ({classes[0]}); at least two are needed")
    return classes, codes


def encode_groups(groups: ArrayLike | None, n_samples: int) -> np.ndarray:
    """Each sample's group number. With no groups, every sample is its own."""
    return np.arange(n_samples) if groups is None else encode(groups, n_samples, "groups")[1]


def as_weights(sample_weight: ArrayLike | None, n_samples: int) -> np.ndarray:
    if sample_weight is None:
        return np.ones(n_samples)
    column = as_column(sample_weight, n_samples, "sample_weight")
    weights = as_numbers(column, "sample_weight").astype(np.float64)
    if weights.min() < 0 or weights.max() == 0:
        raise ValueError("sample_weight must not be negative, or zero for every sample")
    return weights


def class_factors(class_weight: ClassWeight, classes: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """The factor on C for each class. "balanced" evens out their `sizes`."""
    if class_weight is None:
        return np.ones(len(classes))
    if class_weight == "balanced":
        return sizes.mean() / sizes
    if not isinstance(class_weight, Mapping):
        raise ValueError(f"class_weight must be None, 'balanced' or a dict, got {class_weight!r}")
    labels = classes.tolist()
    unknown = [label for label in class_weight if label not in labels]
    # A training fold may lack a class, so a spare key is a mistake only if a class is left without one.
    if unknown and any(label not in class_weight for label in labels):
        raise ValueError(f"class_weight names {unknown}, but the classes are {labels}")
    return np.array([positive(class_weight.get(label, 1), f"class_weight[{label!r}]") for label in labels])


class Labelled(NamedTuple):
    """The labels and weights of a classifier's training set."""

    classes: np.ndarray
    codes: np.ndarray  # each sample's index into `classes`
    weights: np.ndarray  # sample weight × class weight
    class_weights: np.ndarray


def labelled(
    y: ArrayLike,
    n_samples: int,
    sample_weight: ArrayLike | None,
    class_weight: ClassWeight,
    *,
    balance_weights: bool = False,
) -> Labelled:
    """In scikit-learn, "balanced" evens out counts of samples in `SVC`, but their weights in `LinearSVC`."""
    classes, codes = encode_classes(as_target(y, n_samples), n_samples)
    weights = as_weights(sample_weight, n_samples)
    totals = np.bincount(codes, weights)
    if not totals.all():
        raise ValueError(f"class {classes[totals.argmin()]} has no sample with a sample_weight above zero")
    factors = class_factors(class_weight, classes, totals if balance_weights else np.bincount(codes))
    return Labelled(classes, codes, weights * factors[codes], factors)


def as_seed(random_state: RandomState) -> int:
    """None is the same as 0. A generator is drawn from, so each fit with it differs."""
    if isinstance(random_state, np.random.RandomState | np.random.Generator):
        return int.from_bytes(random_state.bytes(4))
    return whole(random_state or 0, "random_state", 0)


def flag(value: Any, name: str) -> bool:
    if value not in (True, False):
        raise ValueError(f"{name} must be True or False, got {value!r}")
    return bool(value)


def positive(value: Any, name: str, *, or_zero: bool = False, or_infinite: bool = False) -> float:
    number = float(value) if isinstance(value, Real) else math.nan
    if not (0 < number < math.inf or (or_zero and number == 0) or (or_infinite and number == math.inf)):
        kind = "number" if or_infinite else "finite number"
        raise ValueError(f"{name} must be a {kind} {'from' if or_zero else 'above'} 0, got {value!r}")
    return number


def whole(value: Any, name: str, minimum: int) -> int:
    if not isinstance(value, Integral) or int(value) < minimum:
        raise ValueError(f"{name} must be a whole number from {minimum}, got {value!r}")
    return int(value)
