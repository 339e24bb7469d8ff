"""Which shapes the rendered hands make, and from where they are seen."""

import numpy as np

from gesture.model.prediction import OTHER
from gesture.render.poses import (
    DIGITS,
    FORMS,
    Pose,
    arbitrary_pose,
    as_a_sign,
    crossed_at_tips,
    half_hooked,
    hitched,
    named_pose,
    random_form,
    random_pose,
    splayed,
    tensed,
)
from gesture.render.stance import View

Shape = tuple[str | None, Pose, View]  # Its label is None if it is neither a digit nor plainly none.

_DIGIT_SHARES = np.array([0.16, 0.16, 0.26, 0.18, 0.24])
# Steep views vary the most, and the more so the more fingers are up, so they get extra frames.
_OUTSTRETCHED = {"1": 0.08, "2": 0.08, "3": 0.1, "4": 0.2, "5": 0.35}
# Shapes that differ from each other only in small things, with their shares.
_LOOKALIKES = {
    "thumb": 0.19,
    "crossed": 0.12,
    "hook": 0.17,
    "little": 0.06,
    "horns": 0.03,
    "thumb+index": 0.08,
    "index": 0.21,
    "index, others rounded": 0.1,
    "index+middle": 0.04,
}
_LOOKALIKE_VIEWS: dict[str, tuple[View, ...]] = {
    "thumb": ("end-on", "offered", "offered", "offered", "any"),
    "crossed": ("shown",),
}
_VARIED = {"hook": half_hooked, "crossed": crossed_at_tips, "thumb": hitched}
_TENSED = 0.45
_HABITS = 0.4


def labelled_shape(label: str, rng: np.random.Generator) -> Shape:
    name = random_form(label, rng)
    pose = _posed(name, rng)
    if label == OTHER:
        views = _telling_views(name)
        return label, pose, views[rng.integers(len(views))]
    if rng.random() < _OUTSTRETCHED[label]:
        return label, splayed(pose, rng), "outstretched"
    return label, pose, "loose"


def lookalike_shape(rng: np.random.Generator) -> Shape:
    name = str(rng.choice(list(_LOOKALIKES), p=list(_LOOKALIKES.values())))
    views = _LOOKALIKE_VIEWS.get(name, ("shown", "turned"))
    return FORMS[name].label, _posed(name, rng), views[rng.integers(len(views))]


def _telling_views(name: str) -> list[View]:
    """Those in which a shape can be told from a digit. Edge on, any raised fingers look like a 1."""
    if name == "crossed":
        return ["shown"]
    if name == "hook" or FORMS[name].raised.any():
        return ["shown", "loose"]
    return ["shown", "loose", "any", "any", "end-on"]


def _posed(name: str, rng: np.random.Generator) -> Pose:
    pose = named_pose(name, rng)
    pose = tensed(pose, rng) if rng.random() < _TENSED else pose
    if name in _VARIED and rng.random() < 0.75:
        return _VARIED[name](pose, rng)
    return as_a_sign(pose, rng) if rng.random() < _HABITS else pose


def any_shape(rng: np.random.Generator) -> Shape:
    if rng.random() < 0.27:
        return lookalike_shape(rng)
    kind = rng.random()
    if kind < 0.46:
        return labelled_shape(str(rng.choice(DIGITS, p=_DIGIT_SHARES)), rng)
    if kind < 0.73:
        return labelled_shape(OTHER, rng)
    return None, arbitrary_pose(rng) if kind < 0.93 else random_pose(None, rng), "any"
