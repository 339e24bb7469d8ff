"""The capsules around a skeleton: palm, fingers and forearm, in the skeleton's own space."""

import numpy as np

from gesture.render.capsules import capsule
from gesture.render.skeleton import KNUCKLES, WRIST

PALM_CENTRE = np.array([0.0, 52.0, 0.0])
PALM_RADIUS = 42.0

# Rows of `hand_capsules`, which start with three bones for each of thumb, index, middle, ring and little.
# The thumb's first bone lies inside the palm.
FINGER_BONES = (slice(1, 3), *(slice(first, first + 3) for first in range(3, 15, 3)))

_FINGER_RADII = np.array(
    [[11.5, 9.8, 8.6, 7.5], [11.5, 9.9, 8.7, 7.6], [11, 9.3, 8.2, 7.2], [10.5, 8.3, 7.4, 6.5]]
)
_THUMB_RADII = np.array([18.0, 13.0, 10.5, 8.8])


def hand_capsules(joints: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Palm, thumb and fingers around 21 `joints`."""
    build = rng.uniform(0.85, 1.15)
    chains = joints[1:].reshape(5, 4, 3)
    radii = np.vstack([_THUMB_RADII, _FINGER_RADII]) * build
    ends = np.concatenate([chains, radii[..., None]], axis=-1)
    bones = np.concatenate([ends[:, :-1], ends[:, 1:]], axis=-1).reshape(-1, 8)

    knuckles = joints[KNUCKLES]
    palm = []
    for place in np.linspace(0, 3, 7):
        knuckle = (knuckles[int(place)] + knuckles[int(np.ceil(place))]) / 2
        heel = joints[WRIST] + (13 - 9.5 * place, 8, 0)
        palm.append(capsule(heel, 16 * build, knuckle, 12.5 * build))
    # The pad under the little finger, and the skin between thumb and index.
    palm.append(capsule(np.array([-20, 20, 6]), 16.5 * build, knuckles[3] + (-1, -14, 2), 12.5 * build))
    palm.append(capsule(np.array([6, 20, 8]), 17 * build, joints[2], 12 * build))
    for share in (0.45, 0.7, rng.uniform(0.75, 0.95)):
        palm.append(capsule(joints[2], 10 * build, knuckles[0] * share + (4, 0, 0), 10 * build))
    # Skin joins neighbouring fingers for about a third of their first bone.
    for share in (0.12, rng.uniform(0.2, 0.36)):
        webs = knuckles + share * (chains[1:, 1] - knuckles)
        palm += [capsule(webs[i], 7, webs[i + 1], 7) for i in range(3)]
    return np.vstack([bones, palm])


def fleshed(capsules: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A hand whose thumb and palm are plumper or leaner than its fingers suggest."""
    capsules = capsules.copy()
    capsules[:3, 3::4] += rng.uniform(-2, 2)
    capsules[FINGER_BONES[-1].stop :, 3::4] += rng.uniform(-0.5, 2.5)
    return capsules


def forearm_capsules(to_elbow: np.ndarray, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """A bare or sleeved forearm, and its elbow."""
    elbow = to_elbow * rng.uniform(230, 280)
    build = rng.uniform(0.85, 1.2)
    side = np.array([9.0, 0, 0])
    parts = [capsule(side * s, 19 * build, elbow * 0.7 + side * s, 33 * build) for s in (-1, 0, 1)]
    parts.append(capsule(elbow * 0.7, 37 * build, elbow, 39 * build))
    if rng.random() < 0.4:
        cuff = rng.uniform(30, 46)
        start = (cuff + rng.uniform(-5, 70)) / np.linalg.norm(elbow)
        parts.append(capsule(elbow * start + rng.normal(0, 3, 3), cuff, elbow, rng.uniform(42, 58)))
    return np.array(parts), elbow
