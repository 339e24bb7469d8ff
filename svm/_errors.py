"""What can go wrong, beyond plain bad input."""


class NotFittedError(ValueError, AttributeError):
    """The model was used before `fit`."""


class NotSeparableError(ValueError):
    """A hard margin was asked for, but the classes overlap."""


class ConvergenceWarning(UserWarning):
    """Training stopped before it reached the optimum."""
