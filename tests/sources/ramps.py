"""Depth as viewers paint it."""

import cv2
import numpy as np

# The RealSense Viewer's ten schemes, as RGB from near to far.
WHITE, BLACK = (255, 255, 255), (0, 0, 0)
VIEWER = {
    "Jet": [(0, 0, 255), (0, 255, 255), (255, 255, 0), (255, 0, 0), (50, 0, 0)],
    "Classic": [(30, 77, 203), (25, 60, 192), (45, 117, 220), (204, 108, 191), (196, 57, 178), (198, 33, 24)],
    "White to Black": [WHITE, BLACK],
    "Black to White": [BLACK, WHITE],
    "Bio": [(0, 0, 204), (204, 230, 255), (255, 255, 153), (170, 255, 128), (0, 153, 0), (230, 242, 255)],
    "Cold": [(230, 247, 255), (0, 92, 230), (0, 179, 179), (0, 51, 153), (0, 5, 15)],
    "Warm": [(255, 255, 230), (255, 204, 0), (255, 136, 77), (255, 51, 0), (128, 0, 0), (10, 0, 0)],
    "Quantized": [WHITE, BLACK],
    "Pattern": [WHITE, BLACK] * 25,
    "Hue": [(255, 0, 0), (255, 255, 0), (0, 255, 0), (0, 255, 255), (0, 0, 255), (255, 0, 255), (255, 0, 0)],
}
GREY = ("White to Black", "Black to White", "Quantized", "Pattern")


def opencv_ramp(name):
    steps = np.arange(256, dtype=np.uint8)[:, None]
    return cv2.applyColorMap(steps, getattr(cv2, f"COLORMAP_{name}"))[:, 0, ::-1]


def painted(depth, stops, equalised=True, steps=4000):
    """BGR, with invalid pixels black. The Viewer equalises the histogram unless it is told not to."""
    if equalised:
        share = np.cumsum(np.bincount(depth[depth > 0], minlength=1)) / np.count_nonzero(depth)
    else:
        share = np.arange(int(depth.max()) + 1) / depth.max()
    share = np.floor(share * steps) / steps
    places = np.linspace(0, 1, len(stops))
    table = np.stack([np.interp(share, places, channel) for channel in np.array(stops).T[::-1]], axis=1)
    table[0] = 0
    return table.astype(np.uint8)[depth]


def by_viewer(depth, scheme, equalised=True):
    return painted(depth, VIEWER[scheme], equalised, steps=6 if scheme == "Quantized" else 4000)


def as_jpeg(pixels, quality=85):
    return cv2.imdecode(
        cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, quality])[1], cv2.IMREAD_COLOR
    )
