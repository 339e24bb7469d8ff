"""The sources that the app plays itself, each at its own pace: the samples and an uploaded video."""

import time
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import replace
from itertools import chain, count, cycle, islice, zip_longest
from pathlib import Path

from streamlit.typing import UploadedFile

from gesture.bundled import bundled
from gesture.errors import InputError
from gesture.sources import open_stream, read_frame
from gesture.sources.datasets.gather import gather_labelled
from gesture.sources.frame import Frame, ReadOptions
from gesture.sources.readers.files import is_recording
from gesture.ui.components.uploads import saved_uploads
from gesture.ui.live.tab import Tab

Frames = Generator[Frame, None, None]

_SAMPLE_RATE = 15  # frames a second
_FRAMES_A_SAMPLE = 24


def sample_files() -> dict[str, list[Path]]:
    """The bundled samples, by label."""
    files: dict[str, list[Path]] = {}
    for file in gather_labelled([bundled("samples")]).entries:
        files.setdefault(file.label, []).append(file.path)
    return files


def replay_samples(tab: Tab) -> Frames:
    """For ever, counting from 1 to 5, each held as a person would hold it. `tab` keeps the place."""
    first = tab.samples_played  # The connection before this one may still read a sample while it closes.

    def held() -> Iterator[Frame]:
        ticks = count(first * _FRAMES_A_SAMPLE)
        in_turn = chain.from_iterable(zip_longest(*sample_files().values()))
        for played, path in islice(enumerate(cycle(filter(None, in_turn)), 1), first, None):
            frame = read_frame(path)
            tab.samples_played = played
            for tick in islice(ticks, _FRAMES_A_SAMPLE):
                yield replace(frame, index=tick, time=tick / _SAMPLE_RATE)

    return _paced(held())


def play_video(upload: UploadedFile, reading: ReadOptions, loops: bool) -> Frames:
    """Drops no frame, so that it enters the same gestures as `gesture watch`."""
    with saved_uploads([upload]) as paths:
        if len(paths) != 1 or not is_recording(paths[0]):
            raise InputError(
                f"{upload.name}: not a video or a recording. The Stages page takes single frames"
            )
        while True:
            with closing(open_stream(paths[0], reading)) as frames:
                yield from _paced(frames)
            if not loops:
                return


def _paced(frames: Iterator[Frame]) -> Frames:
    """No faster than the frames' own times, and without a rush after a delay."""
    start = None
    for frame in frames:
        now, due = time.monotonic(), frame.time or 0.0
        start = now - due if start is None else max(start, now - due)
        time.sleep(min(max(start + due - now, 0), 1))
        yield frame
