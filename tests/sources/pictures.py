"""Small frames that need no renderer, so that the readers' tests stand alone."""

import cv2
import numpy as np
from skimage import data


def depth_scene(shape=(120, 160)):
    """Millimetres: a ball before a slanted wall, with the sensor's shadow beside it."""
    y, x = np.indices(shape)
    radius = np.hypot(x - shape[1] / 2, y - shape[0] / 2) / (shape[0] / 4)
    scene = np.where(radius < 1, 700 + 60 * radius**2, 1500 + 900 * x / shape[1] + 2 * y)
    scene[(radius >= 1) & (np.roll(radius, 5, axis=1) < 1)] = 0
    return scene.astype(np.uint16)


def depth_8bit(shape=(120, 160)):
    return (depth_scene(shape) // 11).astype(np.uint8)


def photo():
    """BGR: the portrait that comes with scikit-image."""
    return cv2.resize(data.astronaut()[..., ::-1], (256, 256), interpolation=cv2.INTER_AREA)


def grey(bgr):
    return cv2.cvtColor(bgr, cv2.COLOR_BGR2GRAY)


def saved(path, pixels):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(cv2.imencode(path.suffix, pixels)[1].tobytes())
    return path


def saved_video(path, frames, rate=10, codec="mp4v"):
    frames = [cv2.cvtColor(frame, cv2.COLOR_GRAY2BGR) if frame.ndim == 2 else frame for frame in frames]
    draft = path.with_name(f"draft{path.suffix}")
    writer = cv2.VideoWriter(str(draft), cv2.VideoWriter.fourcc(*codec), rate, frames[0].shape[1::-1])
    for frame in frames:
        writer.write(frame)
    writer.release()
    return draft.rename(path)
