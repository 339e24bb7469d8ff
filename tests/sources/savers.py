"""Every way in which people save a depth frame: how its values are coded, and the file that holds them."""

from dataclasses import dataclass

import cv2
import numpy as np
import tifffile
from PIL import Image


@dataclass(frozen=True)
class Way:
    container: str
    unit: str = "mm"
    near: str = "dark"
    invalid: float = 0


PER_MILLIMETRE = {"mm": 1, "m": 0.001, "0.1 mm": 10, "0.125 mm": 8, "0.25 mm": 4}


def _opencv(suffix, channels=1, parameters=()):
    def save(stem, values):
        opaque = np.full_like(values, np.iinfo(values.dtype).max) if channels == 4 else None
        pixels = values if channels == 1 else np.dstack([values, values, values, opaque][:channels])
        return _written(stem.with_suffix(suffix), cv2.imencode(suffix, pixels, parameters)[1].tobytes())

    return save


def _by(suffix, write):
    def save(stem, values):
        write(str(stem.with_suffix(suffix)), values)
        return stem.with_suffix(suffix)

    return save


def _written(path, content):
    path.write_bytes(content)
    return path


def _storage(path, values):
    storage = cv2.FileStorage(path, cv2.FILE_STORAGE_WRITE)
    storage.write("intrinsics", np.eye(3))
    storage.write("depth", values)
    storage.release()


def save_raw(stem, values, pixel_format="Z16"):
    """As the RealSense Viewer's snapshot button does."""
    height, width = values.shape[:2]
    metadata = (
        f"Frame Info: \r\nType,Depth\r\nFormat,{pixel_format}\r\nResolution x,{width}\r\n"
        f"Resolution y,{height}\r\nBytes per pixel,{values[0, 0].nbytes}\r\n\r\nIntrinsic:,\r\nFx,600.8\r\n"
    )
    _written(stem.with_name(f"{stem.name}_metadata.csv"), metadata.encode())
    return _written(stem.with_suffix(".raw"), values.tobytes())


CONTAINERS = {
    "16-bit PNG": (np.uint16, _opencv(".png")),
    "16-bit PNG, three channels": (np.uint16, _opencv(".png", 3)),
    "16-bit PNG with alpha": (np.uint16, _opencv(".png", 4)),
    "16-bit PGM": (np.uint16, _opencv(".pgm")),
    "16-bit TIFF": (np.uint16, _opencv(".tif")),
    "big-endian TIFF": (np.uint16, _by(".tif", lambda path, x: tifffile.imwrite(path, x, byteorder=">"))),
    "16-bit npy": (np.uint16, _by(".npy", np.save)),
    "big-endian npy": (
        np.uint16,
        _by(".npy", lambda path, x: np.save(path, x.astype(">i4")[None, ..., None])),
    ),
    "RealSense raw": (np.uint16, save_raw),
    "text of integers": (np.uint16, _by(".txt", lambda path, x: np.savetxt(path, x, "%d"))),
    "float TIFF": (np.float32, _opencv(".tiff")),
    "double TIFF": (np.float64, _by(".tif", tifffile.imwrite)),
    "PFM": (np.float32, _opencv(".pfm")),
    "float npy": (np.float64, _by(".npy", np.save)),
    "CSV": (np.float64, _by(".csv", lambda path, x: np.savetxt(path, x, "%.17g", ","))),
    "OpenCV YAML": (np.float32, _by(".yml", _storage)),
    "OpenCV XML": (np.float32, _by(".xml", _storage)),
    "8-bit PNG": (np.uint8, _opencv(".png")),
    "8-bit PNG, three channels": (np.uint8, _opencv(".png", 3)),
    "8-bit PNG with alpha": (np.uint8, _opencv(".png", 4)),
    "8-bit PNG, grey and alpha": (
        np.uint8,
        _by(".png", lambda p, x: Image.fromarray(x).convert("LA").save(p)),
    ),
    "8-bit PGM": (np.uint8, _opencv(".pgm")),
    "8-bit BMP": (np.uint8, _opencv(".bmp")),
    "JPEG": (np.uint8, _opencv(".jpg")),
    "JPEG, three channels": (np.uint8, _opencv(".jpg", 3)),
}


def ways():
    """Each coding that each container can hold."""
    for container, (dtype, _) in CONTAINERS.items():
        if dtype == np.uint8:
            units, invalids = ["none"], [0, 255]
        elif dtype == np.uint16:
            units, invalids = ["mm", "0.1 mm", "0.125 mm", "0.25 mm", "none"], [0, 2047, 32001, 65535]
        else:
            units, invalids = ["mm", "m", "none"], [0, np.nan, np.inf, 32001]
        for unit in units:
            for invalid in invalids:
                if invalid != 2047 or unit == "mm":
                    yield Way(container, unit, "dark", invalid)
        yield Way(container, "none", "bright", 0)


def coded(millimetres, way):
    """The values that a file holds. What lies beyond their range is invalid, as a sensor would have it."""
    dtype = CONTAINERS[way.container][0]
    top = {np.uint8: 255, np.uint16: 65535}.get(dtype, np.inf)
    top = way.invalid if 0 < way.invalid < top else top
    valid = millimetres > 0
    if way.unit == "none":
        low, high = millimetres[valid].min(), millimetres[valid].max()
        share = (millimetres.astype(float) - low) / (high - low)
        full = 1 if dtype in (np.float32, np.float64) else top - 1
        values = full * (0.02 + 0.98 * (1 - share if way.near == "bright" else share))
    else:
        values = millimetres * float(PER_MILLIMETRE[way.unit])
    values = np.where(valid & (values < top), values, way.invalid)
    return (np.rint(values) if np.issubdtype(dtype, np.integer) else values).astype(dtype)


def save(stem, millimetres, way):
    return CONTAINERS[way.container][1](stem, coded(millimetres, way))
