"""The frames that a user has corrected. A frame is known by its pixels, whatever run or file it came in."""

from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from gesture.errors import InputError
from gesture.model.prediction import NONE, OTHER
from gesture.model.seen import digest
from gesture.sources import read_frame, walk
from gesture.sources.frame import Frame, Kind, ReadOptions
from gesture.storage.workspace import CORRECTIONS, Workspace


class FrameId(NamedTuple):
    kind: Kind
    digest: bytes


def frame_id(frame: Frame) -> FrameId:
    return FrameId(frame.kind, digest(frame))


def corrected_labels(workspace: Workspace, frames: set[FrameId]) -> dict[FrameId, str]:
    """The label that each of `frames` was last corrected to, if it was."""
    return {frame: file.parent.parent.name for frame, file in _stored(workspace, frames)}


def correct(workspace: Workspace, frame: Frame, label: str) -> None:
    """Stores `frame` under `label` alone. An earlier correction of it goes to the trash."""
    if workspace.checked_label(label) == NONE:
        raise InputError(
            f'"{NONE}" stands for a frame without a hand, and can\'t be taught. '
            f'For anything that shows no gesture, choose "{OTHER}"'
        )
    earlier = _stored(workspace, {frame_id(frame)})
    workspace.add_correction(label, frame)
    for _, file in earlier:
        workspace.delete(file)


def withdraw(workspace: Workspace, frame: Frame) -> None:
    for _, file in _stored(workspace, {frame_id(frame)}):
        workspace.delete(file)


def _stored(workspace: Workspace, frames: set[FrameId]) -> list[tuple[FrameId, Path]]:
    """Oldest first."""
    found = []
    for file in sorted(walk(workspace.samples.glob(f"*/{CORRECTIONS}")), key=lambda file: file.name):
        for kind in {frame.kind for frame in frames}:
            with suppress(InputError, OSError):  # damaged, or just deleted in another tab
                if (frame := _id_of(file, file.stat().st_mtime_ns, kind)) in frames:
                    found.append((frame, file))
    return found


@lru_cache(maxsize=50_000)
def _id_of(file: Path, modified: int, kind: Kind) -> FrameId:
    return frame_id(read_frame(file, ReadOptions(kind)))
