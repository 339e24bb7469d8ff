"""Saving a user's model so that no other file is lost, and no earlier model either."""

import os
import shutil
import zipfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO

from gesture.errors import InputError, ModelError
from gesture.model.classifier import Classifier
from gesture.model.file import KINDS, SIGNS_PATH, save_model, shipped_path
from gesture.sources.frame import Kind
from gesture.urls import refuse_url
from gesture.writing.atomic import replacing
from gesture.writing.destination import FileKind, claimed, vacant_beside, write_errors_named

Save = Callable[[Mapping[Kind, Classifier]], Path | None]


def _is_model(file: BinaryIO) -> bool:
    try:
        with zipfile.ZipFile(file) as archive:
            return any(f"{kind}.patch_version.npy" in archive.namelist() for kind in KINDS)
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        return False


_MODEL = FileKind("a gesture model", _is_model)


@contextmanager
def model_destination(path: Path) -> Iterator[Save]:
    """Checks `path` and holds it, so enter this before training. Raises InputError if it can't be used.

    It gives the function that saves the model, which returns where a replaced model was kept.
    """
    _check_name(path)
    with claimed(path, _MODEL):
        yield partial(_save, path)


def save_user_model(path: Path, classifiers: Mapping[Kind, Classifier]) -> Path | None:
    """Saves at once, and returns where a replaced model was kept. Raises ModelError."""
    try:
        with model_destination(path) as save:
            return save(classifiers)
    except InputError as error:
        raise ModelError(str(error)) from error


def _check_name(path: Path) -> None:
    refuse_url(path)
    shipped = [*map(shipped_path, KINDS), SIGNS_PATH, *Path(__file__).parents[1].glob("hands/*/*")]
    if os.path.realpath(path) in map(os.path.realpath, shipped):
        raise InputError(f"{path} is a shipped model; save yours under another name")
    if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir may raise)
        raise InputError(f"{path} is a folder; give the model a file name, such as {path / 'model.npz'}")
    if path.suffix.lower() not in (".npz", ""):
        raise InputError(
            f"can't write a model in the format {path.suffix}: models are .npz files, "
            f"so name it {path.with_suffix('.npz')}"
        )


def _save(path: Path, classifiers: Mapping[Kind, Classifier]) -> Path | None:
    _MODEL.check_replaceable(path)  # the user may have saved something there during the training
    with write_errors_named(path):
        if not (earlier := path.read_bytes() if path.exists() else b""):
            save_model(path, classifiers)
            return None
        # A copy rather than a rename, so that `path` is a model at every moment.
        with replacing(kept := vacant_beside(path, "previous")) as file:
            file.write(earlier)
        try:
            with suppress(OSError):  # some disks keep no permissions
                shutil.copystat(path, kept)
            save_model(path, classifiers)
        finally:
            if unchanged := path.read_bytes() == earlier:
                kept.unlink()
    return None if unchanged else kept
