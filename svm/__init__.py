"""Support vector machines on NumPy and numba. Only the names in `__all__` are public."""

from svm._errors import ConvergenceWarning, NotFittedError, NotSeparableError
from svm._svc import SVC

__all__ = ["SVC", "ConvergenceWarning", "NotFittedError", "NotSeparableError"]
