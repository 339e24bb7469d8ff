"""NumPy's .npy and .npz, and MATLAB's .mat: one array each, which may be a stack of frames."""

import math
import re
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from tokenize import TokenError
from typing import IO

import numpy as np

from gesture.errors import InputError
from gesture.sources.limits import MAX_ZIP_BYTES, check_bytes
from gesture.sources.readers.isolated import read_isolated
from gesture.sources.readers.stack import Stack, StoredArray, is_frame_sized, stack_of
from gesture.writing.scratch import Scratch

_BAD_ZIP = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, UnicodeDecodeError)
_MODEL_MARK = "format_version.npy"
_MOST_NAMED = 5
_MATLAB_NUMBERS = re.compile(r"double|single|u?int\d+")


@contextmanager
def open_npy(path: Path) -> Iterator[Stack]:
    with path.open("rb") as file:
        yield stack_of(_stored(file))


@contextmanager
def open_npz(path: Path) -> Iterator[Stack]:
    try:
        with zipfile.ZipFile(path) as archive:
            if _MODEL_MARK in archive.namelist():
                raise InputError("a model, not a frame")
            with archive.open(f"{_only_frame(_shapes(archive))}.npy") as file:
                yield stack_of(_stored(file))
    except _BAD_ZIP as error:
        raise InputError("not a .npz archive, or cut off or damaged") from error


def holds_npz_frames(path: Path) -> bool:
    """Whether a .npz is meant as frames, rather than as a model or calibration."""
    if path.is_file():  # opening a pipe would wait for ever
        with suppress(InputError, *_BAD_ZIP), zipfile.ZipFile(path) as archive:
            return _MODEL_MARK not in archive.namelist() and any(
                map(is_frame_sized, _shapes(archive).values())
            )
    return True


@contextmanager
def open_mat(path: Path) -> Iterator[Stack]:
    scratch = Scratch()
    copy = scratch.path / "frames.npy"
    read_isolated("not a MATLAB file, or cut off or damaged", _mat_to_npy, str(path.absolute()), copy)
    with copy.open("rb") as file:
        yield stack_of(_stored(file), from_matlab=True)


def _mat_to_npy(path: str, copy: Path) -> None:
    from scipy.io import loadmat, whosmat

    try:
        variables = whosmat(path)
    except NotImplementedError:
        raise InputError("MATLAB 7.3 files are HDF5, which is not supported: save it with -v7") from None
    types = {name: np.dtype(kind) for name, _, kind in variables if _MATLAB_NUMBERS.fullmatch(kind)}
    shapes = {name: shape for name, shape, _ in variables if name in types}
    has_containers = any(kind in ("struct", "cell") for _, _, kind in variables)
    if has_containers and not any(map(is_frame_sized, shapes.values())):
        raise InputError("holds a struct or a cell array: save the frames as a plain matrix")
    name = _only_frame(shapes)
    size = math.prod(shapes[name]) * types[name].itemsize
    check_bytes(size, MAX_ZIP_BYTES, "a MATLAB array: split it, or save it as .npy")
    values = loadmat(path, variable_names=[name])[name]
    # MATLAB stores whole numbers in the narrowest type that holds them.
    np.save(copy, values if np.iscomplexobj(values) else values.astype(types[name], copy=False))


def _stored(file: IO[bytes]) -> StoredArray:
    """Reads only the header, and never a pickle."""
    npy = np.lib.format
    try:
        read_header = (
            npy.read_array_header_1_0 if npy.read_magic(file) == (1, 0) else npy.read_array_header_2_0
        )
        shape, fortran_order, dtype = read_header(file)
    except (ValueError, TypeError, SyntaxError, TokenError, OverflowError) as error:
        raise InputError("not a .npy array, or cut off") from error
    if dtype.hasobject:
        raise InputError("holds pickled objects, which are never loaded: save a plain array")
    return StoredArray(file, file.tell(), shape, dtype, fortran_order)


def _shapes(archive: zipfile.ZipFile) -> dict[str, tuple[int, ...]]:
    shapes, refusals = {}, []
    for name in archive.namelist():
        if name.endswith(".npy"):
            with archive.open(name) as file:
                try:
                    shapes[name.removesuffix(".npy")] = _stored(file).shape
                except InputError as error:
                    refusals.append(error)
    if refusals and not any(map(is_frame_sized, shapes.values())):
        raise refusals[0]
    return shapes


def _only_frame(shapes: Mapping[str, tuple[int, ...]]) -> str:
    """Small arrays beside it, such as intrinsics, don't matter."""
    names = [name for name, shape in shapes.items() if is_frame_sized(shape)]
    if not names:
        raise InputError("holds no array of a frame's size")
    if len(names) > 1:
        listed = ", ".join(names[:_MOST_NAMED]) + ", …" * (len(names) > _MOST_NAMED)
        raise InputError(f"holds several arrays ({listed}): save one, with its frames stacked")
    return names[0]
