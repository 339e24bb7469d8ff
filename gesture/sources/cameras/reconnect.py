"""Opens a camera again when it drops or stalls, as one stream whose clock runs on."""

from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import count
from time import monotonic, sleep

from gesture.errors import InputError, UnusableCamera
from gesture.sources.cameras.streams import open_stream
from gesture.sources.frame import Frame, ReadOptions
from gesture.sources.pixels.arrays import AS_FOUND

_FIRST_PAUSE = 0.25  # seconds before another attempt; it doubles with each
_LONGEST_PAUSE = 4.0
_STEADY = 5.0  # seconds that a camera has to last before the pauses start short again
_TICK = 0.5


@dataclass(frozen=True)
class Outage:
    """Stands in for frames while a camera is away, so that the reader can say so, or stop."""

    message: str


def reconnecting(
    source: str, options: ReadOptions = AS_FOUND, *, patient: bool = False
) -> Generator[Frame | Outage, None, None]:
    """A camera's frames, without end.

    Before the first frame, an error is raised, unless `patient` is set and waiting may mend it. Later ones
    are all waited out, since a camera that is starting up may refuse anything.
    """
    indices, began, pause = count(), None, _FIRST_PAUSE
    while True:
        opened = None
        try:
            with closing(open_stream(source, options)) as frames:
                for frame in frames:
                    opened = monotonic() if opened is None else opened
                    began = opened if began is None else began
                    yield replace(frame, index=next(indices), time=opened - began + (frame.time or 0.0))
            outage = Outage("The camera stopped sending.")
        except InputError as error:
            if began is None and (not patient or isinstance(error, UnusableCamera)):
                raise
            outage = Outage(str(error))
        if opened is not None and monotonic() - opened > _STEADY:
            pause = _FIRST_PAUSE
        for waited in count(0, _TICK):
            if waited >= pause:
                break
            yield outage
            sleep(min(_TICK, pause - waited))
        pause = min(2 * pause, _LONGEST_PAUSE)
