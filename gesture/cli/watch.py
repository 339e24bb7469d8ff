"""`gesture watch`: a line for every held gesture as it happens, and the actions that rules tie to it."""

import os
from pathlib import Path
from typing import Annotated

import typer

from gesture.cli.options import KindOption, ModelOption, NearOption, orderly_stop
from gesture.errors import InputError
from gesture.streaming.options import DEFAULTS


def watch(
    context: typer.Context,
    source: Annotated[
        str,
        typer.Argument(
            metavar="SOURCE",
            help='A video, a RealSense recording, a camera number, an RTSP or MJPEG URL, or "realsense".',
        ),
    ],
    model: ModelOption = None,
    kind: KindOption = None,
    near: NearOption = None,
    hands: Annotated[
        int | None,
        typer.Option(metavar="1|2", help="With 2, two digits that are held together enter their sum."),
    ] = None,
    hold: Annotated[
        float | None,
        typer.Option(metavar="SECONDS", help=f"How long to hold a gesture. Default: {DEFAULTS.hold:g}."),
    ] = None,
    min_confidence: Annotated[
        float | None,
        typer.Option(metavar="P", help=f"Enter nothing below this. Default: {DEFAULTS.min_confidence:g}."),
    ] = None,
    only: Annotated[str | None, typer.Option(metavar="A,B", help="Enter only these gestures.")] = None,
    zone: Annotated[
        str | None,
        typer.Option(metavar="X,Y,W,H", help="Where the palm must be, in fractions of the frame."),
    ] = None,
    raised: Annotated[
        bool | None, typer.Option(help="Enter only gestures that are shown to the camera. Default: on.")
    ] = None,
    rotate: Annotated[
        int | None,
        typer.Option(metavar="90|180|270", help="Turn the frames clockwise, to stand them upright."),
    ] = None,
    mirrored: Annotated[
        bool | None, typer.Option(help="The source is a mirror image, which matters for left and right.")
    ] = None,
    moves: Annotated[
        bool | None,
        typer.Option(help="Print swipes, and the steps of slides and dials. Default: if a rule needs them."),
    ] = None,
    releases: Annotated[bool | None, typer.Option(help="Print a line when a gesture ends, too.")] = None,
    reconnect: Annotated[
        bool | None,
        typer.Option(help="Wait for a camera that is away. Default: with --rules, or once a URL has opened."),
    ] = None,
    rules: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Act on gestures as this TOML file says.")
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Say what the rules would do, and do none of it.")
    ] = False,
) -> None:
    """Print one JSON line for each gesture that is held in front of a camera or in a video, and act on it."""
    flags = {
        **{"model": model, "kind": kind, "near": near, "releases": releases, "reconnect": reconnect},
        **{"hands": hands, "hold": hold, "min_confidence": min_confidence},
        **{"only": only, "zone": zone, "raised": raised},
        **{"rotate": rotate, "mirrored": mirrored, "moves": moves},
    }
    if context.args:
        raise InputError("watch takes one SOURCE. Put a name or URL with spaces or & in quotes.")
    if dry_run and rules is None:
        raise InputError("--dry-run needs --rules")
    # Without this, some webcams take many seconds to open on Windows. It must be set before OpenCV loads.
    os.environ.setdefault("OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS", "0")
    with orderly_stop(0):  # a service manager takes 0 for a clean stop
        from gesture.cli.watcher import Watcher

        Watcher(
            source, {name: value for name, value in flags.items() if value is not None}, rules, dry_run
        ).run()
