"""What a message can tell the user to do, as each front words it: a command, a page, or Python.

A message puts a remedy into an f-string when it is raised, and never at import. A process serves one front,
and its workers and trainings inherit it. So the message is plain text in the right words from the start,
through whatever pipe, file, record or report it then travels.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

FRONT_VARIABLE = "_GESTURE_FRONT"

# The pages' controls that remedies point to.
READING = "How frames are read"
LABELS_FROM, BY_LABEL, BY_PERSON = "Labels from", "Label, then take", "Person, then label"


@contextmanager
def worded_for(front: Literal["command", "page"]) -> Iterator[None]:
    """A front holds this for as long as it runs. Outside it, remedies name Python's keywords."""
    before = os.environ.get(FRONT_VARIABLE, "python")
    os.environ[FRONT_VARIABLE] = front
    try:
        yield
    finally:
        os.environ[FRONT_VARIABLE] = before


@dataclass(frozen=True)
class Remedy:
    command: str
    page: str
    python: str

    def __str__(self) -> str:
        return getattr(self, os.environ.get(FRONT_VARIABLE, "python"))


GIVE_SIZE = Remedy(
    "give --size WxH", f"give its width and height under “{READING}”", "give size=(width, height)"
)
AS_DEPTH, AS_COLOUR = (
    Remedy(f"give --kind {kind}", f"choose the kind “{kind}” under “{READING}”", f'give kind="{kind}"')
    for kind in ("depth", "colour")
)
CHOOSE_LAYOUT = Remedy("give --layout {}", "choose below", "give the layout {}")
USE_FOLDERS = Remedy("use --layout label", f"set “{LABELS_FROM}” to “{BY_LABEL}”", 'use layout="label"')
OPEN_RECORDING = Remedy(
    "classify or watch it instead",
    "open it on the Batch or Live page",
    "read them yourself, and give them to `predict` or `watch`",
)
OPEN_ZIP = Remedy("classify it instead, or unpack it", "open it on the Batch page, or unpack it", "unpack it")
OPEN_TABLE = Remedy("evaluate it instead", "open it on the Evaluate page", "give it to `gesture.evaluate`")
OPEN_CAMERA = Remedy(
    "open it with `gesture watch URL` or `gesture app --camera URL`",
    "start the app with `gesture app --camera URL`",
    "read its frames yourself, and give them to `watch`",
)
SAVE_MEMORY = Remedy(
    "try --jobs 1", "close other programs, or take fewer files at once", "close other programs"
)
MAKE_MODEL = Remedy(
    "make one with `gesture train`", "make one on the Teach page", "make one with `gesture.train`"
)
LEAST_CONFIDENCE = Remedy("--min-confidence", "a least confidence", "min_confidence")
