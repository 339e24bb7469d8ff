"""How people hold a hand to a camera."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from gesture.render.skeleton import rotation, unit

# shown: raised, with its palm to the camera. loose: at any roll, also steeply tilted or from behind.
# any: also edge-on and end-on, where no digit can be read. outstretched: only the steeply tilted.
# end-on: knuckles towards the camera and the wrist turned any way, as a thumb is raised.
# turned: raised, but with an edge of the palm nearer, as an elbow on a table leaves it.
# offered: knuckles forward and seen from the side of the thumb, which shows the curled fingers below it.
View = Literal["shown", "loose", "any", "outstretched", "end-on", "turned", "offered"]


@dataclass(frozen=True, eq=False)
class Stance:
    turn: np.ndarray  # from the skeleton's space to the camera's; a mirror for one of the two hands
    to_elbow: np.ndarray  # direction in the skeleton's space
    strain: float  # how hard the raised fingers are pulled back, from 0 to 1


def random_stance(view: View, place: np.ndarray, rng: np.random.Generator) -> Stance:
    """For a hand at `place` in the camera's space."""
    yaw, pitch = np.radians(np.clip(rng.normal((0, 4), (20, 17)), -45, 45))
    roll = rng.normal(0, 0.35) if rng.random() < 0.65 else rng.uniform(-np.pi, np.pi)
    chance = 1.0 if view in ("shown", "turned") else rng.random()
    outstretched = chance < 0.3 or view in ("outstretched", "end-on", "offered")
    if view == "shown":
        yaw, pitch, roll = 0.6 * yaw, 0.6 * pitch, rng.normal(0, 0.3)
    elif view == "turned":
        yaw, pitch, roll = np.radians(rng.uniform(-55, 55)), 0.7 * pitch, rng.normal(0, 0.3)
    elif view == "offered":
        yaw, pitch = np.radians(rng.uniform((-120, 40), (15, 90)))
    elif view == "end-on":
        yaw, pitch = rng.uniform(-np.pi, np.pi), np.radians(rng.uniform(30, 90))
    elif outstretched:
        # On an arm stretched towards the camera, the wrist can't bend far enough to show the palm square on.
        yaw, pitch = 1.45 * yaw + np.pi * (rng.random() < 0.15), np.radians(rng.uniform(28, 75))
    elif chance < 0.39:
        yaw += np.pi
    elif chance < 0.66 and view == "any":
        yaw, pitch = rng.uniform(-np.pi, np.pi), np.radians(rng.uniform(-45, 70))

    line_of_sight = rotation(1, np.arctan2(place[0], place[2])) @ rotation(0, -np.arctan2(place[1], place[2]))
    facing = np.diag([rng.choice([-1.0, 1.0]), -1, -1])
    turn = line_of_sight @ rotation(2, roll) @ facing @ rotation(0, pitch) @ rotation(1, yaw)
    if outstretched:
        away = turn.T @ unit(unit(place) + rng.normal(0, 0.25, 3))
        to_elbow = unit(away - (0, rng.uniform(0, 0.6), 0))
        return Stance(turn, to_elbow, rng.uniform(0.3, 1) * (pitch / np.radians(75)) * (np.cos(yaw) > 0))
    bent_back = np.radians(rng.triangular(-20, 20, 80))
    to_elbow = rotation(0, bent_back) @ rotation(2, np.radians(rng.normal(0, 15))) @ (0, -1, 0)
    return Stance(turn, to_elbow, max(0, rng.normal(0, 0.25)))
