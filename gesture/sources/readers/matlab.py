"""The plain matrices in a MATLAB file of level 5, which `save -v6` and `-v7` write.

After a header, each variable is an element: a type, a size and that many bytes, which may be deflated. A
matrix holds four elements in turn: its flags, shape, name and values. SciPy reads this too, but takes
114 MB, and one damaged byte can crash the process.
"""

import io
import math
import struct
import zlib
from dataclasses import dataclass
from typing import IO, Any

import numpy as np

from gesture.errors import InputError
from gesture.sources.limits import MAX_ZIP_BYTES, check_bytes

_HEADER_BYTES = 128
_BYTE_ORDERS = {b"\0\1IM": "<", b"\1\0MI": ">"}  # by the header's end
_HDF5 = b"\0\2IM"
_DEFLATED = 15
_CONTAINERS = (1, 2)  # the classes of a cell array and of a struct
_CLASSES = dict(enumerate(["f8", "f4", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8"], 6))
_VALUE_TYPES = dict(enumerate(["i1", "u1", "i2", "u2", "i4", "u4", "f4"], 1)) | {9: "f8", 12: "i8", 13: "u8"}
_LOGICAL_OR_COMPLEX = 0x0A00
_MOST_LEAD_BYTES = 4096  # of a variable's flags, shape or name
_CHUNK_BYTES = 2**16
_DAMAGED = "not a MATLAB file, or cut off or damaged"
_DAMAGE = (struct.error, zlib.error, KeyError, IndexError, ValueError)


@dataclass(frozen=True)
class Matrix:
    start: int  # in the file
    shape: tuple[int, ...]
    dtype: np.dtype


class MatlabFile:
    """Lists `matrices` by name without reading their values. Raises InputError for a damaged file."""

    def __init__(self, file: IO[bytes]) -> None:
        mark = file.read(_HEADER_BYTES)[_HEADER_BYTES - 4 :]
        if mark == _HDF5:
            raise InputError("MATLAB 7.3 files are HDF5, which is not supported: save it again with -v7")
        if mark not in _BYTE_ORDERS:
            raise InputError(f"{_DAMAGED}: save it with -v7")
        self._file, self._order = file, _BYTE_ORDERS[mark]
        self.matrices: dict[str, Matrix] = {}
        self.has_containers = False
        start, end = _HEADER_BYTES, file.seek(0, io.SEEK_END)
        try:
            while start < end:
                start = self._list(start)
        except _DAMAGE as error:
            raise InputError(_DAMAGED) from error

    def unpack(self, name: str, into: IO[bytes]) -> None:
        """Writes a matrix's values in its `dtype`, column by column, holding only a few at a time."""
        matrix = self.matrices[name]
        count = math.prod(matrix.shape)
        what = "a MATLAB array: split it, or save it as .npy"
        check_bytes(count * matrix.dtype.itemsize, MAX_ZIP_BYTES, what)
        try:
            content, _ = self._variable(matrix.start)
            for _ in range(3):
                self._element(content)
            kind, size, _ = self._tag(content)
            # MATLAB stores whole numbers in the narrowest type that holds them.
            stored = np.dtype(self._order + _VALUE_TYPES[kind])
            if size != count * stored.itemsize:
                raise ValueError("the values don't fill the shape")
            for done in range(0, size, _CHUNK_BYTES):
                wanted = min(size - done, _CHUNK_BYTES)
                values = np.frombuffer(content.read(wanted), stored, wanted // stored.itemsize)
                into.write(values.astype(matrix.dtype, casting="same_kind").tobytes())
            content.read(8)  # past the padding, so that zlib tests its checksum
        except (*_DAMAGE, TypeError) as error:
            raise InputError(_DAMAGED) from error

    def _list(self, start: int) -> int:
        """Notes the variable at `start`, and returns where the next one starts."""
        content, following = self._variable(start)
        (flags,) = struct.unpack_from(f"{self._order}I", self._element(content))
        self.has_containers |= flags & 0xFF in _CONTAINERS
        if flags & 0xFF in _CLASSES and not flags & _LOGICAL_OR_COMPLEX:
            shape = tuple(np.frombuffer(self._element(content), f"{self._order}u4").tolist())
            name = str(self._element(content), "ascii", "replace")
            self.matrices[name] = Matrix(start, shape, np.dtype(_CLASSES[flags & 0xFF]))
        return following

    def _variable(self, start: int) -> tuple[IO[bytes], int]:
        """A stream of the elements of the variable at `start`, and where it ends in the file."""
        self._file.seek(start)
        kind, size, _ = self._tag(content := self._file)
        if kind == _DEFLATED:
            self._tag(content := io.BufferedReader(_Inflating(self._file)))
        return content, start + 8 + size

    def _element(self, content: IO[bytes]) -> bytes:
        _, size, padded = self._tag(content)
        if size > _MOST_LEAD_BYTES:
            raise ValueError("too long for flags, a shape or a name")
        return content.read(padded)[:size]

    def _tag(self, content: IO[bytes]) -> tuple[int, int, int]:
        """The next element's type, and its size without and with its padding."""
        (kind,) = struct.unpack(f"{self._order}I", content.read(4))
        if short := kind >> 16:  # up to four bytes share their eight with the type and size
            return kind & 0xFFFF, short, 4
        (size,) = struct.unpack(f"{self._order}I", content.read(4))
        return kind, size, size + -size % 8


class _Inflating(io.RawIOBase):
    """The content of the zlib stream that begins at a file's position."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._inflater = file, zlib.decompressobj()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any, /) -> int:
        content = b""
        while not (content or self._inflater.eof):
            if not (packed := self._inflater.unconsumed_tail or self._file.read(_CHUNK_BYTES)):
                raise ValueError("cut off")
            content = self._inflater.decompress(packed, len(buffer))
        buffer[: len(content)] = content
        return len(content)
