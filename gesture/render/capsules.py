"""Tapered capsules, the one solid that hands, people and furniture are built from, and their depth image.

Camera space is in millimetres: x right, y down, z away. A capsule is a row of x, y, z, radius for each end.
"""

import math
from dataclasses import dataclass

import numpy as np

from gesture.compiled import compiled

NEAREST = 60.0  # mm; what is nearer than this is not drawn


@dataclass(frozen=True)
class Camera:
    """A pinhole camera."""

    width: int
    height: int
    focal: float  # pixels
    shift: tuple[float, float] = (0.0, 0.0)  # of the principal point, from the middle of the image

    @property
    def principal_point(self) -> tuple[float, float]:
        return self.width / 2 + self.shift[0], self.height / 2 + self.shift[1]

    def zoomed(self, pixel: np.ndarray, zoom: float, side: int) -> "Camera":
        """The same view, `zoom` times as large, on a square whose middle is at `pixel`."""
        x, y = zoom * (self.principal_point - pixel)
        return Camera(side, side, self.focal * zoom, (x, y))

    def project(self, points: np.ndarray) -> np.ndarray:
        """Pixel x and y of `points`, shaped (..., 3)."""
        return points[..., :2] / points[..., 2:] * self.focal + self.principal_point

    def point_at(self, x: float, y: float, depth: float) -> np.ndarray:
        """The point seen at pixel (x, y), `depth` away."""
        centre_x, centre_y = self.principal_point
        return np.array([x - centre_x, y - centre_y, self.focal]) * depth / self.focal


def capsule(start: np.ndarray, start_radius: float, end: np.ndarray, end_radius: float) -> np.ndarray:
    return np.array([*start, start_radius, *end, end_radius])


def moved(capsules: np.ndarray, turn: np.ndarray, shift: np.ndarray, scale: float = 1.0) -> np.ndarray:
    """`capsules` scaled, turned by a 3×3 matrix, then shifted."""
    ends = capsules.reshape(-1, 4) * scale
    ends[:, :3] = ends[:, :3] @ turn.T + shift
    return ends.reshape(-1, 8)


def draw_capsules(depth: np.ndarray, capsules: np.ndarray, camera: Camera) -> None:
    """Draws into `depth` wherever a capsule is nearer than what is there."""
    rows = np.ascontiguousarray(capsules, dtype=np.float64).reshape(-1, 8)
    _draw(depth, rows, float(camera.focal), *camera.principal_point)


@compiled(fastmath={"contract", "arcp", "reassoc"})
def _draw(depth: np.ndarray, capsules: np.ndarray, focal: float, centre_u: float, centre_v: float) -> None:
    height, width = depth.shape
    for row in capsules:
        x0, y0, z0, r0, x1, y1, z1, r1 = row
        if min(z0 - r0, z1 - r1) < NEAREST:
            continue
        u0, v0, s0 = x0 / z0 * focal + centre_u, y0 / z0 * focal + centre_v, r0 / z0 * focal
        u1, v1, s1 = x1 / z1 * focal + centre_u, y1 / z1 * focal + centre_v, r1 / z1 * focal
        ax, ay, az = x1 - x0, y1 - y0, z1 - z0
        length2 = ax * ax + ay * ay + az * az + 1e-9
        widest = max(r0, r1)
        for v in range(max(0, int(min(v0 - s0, v1 - s1)) - 3), min(height, int(max(v0 + s0, v1 + s1)) + 4)):
            dy = (v - centre_v) / focal
            for u in range(
                max(0, int(min(u0 - s0, u1 - s1)) - 3), min(width, int(max(u0 + s0, u1 + s1)) + 4)
            ):
                dx = (u - centre_u) / focal
                norm2 = dx * dx + dy * dy + 1
                # Where the axis passes closest to this pixel's ray.
                axis_along, start_along = ax * dx + ay * dy + az, x0 * dx + y0 * dy + z0
                across2 = max(length2 - axis_along * axis_along / norm2, 1e-6 * length2)
                drift = x0 * ax + y0 * ay + z0 * az - start_along * axis_along / norm2
                closest = -drift / across2
                start_miss2 = x0 * x0 + y0 * y0 + z0 * z0 - start_along * start_along / norm2
                miss2 = start_miss2 + drift * closest
                if miss2 > widest * widest:
                    continue
                # The ray enters a slanted capsule through a sphere nearer the camera than that.
                radius = r0 + (r1 - r0) * min(max(closest, 0.0), 1.0)
                slide = math.sqrt(max(radius * radius - miss2, 0.0) / (across2 * length2 * norm2))
                t = min(max(closest - axis_along * slide, 0.0), 1.0)
                radius = r0 + (r1 - r0) * t
                inside2 = radius * radius - (start_miss2 + t * (2 * drift + t * across2))
                if inside2 > 0:
                    z = (start_along + t * axis_along) / norm2 - math.sqrt(inside2 / norm2)
                    depth[v, u] = min(depth[v, u], z)
