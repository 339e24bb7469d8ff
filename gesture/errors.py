"""Errors whose message is written for the user: one line that names the cause."""


class GestureError(Exception):
    """Base of every error that this package raises on purpose."""


class InputError(GestureError, ValueError):
    """A file, array, folder or camera can't be used."""


class UnusableCamera(InputError):
    """A camera can't be opened, and trying again won't change that."""


class ModelError(GestureError):
    """A model, or the networks that find a hand in colour frames, can't be used."""


def reason(error: OSError) -> str:
    """The system's own words, to follow a file's name. Not every OSError has a `strerror`."""
    return (error.strerror or str(error)).lower()
