"""Pictures that we can't read, by suffix. Each still gets a row, which says what to do."""

from gesture.errors import InputError
from gesture.remedies import AS_COLOUR

_AS_PHOTO = "export it as JPEG or PNG"
_AS_DEPTH = "export each depth frame as 16-bit PNG or .npy"
_AS_CLOUD = "save an organised cloud as .npy of height × width × 3, or its depth as 16-bit PNG"
UNSUPPORTED = {
    **dict.fromkeys([".heic", ".heif", ".hif"], f"HEIC images are not supported: {_AS_PHOTO}"),
    **dict.fromkeys(
        [".arw", ".cr2", ".cr3", ".dng", ".nef", ".orf", ".raf", ".rw2"],
        f"camera raw photos are not supported: {_AS_PHOTO}",
    ),
    ".pcd": f"PCL's .pcd files are not supported: {_AS_CLOUD}",
    ".ply": f"PLY point clouds are not supported: {_AS_CLOUD}",
    **dict.fromkeys([".pickle", ".pkl"], f"pickles are never loaded, as they can run code: {_AS_DEPTH}"),
    **dict.fromkeys([".h5", ".hdf5"], f"HDF5 files are not supported: {_AS_DEPTH}"),
    ".mcap": f"MCAP recordings are not supported: {_AS_DEPTH}",
    ".xef": f"Kinect Studio recordings are not supported: {_AS_DEPTH}",
    ".jxl": f"JPEG XL images are not supported: {_AS_PHOTO}",
    ".oni": f"OpenNI recordings are not supported: {_AS_DEPTH}",
    ".psd": f"Photoshop files are not supported: {_AS_PHOTO}",
}


def infrared_error() -> InputError:
    return InputError(
        "this is 16-bit infrared, which shows brightness and not distance. Use the camera's depth or colour"
        f" stream. To read it as a photo, {AS_COLOUR}"
    )
