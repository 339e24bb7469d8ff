"""The public functions. Like `Recognizer`, they take what the caller gives, and pass it on."""

import warnings
from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from gesture.errors import InputError
from gesture.recognizer import Recognizer
from gesture.sources.frame import Kind, Near, ReadOptions
from gesture.training.report import Skipped
from gesture.training.teach import teach

Location = str | PathLike[str]


def train(
    dirs: Location | Iterable[Location],
    *,
    extend: bool = False,
    model: Location | Recognizer | None = None,
    kind: Kind | None = None,
    near: Near | None = None,
    size: tuple[int, int] | None = None,
) -> Recognizer:
    """Learns the gestures in one or more folders laid out as `<label>/[<take>/]<file>`.

    With `extend`, the result also keeps the gestures of `model`, which is the shipped one by default.
    `kind`, `near` and `size` overrule how frames are read. Each file that can't be used gives a warning.
    """
    if model is not None and not extend:
        raise InputError("`model` is the model to extend, so it needs extend=True")
    base = None
    if extend:
        base = model if isinstance(model, Recognizer) else Recognizer.load(model)
    folders = [Path(dirs)] if isinstance(dirs, str | PathLike) else [Path(folder) for folder in dirs]
    skipped: list[Skipped] = []
    try:
        taught = teach(folders, base, ReadOptions(kind, near, size), on_skipped=skipped.append)
        return Recognizer(taught.classifiers)
    finally:
        for file in skipped:
            warnings.warn(f"skipped {file.path}: {file.reason}", stacklevel=2)
