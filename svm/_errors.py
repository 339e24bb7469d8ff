"""What can go wrong, beyond plain bad input."""

import sys
from functools import cache
from typing import Any


class NotFittedError(ValueError, AttributeError):
    """The model was used before `fit`."""


class NotSeparableError(ValueError):
    """A hard margin was asked for, but the classes overlap."""


class ConvergenceWarning(UserWarning):
    """Training stopped before it reached the optimum."""


class DataConversionWarning(UserWarning):
    """Input came in another shape than expected, and was converted."""


def compatible(kind: type, *args: Any) -> Any:
    """`kind(*args)`, which scikit-learn's class of the same name catches and filters too.

    Nobody can name that class before they have imported it, so it need never be imported here.
    """
    theirs = getattr(sys.modules.get("sklearn.exceptions"), kind.__name__, None)
    return (_joined(kind, theirs) if theirs else kind)(*args)


@cache
def _joined(ours: type, theirs: type) -> type:
    def reduce(self: Exception) -> tuple[Any, ...]:  # pickle could not find this class by its name
        return compatible, (ours, *self.args)

    return type(ours.__name__, (ours, theirs), {"__module__": ours.__module__, "__reduce__": reduce})
