"""Starts the app's server in this process."""

from pathlib import Path

import click
from streamlit.web.cli import main as streamlit

from gesture.bundled import bundled
from gesture.errors import InputError
from gesture.model.file import model_file
from gesture.ui.session import launch


def serve(model: Path | None, workspace: Path | None, port: int | None, camera: str | None = None) -> None:
    """Returns when the user stops it."""
    launch.model, launch.workspace, launch.camera = model and model_file(model).resolve(), workspace, camera
    arguments = ["run", str(bundled("app.py")), *([] if port is None else [f"--server.port={port}"])]
    try:
        streamlit(arguments, standalone_mode=False)
    except click.Abort:
        pass  # Ctrl-C is the normal way to stop
    except click.ClickException as error:
        raise InputError(error.format_message()) from error
