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
from typing import IO

import numpy as np

from gesture.errors import InputError
from gesture.sources.limits import MAX_MATLAB_BYTES, check_bytes

_HEADER_BYTES = 128
_BYTE_ORDERS = {b"\0\1IM": "<", b"\1\0MI": ">"}  # by the header's end
_HDF5 = b"\0\2IM"
_DEFLATED = 15
_CONTAINERS = (1, 2)  # the classes of a cell array and of a struct
_CLASSES = dict(enumerate(["f8", "f4", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8"], 6))
_VALUE_TYPES = dict(enumerate(["i1", "u1", "i2", "u2", "i4", "u4", "f4"], 1)) | {9: "f8", 12: "i8", 13: "u8"}
_LOGICAL_OR_COMPLEX = 0x0A00
_LEAD_BYTES = 1024  # hold a variable's flags, shape and name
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

    def read(self, name: str) -> np.ndarray:
        matrix = self.matrices[name]
        size = math.prod(matrix.shape) * matrix.dtype.itemsize
        check_bytes(size, MAX_MATLAB_BYTES, "a MATLAB array: split it, or save it as .npy")
        try:
            rest, _ = self._content(matrix.start, _LEAD_BYTES + size)
            for _ in range(4):
                kind, values, rest = self._element(rest)
            # MATLAB stores whole numbers in the narrowest type that holds them.
            stored = np.frombuffer(values, self._order + _VALUE_TYPES[kind])
            return stored.reshape(matrix.shape, order="F").astype(
                matrix.dtype, casting="same_kind", copy=False
            )
        except (*_DAMAGE, TypeError) as error:
            raise InputError(_DAMAGED) from error

    def _list(self, start: int) -> int:
        """Notes the variable at `start`, and returns where the next one starts."""
        rest, following = self._content(start, _LEAD_BYTES)
        _, flag_bytes, rest = self._element(rest)
        (flags,) = struct.unpack_from(f"{self._order}I", flag_bytes)
        self.has_containers |= flags & 0xFF in _CONTAINERS
        if flags & 0xFF in _CLASSES and not flags & _LOGICAL_OR_COMPLEX:
            _, sides, rest = self._element(rest)
            name = str(self._element(rest)[1], "ascii", "replace")
            shape = tuple(np.frombuffer(sides, f"{self._order}u4").tolist())
            self.matrices[name] = Matrix(start, shape, np.dtype(_CLASSES[flags & 0xFF]))
        return following

    def _content(self, start: int, most: int) -> tuple[memoryview, int]:
        """At most `most` bytes of the variable at `start`, and where it ends in the file."""
        self._file.seek(start)
        kind, size = struct.unpack(f"{self._order}II", self._file.read(8))
        end = start + 8 + size
        if kind != _DEFLATED:
            return memoryview(self._file.read(min(size, most))), end
        inflater, content = zlib.decompressobj(), bytearray()
        while len(content) < most and not inflater.eof:
            if not (chunk := self._file.read(_CHUNK_BYTES)):
                raise ValueError("cut off")
            content += inflater.decompress(chunk, most - len(content))
        return memoryview(content)[8:], end

    def _element(self, content: memoryview) -> tuple[int, memoryview, memoryview]:
        """The type and the bytes of the first element, and what follows it."""
        kind, size = struct.unpack_from(f"{self._order}II", content)
        if short := kind >> 16:  # up to four bytes share their eight with the type and size
            return kind & 0xFFFF, content[4 : 4 + short], content[8:]
        return kind, content[8 : 8 + size], content[8 + size + -size % 8 :]
