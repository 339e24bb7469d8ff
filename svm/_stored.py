"""A fitted SVC as plain arrays. People keep these in files, so every later release must read them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from svm._checks import as_numbers, positive
from svm._kernel import Kernel
from svm._probability import Calibration

VERSION = 1
KINDS = {"text": "U", "whole numbers": "iu", "numbers": "iuf", "labels": "biufUS"}


@dataclass(frozen=True)
class StoredSVC:
    kernel: Kernel
    C: float
    classes: np.ndarray
    n_support: np.ndarray
    support_vectors: np.ndarray
    dual_coef: np.ndarray
    intercept: np.ndarray
    calibration: Calibration | None
    feature_names: np.ndarray | None

    def to_arrays(self) -> dict[str, np.ndarray]:
        if not self.kernel.is_formula:
            raise ValueError("a model with a precomputed or callable kernel cannot be stored as arrays")
        classes = np.array(self.classes.tolist() if self.classes.dtype.kind in "OT" else self.classes)
        if classes.dtype.kind not in KINDS["labels"]:
            raise ValueError("only labels that are text or numbers can be stored as arrays")
        arrays = {
            "version": np.array(VERSION),
            "kernel": np.array(self.kernel.function),
            "gamma": np.array(self.kernel.gamma),
            "degree": np.array(self.kernel.degree),
            "coef0": np.array(self.kernel.coef0),
            "C": np.array(self.C),
            "classes": classes,
            "n_support": self.n_support.astype(np.int64),
            "support_vectors": self.support_vectors.astype(np.float32),
            "dual_coef": self.dual_coef.copy(),
            "intercept": self.intercept.copy(),
        }
        if self.calibration is not None:
            arrays["probability_slope"] = self.calibration.slopes.copy()
            arrays["probability_offset"] = self.calibration.offsets.copy()
            arrays["probability_power"] = np.array(self.calibration.power)
        if self.feature_names is not None:
            arrays["feature_names"] = self.feature_names.astype(str)
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> Self:
        version = _read(arrays, "version", "whole numbers").item()
        if version != VERSION:
            raise ValueError(
                f"the stored SVM has version {version}, but this release reads version {VERSION}"
            )
        try:
            return cls._from_version_1(arrays)
        except ValueError as error:
            raise ValueError(f"the stored SVM is damaged: {error}") from None

    @classmethod
    def _from_version_1(cls, arrays: Mapping[str, np.ndarray]) -> Self:
        def numbers(key: str, *shape: int | None, dtype: type = np.float64) -> np.ndarray:
            return as_numbers(_read(arrays, key, "numbers", *shape), key).astype(dtype)

        classes = _read(arrays, "classes", "labels", None).copy()
        if len(classes) < 2 or len(np.unique(classes)) < len(classes):
            raise ValueError("classes must hold two or more labels, all different")
        n_pairs = len(classes) * (len(classes) - 1) // 2
        n_support = _read(arrays, "n_support", "whole numbers", len(classes)).astype(np.int64)
        vectors = numbers("support_vectors", sum(n_support.tolist()), None, dtype=np.float32)
        if n_support.min() < 0 or vectors.shape[1] == 0:
            raise ValueError("n_support is negative, or support_vectors has no features")

        function = _read(arrays, "kernel", "text").item()
        if not Kernel(function).is_formula:
            raise ValueError(f"unknown kernel {function!r}")
        degree = _read(arrays, "degree", "whole numbers").item()
        kernel = Kernel.for_data(vectors, function, numbers("gamma").item(), degree, numbers("coef0").item())

        calibration = None
        if any(f"probability_{part}" in arrays for part in ("slope", "offset", "power")):
            power = positive(numbers("probability_power").item(), "probability_power")
            slopes, offsets = numbers("probability_slope", n_pairs), numbers("probability_offset", n_pairs)
            calibration = Calibration(slopes, offsets, power)
        C = positive(_read(arrays, "C", "numbers").item(), "C", or_infinite=True)
        dual_coef = numbers("dual_coef", len(classes) - 1, len(vectors))
        intercept, names = numbers("intercept", n_pairs), None
        if "feature_names" in arrays:
            names = _read(arrays, "feature_names", "text", vectors.shape[1]).astype(object)
        return cls(kernel, C, classes, n_support, vectors, dual_coef, intercept, calibration, names)


def _read(arrays: Mapping[str, np.ndarray], key: str, kind: str, *shape: int | None) -> np.ndarray:
    """The array, if it has this kind and shape. A length of None may be anything."""
    if key not in arrays:
        raise ValueError(f"the array {key!r} is missing")
    array = np.asarray(arrays[key])
    if array.dtype.kind not in KINDS[kind]:
        raise ValueError(f"{key} must hold {kind}, got {array.dtype}")
    if array.ndim != len(shape) or any(n not in (None, m) for n, m in zip(shape, array.shape, strict=True)):
        raise ValueError(f"{key} must have shape {str(shape).replace('None', 'any')}, got {array.shape}")
    return array
