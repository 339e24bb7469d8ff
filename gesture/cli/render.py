"""`gesture render`: writes rendered depth frames as a labelled folder."""

from pathlib import Path
from typing import Annotated

import typer

from gesture.cli.options import say
from gesture.model.prediction import NONE, OTHER


def render(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Gets a folder for each label.")],
    count: Annotated[int, typer.Option(min=1, metavar="N", help="Frames in all.")] = 70,
    seed: Annotated[int, typer.Option(min=0, metavar="S", help="The same seed gives the same frames.")] = 0,
) -> None:
    """Render labelled depth frames: the digits, `other` and `none` in turn."""
    from gesture.render.folder import write_frames
    from gesture.render.poses import DIGITS

    write_frames(folder, count, seed, (*DIGITS, OTHER, NONE))
    say(f"Wrote {count} rendered frame{'s' * (count != 1)} to {folder}")
