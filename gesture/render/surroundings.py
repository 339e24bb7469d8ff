"""What shares the frame with a hand: people, walls, desks and clutter. Camera space, in millimetres."""

import cv2
import numpy as np

from gesture.render.capsules import NEAREST, Camera, capsule, moved
from gesture.render.skeleton import rotation, unit

FAR = 9000.0  # nothing is there
SHOULDER = 180.0  # from the base of the neck


def person(neck: np.ndarray, free_arms: tuple[int, ...], rng: np.random.Generator) -> np.ndarray:
    """Head, torso and legs below `neck`, and a lowered arm on each side (-1, 1) in `free_arms`."""
    head = np.array([rng.normal(0, 15), -rng.uniform(115, 150), rng.normal(-20, 25)])
    skull = rng.uniform(70, 88)
    parts = [
        capsule(np.zeros(3), 58, head, 50),
        capsule(head + (0, -50, 10), skull, head + (0, 30, -15), skull * rng.uniform(0.65, 0.85)),
        capsule(head + (0, -20, -skull + 12), 9, head + (0, 10, -skull), 14),
    ]
    for side in (-1, 1):
        shoulder = np.array([side * SHOULDER, 55, 10])
        hip = np.array([side * 75, 520, rng.normal(0, 40)])
        parts.append(capsule(np.array([0, 25, 15]), 60, shoulder, 55))
        parts.append(capsule(np.array([side * 75, 130, 0]), 105, hip, 95))
        parts.append(capsule(hip, 90, hip + (side * 30, 800, 0), 50))
        if side in free_arms:
            elbow = shoulder + 290 * unit(np.array([side * rng.uniform(0, 0.6), 1, rng.normal(0, 0.25)]))
            along = unit(np.array([rng.normal(0, 0.5), 1, -rng.uniform(0, 0.8)]))
            parts.append(capsule(shoulder, rng.uniform(48, 62), elbow, rng.uniform(40, 55)))
            parts.append(capsule(elbow, 40, elbow + 380 * along, 22))
    parts.append(capsule(np.array([0, 130, 0]), 108, np.array([0, 520, -10]), 105))
    turn = rotation(1, rng.normal(0, 0.35)) @ rotation(2, rng.normal(0, 0.08))
    return moved(np.array(parts), turn, neck, rng.uniform(0.88, 1.1))


def bust(place: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A head at `place`, with features that are as large as knuckles, on its neck and shoulders."""
    width, jaw = rng.uniform(66, 82), rng.uniform(22, 42)
    rods = [
        (0, -35, 15, width + 5, 0, 10, 0, width - 4),  # skull
        (0, 10, -5, width - 8, 0, rng.uniform(70, 95), -50, jaw),
        (0, -12, 8 - width, 7, 0, 26, -width - rng.uniform(2, 14), rng.uniform(9, 14)),  # nose
        (-18, 58, -66, 9, 18, 58, -66, 9),  # lips
        (-38, -28, 22 - width, 17, 38, -28, 22 - width, 17),  # brow
        *((side * 40, 20, 32 - width, 24, side * 25, 55, -45, 20) for side in (-1, 1)),  # cheeks
        *((side * width, -5, 15, 11, side * (width - 4), 25, 10, 7) for side in (-1, 1)),  # ears
    ]
    turn = (
        rotation(2, rng.normal(0, 0.15)) @ rotation(1, rng.normal(0, 0.5)) @ rotation(0, rng.normal(0, 0.2))
    )
    trunk = [
        (0, 40, 25, 48, 0, 170, 45, 56),
        (-160, 220, 50, 62, 160, 220, 50, 62),
        (0, 290, 50, 125, 0, 600, 40, 130),
    ]
    head = moved(np.array(rods) + rng.normal(0, 1.5, (len(rods), 8)), turn, place)
    return np.vstack([head, moved(np.array(trunk, float), np.eye(3), place)])


def furniture(place: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A few rods and lumps that hang together, as lamps, bottles, chairs and cushions do."""
    parts, start = [], place
    size = np.exp(rng.uniform(np.log(12), np.log(140)))
    for _ in range(rng.integers(1, 6)):
        radius = size * rng.uniform(0.15, 1.2)
        direction = np.eye(3)[rng.integers(2)] if rng.random() < 0.5 else unit(rng.normal(0, (1, 1, 0.4)))
        end = start + direction * rng.choice([-1, 1]) * rng.uniform(0, 450)
        parts.append(capsule(start, radius, end, radius * rng.uniform(0.6, 1.4)))
        start = end if rng.random() < 0.7 else (start + end) / 2
    return np.array(parts)


def plane(camera: Camera, pixel: np.ndarray, distance: float, slope: np.ndarray) -> np.ndarray:
    """A plane that is `distance` away at `pixel`, and comes nearer by `slope` along x and y."""
    across = (np.arange(camera.width, dtype=np.float32) - np.float32(pixel[0])) * np.float32(slope[0])
    down = (np.arange(camera.height, dtype=np.float32) - np.float32(pixel[1])) * np.float32(slope[1])
    nearness = (1 + (across + down[:, None]) / np.float32(camera.focal)) / np.float32(distance)
    return 1 / np.clip(nearness, 1 / FAR, 1 / (2 * NEAREST))


def slab(camera: Camera, distance: float, rng: np.random.Generator) -> np.ndarray:
    """A flat four-sided thing, such as a box, a screen or a door, and FAR around it."""
    centre = rng.random(2) * (camera.width, camera.height)
    size = np.exp(rng.uniform(np.log(50), np.log(700), 2)) * camera.focal / distance
    tilt = rng.uniform(0, 180) if rng.random() < 0.4 else 0
    corners = cv2.boxPoints((tuple(centre), tuple(size), tilt)) + rng.normal(0, 0.06 * size.min(), (4, 2))
    inside = cv2.fillPoly(np.zeros((camera.height, camera.width), np.uint8), [corners.astype(np.int32)], 1)
    return np.where(inside, plane(camera, centre, distance, rng.normal(0, 0.6, 2)), np.float32(FAR))


def desk(camera: Camera, distance: float, rng: np.random.Generator) -> np.ndarray:
    """A top that runs from its far edge, `distance` away, out of the bottom of the frame."""
    edge = np.array([camera.width / 2, camera.height * rng.uniform(0.65, 0.95)])
    top = plane(camera, edge, distance, np.array([rng.normal(0, 0.2), rng.uniform(0.5, 4)]))
    return np.where(top <= distance, top, np.float32(FAR))
