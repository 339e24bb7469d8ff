"""Lists a labelled set, with a model at hand to tell its gestures from its people and takes."""

import logging
from collections import deque
from collections.abc import Collection
from contextlib import closing, suppress
from functools import cache
from itertools import islice
from pathlib import Path

from gesture.errors import InputError
from gesture.model.model import Model
from gesture.sources import read_frames
from gesture.sources.datasets.entry import Layout
from gesture.sources.datasets.gather import Inputs, gather_labelled
from gesture.sources.datasets.trees import Given
from gesture.sources.frame import ReadOptions
from gesture.sources.pixels.arrays import AS_FOUND

_LEAD_FRAMES = 15  # of a recording, in which the hand is still being raised


def labelled_inputs(
    given: Given,
    layout: Layout | None = None,
    model: Model | None = None,
    options: ReadOptions = AS_FOUND,
    known: Collection[str] = (),
    keep_unlabelled: bool = False,
) -> Inputs:
    """`gather_labelled`, by the labels of `model` and `known`. Without a model, the shipped one looks."""
    viewer = cache(lambda: model or Model.load())

    @cache
    def guess(file: Path) -> str | None:
        with suppress(InputError), closing(read_frames(file, options)) as frames:
            for frame in deque(islice(frames, _LEAD_FRAMES), 1):
                return viewer().examine(frame)[0][0].label
        return None

    inputs = gather_labelled(
        given, layout, [*known, *(model.labels if model else ())], guess, keep_unlabelled
    )
    logging.getLogger("gesture").info(inputs.summary)
    return inputs
