"""`gesture watch`: a line for every held gesture, as it happens."""

import json
import sys
from collections.abc import Iterable, Iterator
from contextlib import closing
from typing import Annotated

import typer

from gesture.batch.records import printable
from gesture.cli.options import SOME_FAILED, KindOption, ModelOption, NearOption, read_options, say
from gesture.errors import GestureError
from gesture.sources.frame import Frame


def watch(
    source: Annotated[
        str,
        typer.Argument(
            metavar="SOURCE", help='A video, a RealSense recording, a camera number or "realsense".'
        ),
    ],
    model: ModelOption = None,
    kind: KindOption = None,
    near: NearOption = None,
) -> None:
    """Print one JSON line for each gesture that is held in front of a camera or in a video."""
    from gesture.recognizer import Recognizer
    from gesture.sources import open_stream
    from gesture.streaming.stream import watch as held_gestures

    recognizer = Recognizer.load(model)
    judged = 0

    def counted(frames: Iterable[Frame]) -> Iterator[Frame]:
        nonlocal judged
        for frame in frames:
            yield frame
            judged += 1
            if judged == 1 and sys.stderr.isatty():
                say(printable(f"Watching {source} ({frame.kind}). Hold a gesture; Ctrl+C stops."))

    try:
        with closing(open_stream(source, read_options(kind, near, None))) as frames:
            for held in held_gestures(recognizer, counted(frames)):
                record = {
                    "time": round(held.time, 3),
                    "label": held.label,
                    "confidence": round(held.confidence, 4),
                }
                print(json.dumps(record), flush=True)
    except GestureError as error:
        if not judged:
            raise
        say(printable(f"gesture: {error}"))
        raise typer.Exit(SOME_FAILED) from None
