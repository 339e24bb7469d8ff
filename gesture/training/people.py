"""Gives the people in a model's report their names back, from the workspace. A model's file holds none."""

from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from gesture.errors import InputError
from gesture.model.seen import digest
from gesture.sources import read_frame
from gesture.storage.workspace import Workspace, came_without_hand
from gesture.training.report import PersonScore


def named(people: list[PersonScore], workspace: Workspace) -> list[PersonScore]:
    """A person is known by the first frame of any of their takes. Those who aren't here keep their number."""
    owners = {}
    for take in (take for label in workspace.labels() for take in workspace.takes(label) if take.person):
        with suppress(InputError, OSError, StopIteration):  # damaged, or just deleted in another tab
            first = next(file for file in take.files if not came_without_hand(file))
            owners[_digest_of(first, first.stat().st_mtime_ns)] = take.person
    return [
        one | {"person": next(filter(None, map(owners.get, one.get("takes", ()))), one["person"])}
        for one in people
    ]


@lru_cache(maxsize=10_000)
def _digest_of(file: Path, modified: int) -> str:
    return digest(read_frame(file)).hex()
