"""Support vector machines on NumPy and numba. Only the names in `__all__` are public."""

from svm import metrics, model_selection
from svm._assembly import PairMachine
from svm._errors import ConvergenceWarning, NotFittedError, NotSeparableError
from svm._libsvm import read_libsvm
from svm._linear import LinearSVC
from svm._mercer import MercerCheck, check_mercer, kernel_matrix
from svm._one_vs_rest import OneVsRestSVC
from svm._scaling import Standardized
from svm._svc import SVC
from svm._svr import SVR

__all__ = [
    "SVC",
    "SVR",
    "ConvergenceWarning",
    "LinearSVC",
    "MercerCheck",
    "NotFittedError",
    "NotSeparableError",
    "OneVsRestSVC",
    "PairMachine",
    "Standardized",
    "check_mercer",
    "kernel_matrix",
    "metrics",
    "model_selection",
    "read_libsvm",
]
