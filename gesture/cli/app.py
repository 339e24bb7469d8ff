"""`gesture app`."""

import os
import socket
from pathlib import Path
from typing import Annotated

import typer

from gesture.cli.options import ModelOption, orderly_stop
from gesture.errors import InputError
from gesture.urls import camera_url


def app(
    context: typer.Context,
    model: ModelOption = None,
    port: Annotated[
        int | None,
        typer.Option(min=0, max=65535, metavar="N", help="Default: the first free port from 8501 on."),
    ] = None,
    workspace: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="Where your samples and models are kept. Default: your data folder."
        ),
    ] = None,
    camera: Annotated[
        str | None, typer.Option(metavar="URL", help="An RTSP or MJPEG camera for the Live page.")
    ] = None,
) -> None:
    """Open the app in your browser."""
    if context.args:
        raise InputError("app takes only options. A camera's URL goes after --camera, in quotes.")
    if camera is not None:
        camera = camera.strip()
        camera_url(camera)
    if port:
        _check_free(port)
    if workspace and workspace.exists() and not workspace.is_dir():
        raise InputError(f"the workspace must be a folder, and {workspace} is a file")

    from gesture.recognizer import Recognizer
    from gesture.ui.launcher import serve

    if model:
        Recognizer.load(model)  # a bad model is reported here, not in the browser
    with orderly_stop(0):  # a service manager takes 0 for a clean stop
        serve(model, workspace, port, camera)


def _check_free(port: int) -> None:
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError as error:
        raise InputError(
            f"port {port} can't be used ({os.strerror(error.errno or 0).lower()}). If the app is already "
            f"running, it is at http://127.0.0.1:{port}; otherwise choose another --port, or leave it out."
        ) from error
