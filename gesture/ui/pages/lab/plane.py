"""Two classes in a plane, with an SVM's boundary and margin. templates/plane.html draws it."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from skimage.measure import find_contours

from gesture.ui.pages.lab.experiment import Settings, Unworkable, fit
from svm import SVC, OneVsRestSVC, check_mercer, kernel_matrix

SIZE = np.array([360, 280])  # of the picture, in its own units
_BORDER = 18
_GRID_STEP = 4


@dataclass(frozen=True)
class Plane:
    places: np.ndarray  # (samples, 2) in the picture
    decisions: np.ndarray | None = None  # f(x) of each sample, positive for the second class
    alphas: np.ndarray | None = None
    regions: dict[int, dict[int, list[np.ndarray]]] | None = None  # [side][level]: where side × f > level
    problem: str | None = None  # why there is no boundary


def principal_components(X: np.ndarray) -> tuple[np.ndarray, float]:
    """The samples along the two directions in which they vary most, and the share of variance in those."""
    centred = X - X.mean(axis=0)
    points, variances = _main_axes(centred @ centred.T, 2)
    return points, float(variances.sum() / max(np.square(centred).sum(), 1e-12))


def input_plane(settings: Settings, points: np.ndarray, y: np.ndarray) -> Plane:
    """An SVM that is trained on the 2-D `points` themselves."""
    view = _View.around(points, same_scale=True)
    try:
        model = fit(replace(settings, one_vs_rest=False), points, y)
    except Unworkable as reason:
        return Plane(view.places(points), problem=str(reason))
    regions = view.regions(model.decision_function)
    return Plane(view.places(points), model.decision_function(points), _alphas(model, len(y)), regions)


def feature_plane(settings: Settings, X: np.ndarray, y: np.ndarray) -> Plane:
    """The kernel's feature space, seen along the boundary of the SVM that is trained on all of X.

    Across runs f(x), which is the direction of w. Up runs the largest variance at right angles to w,
    found from the kernel matrix alone, as in kernel PCA. Raises Unworkable.
    """
    model = fit(replace(settings, one_vs_rest=False), X, y)
    K = kernel_matrix(X, **settings.kernel_arguments)
    if not check_mercer(K):
        raise Unworkable("On these samples this kernel fails Mercer's condition, so it has no feature space.")
    decisions = model.decision_function(X)
    K = K - K.mean(axis=0) - K.mean(axis=1, keepdims=True) + K.mean()
    width = np.nan_to_num(model.margin_[0], posinf=0)  # w is 0 if the classes are the same points
    along_w = (decisions - decisions.mean()) * width / 2
    points = np.column_stack([decisions, _main_axes(K - np.outer(along_w, along_w), 1)[0]])
    view = _View.around(np.vstack([points, [[-1, 0], [1, 0]]]), same_scale=False)
    return Plane(view.places(points), decisions, _alphas(model, len(y)), view.regions(lambda at: at[:, 0]))


def _main_axes(products: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Coordinates along the largest axes, and their sums of squares, from centred inner products."""
    values, vectors = np.linalg.eigh(products.astype(float))
    values, vectors = np.maximum(values[: -count - 1 : -1], 0), vectors[:, : -count - 1 : -1]
    # An axis's sign is arbitrary. Fixing it keeps the picture from flipping between settings.
    return vectors * np.where(vectors[0] < 0, -1, 1) * np.sqrt(values), values


def _alphas(model: SVC | OneVsRestSVC, count: int) -> np.ndarray:
    alphas = np.zeros(count)
    alphas[model.support_] = np.abs(model.dual_coef_[0])
    return alphas


@dataclass(frozen=True)
class _View:
    centre: np.ndarray
    scale: np.ndarray  # the picture's units for one of the plane's; its y runs down

    @classmethod
    def around(cls, points: np.ndarray, same_scale: bool) -> "_View":
        scale = (SIZE - 2 * _BORDER) / np.maximum(np.ptp(points, axis=0), 1e-6)
        centre = (points.min(axis=0) + points.max(axis=0)) / 2
        return cls(centre, (scale.min() if same_scale else scale) * np.array([1, -1]))

    def places(self, points: np.ndarray) -> np.ndarray:
        return (points - self.centre) * self.scale + SIZE / 2

    def regions(self, f: Callable[[np.ndarray], np.ndarray]) -> dict[int, dict[int, list[np.ndarray]]]:
        across, down = (np.arange(-_GRID_STEP, side + 2 * _GRID_STEP, _GRID_STEP) for side in SIZE)
        grid = np.stack(np.meshgrid(across, down, indexing="ij"), axis=-1)
        values = f((grid.reshape(-1, 2) - SIZE / 2) / self.scale + self.centre).reshape(grid.shape[:2])

        def outlines(heights: np.ndarray, level: int) -> list[np.ndarray]:
            # A low rim, out of sight, closes the outlines that leave the picture.
            found = find_contours(np.pad(heights, 1, constant_values=-1), level)
            return [(outline - 2) * _GRID_STEP for outline in found]

        return {side: {level: outlines(side * values, level) for level in (0, 1)} for side in (-1, 1)}
