"""Sequential minimal optimisation: the compiled inner loops.

Every dual problem in this library has the form

    maximise    Σ tᵢ βᵢ − ½ Σ Σ βᵢ βⱼ K(xᵢ, xⱼ)
    subject to  Σ βᵢ = 0  and  lowᵢ ≤ βᵢ ≤ highᵢ.

For a classifier, βᵢ = yᵢ αᵢ and tᵢ = yᵢ. The gradient is gᵢ = tᵢ − Σ βⱼ K(xᵢ, xⱼ). The sum stays zero
if one variable rises by as much as another falls, which pays while the first has the larger gradient.
So β is optimal (the KKT conditions) when no variable that can rise has a larger gradient than one
that can fall. The pair is chosen by the second-order rule of Fan, Chen and Lin (JMLR 6, 2005).

All compiled code stays in this file, because numba's cache does not notice edits to other files.
"""

import numpy as np

from svm._compiled import compiled

# Stands in for a curvature that is not positive: duplicate points, or a kernel that fails Mercer's
# condition. The step then runs to a bound, and the objective still rises.
FLAT = 1e-12


@compiled(error_model="numpy")
def _largest(values: np.ndarray) -> float:
    """The maximum, from four running maxima that do not wait for one another."""
    a = b = c = d = -np.inf
    whole = len(values) // 4
    for k in range(whole):
        a, b = max(a, values[4 * k]), max(b, values[4 * k + 1])
        c, d = max(c, values[4 * k + 2]), max(d, values[4 * k + 3])
    for k in range(4 * whole, len(values)):
        a = max(a, values[k])
    return max(a, b, c, d)


@compiled(error_model="numpy")
def _argmax(values: np.ndarray) -> int:
    """Where the maximum first occurs, or −1 if there is none. Faster than numba's `np.argmax`."""
    largest = _largest(values)
    for k in range(len(values)):
        if values[k] == largest:
            return k
    return -1


@compiled(error_model="numpy")
def optimise(
    matrix: np.ndarray,
    slot: np.ndarray,
    column: np.ndarray,
    diagonal: np.ndarray,
    beta: np.ndarray,
    gradient: np.ndarray,
    low: np.ndarray,
    high: np.ndarray,
    tol: float,
    max_steps: int,
) -> int:
    """Improve `beta` and update `gradient` in place. Returns the number of steps taken."""
    size = len(beta)
    # Adding 0 or ∓∞ to the gradient masks a variable, with no branch for the processor to mispredict.
    rise_mask, fall_mask, own = np.empty(size), np.empty(size), np.empty(size)
    for k in range(size):
        rise_mask[k] = 0.0 if beta[k] < high[k] else -np.inf
        fall_mask[k] = 0.0 if beta[k] > low[k] else np.inf
        own[k] = diagonal[column[k]]
    row_i, score = np.empty(size), np.empty(size)

    # Each loop over k does one simple thing, so that the compiler can do several k at a time.
    for steps in range(max_steps):
        for k in range(size):
            score[k] = gradient[k] + rise_mask[k]
        i = _argmax(score)
        if i < 0:
            return steps
        top = score[i]
        for k in range(size):
            score[k] = max(top - gradient[k] - fall_mask[k], 0.0)  # the slope, with k as the partner
        if _largest(score) < tol:
            return steps

        # The partner that gains the most: slope² / curvature.
        source = matrix[slot[column[i]]]
        for k in range(size):
            row_i[k] = source[np.uintp(column[k])]
        for k in range(size):
            score[k] = score[k] * score[k] / max(own[i] + own[k] - 2 * row_i[k], FLAT)
        j = _argmax(score)
        if j < 0 or score[j] == 0:
            return steps

        room_i, room_j = high[i] - beta[i], beta[j] - low[j]
        step = min((top - gradient[j]) / max(own[i] + own[j] - 2 * row_i[j], FLAT), room_i, room_j)
        beta[i] = high[i] if step == room_i else beta[i] + step
        beta[j] = low[j] if step == room_j else beta[j] - step
        for k in (i, j):
            rise_mask[k] = 0.0 if beta[k] < high[k] else -np.inf
            fall_mask[k] = 0.0 if beta[k] > low[k] else np.inf

        source = matrix[slot[column[j]]]
        for k in range(size):
            gradient[k] -= step * (row_i[k] - source[np.uintp(column[k])])
    return max_steps


@compiled(error_model="numpy")
def survey(
    beta: np.ndarray, gradient: np.ndarray, low: np.ndarray, high: np.ndarray
) -> tuple[float, float, np.ndarray]:
    """How far the KKT conditions are from holding, the intercept, and the variables that break them."""
    top, bottom, free_sum, free_count = -np.inf, np.inf, 0.0, 0
    for k in range(len(beta)):
        if beta[k] < high[k]:
            top = max(top, gradient[k])
        if beta[k] > low[k]:
            bottom = min(bottom, gradient[k])
        if low[k] < beta[k] < high[k]:
            free_sum += gradient[k]
            free_count += 1

    violators, count = np.empty(len(beta), np.intp), 0
    for k in range(len(beta)):
        if (beta[k] < high[k] and gradient[k] >= bottom) or (beta[k] > low[k] and gradient[k] <= top):
            violators[count] = k
            count += 1
    # A free variable's point lies on the margin, where f(x) = t, so its gradient is the intercept.
    intercept = free_sum / free_count if free_count else (top + bottom) / 2
    return top - bottom, intercept, violators[:count]


@compiled(error_model="numpy")
def subtract_rows(
    matrix: np.ndarray, slots: np.ndarray, amounts: np.ndarray, column: np.ndarray, gradient: np.ndarray
) -> None:
    """gradient −= Σ amount × row."""
    for i in range(len(slots)):
        if amounts[i] != 0:
            source, amount = matrix[slots[i]], amounts[i]
            for k in range(len(gradient)):
                gradient[k] -= amount * source[np.uintp(column[k])]
