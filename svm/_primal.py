"""Two solvers for the linear SVM's primal problem,

    minimise  ½‖w‖² + Σ costᵢ max(0, 1 − yᵢ (w·xᵢ + b)).

Mini-batch gradient steps come near the optimum quickly, but under a large C they crawl from there on.
The method of multipliers then finishes. Its multipliers are the dual problem's α, whose objective lies
below the optimum, so the gap between the two objectives says how far there is still to go.
"""

from collections.abc import Callable

import numpy as np

MOMENTUM = 0.9
FEWEST_STEPS_PER_ROUND = 100
MOST_NEWTON_STEPS = 50  # a round
PENALTY_GROWTH = 4  # a round
FIRST_STIFFNESS = 1000  # the most that penalty × ‖x‖² starts at
INEXACTNESS = 1e-3  # the share of the duality gap that a round may leave to its own unfinished work
LEAST_RIDGE = 1e-13  # as a share of a matrix's diagonal: rounding would swallow less


class Objective:
    """One machine's problem, and the best point (w, b) that has been offered for it."""

    def __init__(self, X: np.ndarray, signs: np.ndarray, costs: np.ndarray) -> None:
        self.X, self.signs, self.costs = X, signs, costs
        self.best, self.value = np.zeros(X.shape[1] + 1), float(costs.sum())
        self.bound = 0.0  # no point has a lower value

    @property
    def gap(self) -> float:
        """The most by which `value` can exceed the optimum, as a share of `value`."""
        return 1 - self.bound / self.value

    def margins(self, point: np.ndarray) -> np.ndarray:
        """y f(x) of each sample."""
        return self.signs * (self.X @ point[:-1] + point[-1])

    def offer(self, point: np.ndarray, margins: np.ndarray) -> None:
        """Its best multiple is tried: under a large C, a margin of 0.999 in place of 1 costs a lot."""
        square, pulls = point[:-1] @ point[:-1], self.costs * margins
        scale = _minimum(lambda scale: scale * square - pulls @ (scale * margins < 1))
        value = scale**2 * square / 2 + self.costs @ np.maximum(0, 1 - scale * margins)
        if value < self.value:
            self.best, self.value = scale * point, float(value)

    def offer_dual(self, alpha: np.ndarray) -> None:
        """The dual needs Σ α y = 0, so the class with the larger sum is scaled down."""
        sums = np.bincount(self.signs > 0, alpha, 2)
        if sums.min() > 0:
            alpha = alpha * np.where(self.signs > 0, sums.min() / sums[1], sums.min() / sums[0])
            w = (alpha * self.signs) @ self.X
            self.bound = max(self.bound, float(alpha.sum() - w @ w / 2))


class Descent:
    """Gradient descent with momentum on all machines at once. A column of `point` is one machine's (w, b)."""

    def __init__(self, X: np.ndarray, signs: np.ndarray, costs: np.ndarray) -> None:
        self.X, self.signs = X, signs.astype(X.dtype)
        # The steps follow the objective over Σ cost: ½ λ‖w‖² plus the mean hinge loss.
        self.decay = float(1 / costs.sum())
        self.pulls = (signs * (costs / costs.mean())[:, None]).astype(X.dtype)
        # A step in proportion to 1 / variance makes the features' units matter little.
        variance = np.einsum("ij,ij->j", X, X) / len(X)
        self.rates = np.append(1 / (variance + self.decay * X.shape[1] ** 0.5) / X.shape[1] ** 0.5, 1)
        self.rates = self.rates[:, None].astype(X.dtype)
        self.point = np.zeros((X.shape[1] + 1, signs.shape[1]), X.dtype)
        self.velocity = np.zeros_like(self.point)

    def gradient(self, batch: np.ndarray) -> np.ndarray:
        X, w, b = self.X[batch], self.point[:-1], self.point[-1]
        inside_margin = self.signs[batch] * (X @ w + b) < 1
        pulls = self.pulls[batch] * inside_margin / len(batch)
        return np.vstack([self.decay * w - X.T @ pulls, -pulls.sum(axis=0)])

    def run_round(self, step: float, batch_size: int, rng: np.random.Generator) -> np.ndarray:
        """Take a round of steps. Returns their mean, which cancels most of the batches' noise."""
        total, count, rates = np.zeros(self.point.shape), 0, step * self.rates
        while count < FEWEST_STEPS_PER_ROUND:
            for batch in np.array_split(rng.permutation(len(self.X)), -(-len(self.X) // batch_size)):
                self.velocity *= MOMENTUM
                self.velocity -= rates * self.gradient(batch)
                self.point += self.velocity
                total += self.point
                count += 1
        return total / count


class Multipliers:
    """The augmented Lagrangian method, for one machine.

    With α(w, b) = clip(α + penalty × (1 − y f(x)), 0, cost), the hinge's corner is rounded off, and the
    gradient is (w − Σ α y x, −Σ α y). A round brings that to zero by Newton's method, and keeps the α there.
    A higher penalty leaves a sharper corner: fewer rounds are needed, but more steps in each.
    """

    def __init__(self, objective: Objective) -> None:
        self.objective, self.point = objective, objective.best.copy()
        self.alpha = np.zeros(len(objective.X))
        self.spread = float(np.vdot(objective.X, objective.X)) / len(objective.X)  # the mean ‖x‖²
        # The α of samples near the margin sum to about the objective.
        usual_alpha = objective.value / max(int(np.sum(objective.margins(self.point) < 1.1)), 1)
        self.penalty = 1 / max(1 / (PENALTY_GROWTH * usual_alpha), self.spread / FIRST_STIFFNESS)

    def run_round(self) -> None:
        objective, costs = self.objective, self.objective.costs
        margins = objective.margins(self.point)
        enough = INEXACTNESS * objective.gap * objective.value
        for steps in range(MOST_NEWTON_STEPS):
            unclipped = self.alpha + self.penalty * (1 - margins)
            alpha = np.clip(unclipped, 0, costs)
            down_w, down_b = (
                (alpha * objective.signs) @ objective.X - self.point[:-1],
                alpha @ objective.signs,
            )
            # About what the dual objective loses if the round ends here.
            if steps and down_w @ down_w + self.spread * down_b**2 + abs(down_b) <= enough:
                self.alpha, self.penalty = alpha, self.penalty * PENALTY_GROWTH
                break
            direction = self._newton_direction((unclipped > 0) & (unclipped < costs), down_w, down_b)
            change = objective.margins(direction)
            step = self._line_search(direction[:-1], unclipped, change)
            self.point += step * direction
            margins += step * change
        else:
            self.penalty /= PENALTY_GROWTH
        objective.offer(self.point, objective.margins(self.point))
        objective.offer_dual(self.alpha)

    def _newton_direction(self, is_free: np.ndarray, down_w: np.ndarray, down_b: float) -> np.ndarray:
        """Only the samples whose α is between its bounds add to the Hessian."""
        free = self.objective.X[is_free]
        count = max(len(free), 1)
        # Measured from their mean, b drops out of the equations for w.
        mean = free.sum(axis=0) / count
        free -= mean
        w = _solve_ridge(free, self.penalty, down_w - mean * down_b)
        return np.append(w, down_b / (self.penalty * count) - mean @ w)

    def _line_search(self, direction: np.ndarray, unclipped: np.ndarray, change: np.ndarray) -> float:
        along, square, rate = self.point[:-1] @ direction, direction @ direction, self.penalty * change
        costs = self.objective.costs
        return _minimum(
            lambda step: along + step * square - np.clip(unclipped - step * rate, 0, costs) @ change
        )


def _solve_ridge(rows: np.ndarray, penalty: float, target: np.ndarray) -> np.ndarray:
    """(I + penalty × rowsᵀ rows)⁻¹ target. With fewer rows than columns, by Woodbury's identity."""
    is_wide = len(rows) < rows.shape[1]
    matrix = rows @ rows.T if is_wide else rows.T @ rows
    np.fill_diagonal(matrix, matrix.diagonal() * (1 + LEAST_RIDGE) + 1 / penalty)
    if is_wide:
        return target - np.linalg.solve(matrix, rows @ target) @ rows
    return np.linalg.solve(matrix, target / penalty)


def _minimum(slope: Callable[[float], float]) -> float:
    """Where, from 0 on, a convex function is least: just past the point at which its slope turns."""
    low, high = 0.0, 1.0
    while slope(high) < 0:
        low, high = high, 2 * high
    for _ in range(40):
        middle = (low + high) / 2
        low, high = (middle, high) if slope(middle) < 0 else (low, middle)
    return high
