"""Pictures that we can't read, by suffix. Each still gets a row, which says what to do."""

_AS_PHOTO = "export it as JPEG or PNG"
_AS_DEPTH = "export each depth frame as 16-bit PNG or .npy"
UNSUPPORTED = {
    **dict.fromkeys([".heic", ".heif", ".hif"], f"HEIC images are not supported: {_AS_PHOTO}"),
    **dict.fromkeys(
        [".arw", ".cr2", ".cr3", ".dng", ".nef", ".orf", ".raf", ".rw2"],
        f"camera raw photos are not supported: {_AS_PHOTO}",
    ),
    **dict.fromkeys([".pcd", ".ply"], f"point clouds are not supported: {_AS_DEPTH}"),
    **dict.fromkeys([".pickle", ".pkl"], f"pickles are never loaded, as they can run code: {_AS_DEPTH}"),
    **dict.fromkeys([".h5", ".hdf5"], f"HDF5 files are not supported: {_AS_DEPTH}"),
    ".exr": f"OpenEXR images are not supported: {_AS_DEPTH}",
    ".jxl": f"JPEG XL images are not supported: {_AS_PHOTO}",
    ".mat": f"MATLAB files are not supported: {_AS_DEPTH}",
    ".npz": f".npz archives are not read as frames: {_AS_DEPTH}",
    ".oni": f"OpenNI recordings are not supported: {_AS_DEPTH}",
    ".psd": f"Photoshop files are not supported: {_AS_PHOTO}",
}
