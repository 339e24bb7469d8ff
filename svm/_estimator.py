"""scikit-learn's estimator protocol, for dataclasses whose fields are the parameters."""

from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from svm._checks import as_column, as_samples, as_weights
from svm._columns import check_names, column_names
from svm._errors import NotFittedError, compatible


@dataclass(eq=False)
class Estimator:
    def get_params(self, deep: bool = True) -> dict[str, Any]:
        params = {field.name: getattr(self, field.name) for field in fields(self)}
        for name, value in list(params.items()):
            if deep and isinstance(value, Estimator):
                params |= {f"{name}__{key}": inner for key, inner in value.get_params().items()}
        return params

    def set_params(self, **params: Any) -> Self:
        for key in sorted(params):  # "estimator" before "estimator__C"
            if key not in (known := self.get_params()):
                raise ValueError(f"{type(self).__name__} has no parameter {key!r}; it has {', '.join(known)}")
            name, _, inner = key.partition("__")
            if inner:
                getattr(self, name).set_params(**{inner: params[key]})
            else:
                setattr(self, name, params[key])
        return self

    def __repr__(self) -> str:
        changed = (f for f in fields(self) if repr(getattr(self, f.name)) != repr(f.default))
        return f"{type(self).__name__}({', '.join(f'{f.name}={getattr(self, f.name)!r}' for f in changed)})"

    def __sklearn_is_fitted__(self) -> bool:
        return "n_features_in_" in vars(self)

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import Tags, TargetTags  # only scikit-learn calls this

        tags = Tags(estimator_type=None, target_tags=TargetTags(required=True))
        tags.input_tags.pairwise = getattr(self, "kernel", None) == "precomputed"
        return tags

    def _begin_fit(self, X: ArrayLike) -> np.ndarray:
        """X as an array. Drops the fitted state, so that a fit that fails leaves no mix of old and new."""
        for name in [name for name in vars(self) if name.endswith("_")]:
            delattr(self, name)
        if (names := column_names(X)) is not None:
            self.feature_names_in_ = names
        return as_samples(X)

    def _require_fit(self) -> None:
        if not self.__sklearn_is_fitted__():
            message = f"this {type(self).__name__} is not fitted yet; call fit(X, y) first"
            raise compatible(NotFittedError, message)

    def _query(self, X: ArrayLike) -> np.ndarray:
        self._require_fit()
        model, expected = type(self).__name__, vars(self)["n_features_in_"]
        check_names(column_names(X), vars(self).get("feature_names_in_"), model)
        samples = as_samples(X)
        if (count := samples.shape[1]) != expected:
            raise ValueError(f"X has {count} features, but {model} is expecting {expected} features as input")
        return samples


class Classifier(Estimator):
    classes_: np.ndarray

    def _scores(self, X: ArrayLike) -> np.ndarray:
        """f(x) of each class against the rest: (samples, machines)."""
        raise NotImplementedError

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """f(x) for each class. Two classes give one value a sample, positive for `classes_[1]`."""
        scores = self._scores(X)
        return scores[:, 0] if len(self.classes_) == 2 else scores

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The class with the highest decision value."""
        scores = self.decision_function(X)
        return self.classes_[scores.argmax(axis=1) if scores.ndim == 2 else (scores > 0).astype(np.intp)]

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """The accuracy."""
        predicted = self.predict(X)
        correct = predicted == as_column(y, len(predicted), "y")
        return float(np.average(correct, weights=as_weights(sample_weight, len(correct))))

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags

        tags = super().__sklearn_tags__()
        tags.estimator_type, tags.classifier_tags = "classifier", ClassifierTags()
        return tags


def unfitted_copy(estimator: Any) -> Any:
    return type(estimator)(**estimator.get_params(deep=False))


def margin_width(square_norms: np.ndarray) -> np.ndarray:
    """2 / ‖w‖. Rounding, or a kernel that fails Mercer's condition, can put ‖w‖² below 0."""
    with np.errstate(divide="ignore"):
        return 2 / np.sqrt(np.maximum(square_norms, 0))


def rest_signs(codes: np.ndarray, n_classes: int) -> np.ndarray:
    """±1 labels (machines, samples) of each class against the rest. Two classes need one machine."""
    positives = np.arange(n_classes) if n_classes > 2 else np.array([1])
    return np.where(codes == positives[:, None], 1.0, -1.0)
