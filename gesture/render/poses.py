"""Hand shapes by name, and the joint angles that people make them with."""

from dataclasses import dataclass, replace
from typing import Literal, get_args

import numpy as np

from gesture.model.prediction import OTHER

Thumb = Literal[
    "out",
    "reaching",
    "beside",
    "across",
    "holding",
    "touching",
    "opposed",
    "alongside",
    "ring",
    "raised",
    "hitched",
]
FREE_THUMBS = ("out", "reaching", "raised", "hitched")  # These stand clear of the hand.

DIGITS = ("1", "2", "3", "4", "5")


@dataclass(frozen=True)
class Form:
    """A hand shape. `fingers` has a letter of `_FLEXION` for each of index, middle, ring and little."""

    label: str | None  # None: too close to a digit to be taught as either
    fingers: str
    thumbs: tuple[Thumb, ...]
    weight: float = 1.0  # how common it is among the forms of its label
    closed: bool = False  # raised fingers lie side by side
    crossed: bool = False  # the middle finger lies behind the index

    @property
    def raised(self) -> np.ndarray:
        return np.array([state in "ul" for state in self.fingers])


@dataclass(frozen=True, eq=False)
class Pose:
    """Joint angles in radians, for index, middle, ring and little."""

    raised: np.ndarray  # (4,) bool
    flexion: np.ndarray  # (4, 3) knuckle, middle and end joint
    spread: np.ndarray  # (4,) towards the thumb
    thumb: Thumb
    thumb_finger: int  # the finger that the thumb holds down or touches
    form: str = ""  # its name in `FORMS`, if it has one

    def strained(self, effort: float) -> "Pose":
        """With the raised fingers pulled back and apart, by an `effort` from 0 to 1."""
        pull = effort * self.raised
        flexion = self.flexion + pull[:, None] * (np.radians([-32, 0, 0]) - self.flexion)
        return replace(self, flexion=flexion, spread=self.spread * (1 + 0.25 * pull))


# Least and most bend of the three joints, in degrees.
_FLEXION = {
    "u": ((-10, 0, 0), (26, 16, 10)),  # up
    "l": ((-18, 0, 0), (42, 24, 16)),  # up, but loose
    "f": ((45, 80, 25), (92, 112, 70)),  # folded
    "r": ((28, 42, 15), (62, 78, 45)),  # rounded, to meet the thumb
    "o": ((38, 42, 18), (78, 74, 50)),  # arched into an open ring
    "h": ((0, 65, 35), (35, 105, 75)),  # hooked
    "c": ((15, 25, 10), (50, 55, 35)),  # cupped
    "p": ((55, 0, 0), (85, 20, 10)),  # pointing out of the palm
    "s": ((8, 24, 8), (42, 58, 32)),  # slack
    "g": ((25, 45, 20), (65, 95, 55)),  # gripping
}
_TUCKED: tuple[Thumb, ...] = ("holding", "holding", "holding", "across")

FORMS = {
    "index": Form("1", "ufff", _TUCKED + ("beside",), 3),
    "index, others rounded": Form("1", "urrr", ("touching", "holding")),
    "index+middle": Form("2", "uuff", _TUCKED, 6),
    "index+middle, others rounded": Form("2", "uurr", ("touching", "holding"), 1.5),
    "index+middle, closed": Form("2", "uuff", ("holding",), 0.4, closed=True),
    "index+middle+ring": Form("3", "uuuf", _TUCKED, 2.5),
    "index+middle+ring, little rounded": Form("3", "uuur", ("touching",), 1.5),
    "thumb+index+middle": Form("3", "uuff", ("out",), 3),
    "middle+ring+little": Form("3", "fuuu", ("holding",), 1.2),
    "ok": Form("3", "ruuu", ("touching",), 1.3),
    "four": Form("4", "uuuu", ("across",)),
    "five": Form("5", "uuuu", ("out", "out", "reaching"), 3),
    "five, loose": Form("5", "llll", ("out", "reaching"), 1.3),
    "fist": Form(OTHER, "ffff", ("holding", "holding", "beside"), 4),
    "thumb": Form(OTHER, "ffff", ("out",), 3),
    "little": Form(OTHER, "fffu", ("holding", "holding", "beside"), 4),
    "horns": Form(OTHER, "uffu", ("holding",), 4),
    "horns, others rounded": Form(OTHER, "urru", ("touching",)),
    "thumb+index": Form(OTHER, "ufff", ("out",), 3),
    "thumb+little": Form(OTHER, "fffu", ("out",), 2),
    "thumb+index+little": Form(OTHER, "uffu", ("out",), 1.5),
    "middle": Form(OTHER, "fuff", ("holding", "out"), 0.3),
    "ring+little": Form(OTHER, "ffuu", ("holding", "out"), 0.5),
    "index+middle+little": Form(OTHER, "uufu", ("holding", "out"), 0.6),
    "index+ring+little": Form(OTHER, "ufuu", ("holding", "out"), 0.6),
    "thumb+index+middle+ring": Form(OTHER, "uuuf", ("out",), 0.3),
    "claw": Form(OTHER, "hhhh", ("across", "opposed", "out"), 0.8),
    "hook": Form(OTHER, "hfff", ("holding", "holding", "opposed"), 2.5),
    "two hooks": Form(OTHER, "hhff", ("holding",), 0.5),
    "crossed": Form(OTHER, "uuff", ("holding",), 2, closed=True, crossed=True),
    "relaxed": Form(OTHER, "ssss", ("beside", "beside", "opposed", "out"), 3),
    "grip": Form(OTHER, "gggg", ("opposed", "beside", "out", "reaching"), 3),
    "half closed": Form(OTHER, "sggg", ("beside", "opposed"), 1),
    "ring of fingers": Form(OTHER, "rrrr", ("touching",), 0.8, closed=True),
    "cup": Form(OTHER, "cccc", ("opposed",), 0.6, closed=True),
    "pinch": Form(OTHER, "rfff", ("touching", "opposed"), 0.4),
    "beak": Form(OTHER, "pppp", ("opposed", "beside"), 0.4, closed=True),
    "flat": Form(None, "uuuu", ("beside", "across"), 3, closed=True),
    "stop": Form(None, "uuuu", ("alongside",), 2, closed=True),
    "open ring": Form(None, "oluu", ("ring",), 3),
    "pointing forward": Form(None, "pfff", ("holding", "opposed")),
    "index up, middle forward": Form(None, "upff", ("opposed",)),
}


# The forms of each sign, with the usual one first. A thumb is up or down by where it points.
SIGN_FORMS = {
    "thumbs_up": ("thumb",),
    "fist": ("fist",),
    "stop": ("stop", "flat"),
    "ok": ("open ring", "ok"),
    "horns": ("horns", "horns, others rounded"),
    "call": ("thumb+little",),
    "love": ("thumb+index+little",),
}


def random_pose(label: str | None, rng: np.random.Generator) -> Pose:
    """One way to show `label`: a digit, `other`, or None for a shape that is neither."""
    return named_pose(random_form(label, rng), rng)


def random_form(label: str | None, rng: np.random.Generator) -> str:
    names = [name for name, form in FORMS.items() if form.label == label]
    weights = np.array([FORMS[name].weight for name in names])
    return names[rng.choice(len(names), p=weights / weights.sum())]


def named_pose(name: str, rng: np.random.Generator) -> Pose:
    """One way to make the shape `FORMS[name]`."""
    form = FORMS[name]
    least, most = np.array([_FLEXION[state] for state in form.fingers]).transpose(1, 0, 2)
    # Fingers share tendons, so most of the variation is common to them.
    effort = 0.6 * rng.random(3) + 0.4 * rng.random((4, 3))
    effort = np.clip(0.5 + 1.25 * (effort - 0.5), 0, 1)
    flexion = least + effort * (most - least)
    raised = form.raised
    flexion[:, 0] += rng.normal(-1, 10 if "l" in form.fingers else 4, 4)
    # A folded finger pulls its raised neighbours forward, and is held back by them.
    flexion[raised, 0] += (np.convolve(~raised, (1, 0, 1), "same") * rng.uniform(0, 16, 4))[raised]
    if raised.any():
        flexion[~raised, 0] -= rng.uniform(0, 12, (~raised).sum())
    lowered = np.flatnonzero(~raised)
    spread = _spread(raised, form.closed, rng)
    if form.crossed:
        spread[:2] += rng.uniform(0.6, 1.3) * np.array([-8, 12])
        flexion[:2, 0] = flexion[:2, 0].mean() + np.array([7, -9])
    elif "s" in form.fingers:
        spread += rng.uniform(0, 1) * np.array([10, 0, -10, -20])
    return Pose(
        raised,
        np.radians(flexion),
        np.radians(spread),
        form.thumbs[rng.integers(len(form.thumbs))],
        int(lowered[0]) if lowered.size else 3,
        name,
    )


def arbitrary_pose(rng: np.random.Generator) -> Pose:
    """Any joint angles at all, for the shapes that users teach and no form foresees."""
    curl = rng.uniform(-0.4, 1.3, (4, 1)) if rng.random() < 0.6 else rng.uniform(-0.1, 1.1)
    bend = np.clip(curl + rng.normal(0, 0.25, 3) + rng.normal(0, 0.17, (4, 3)), -0.1, 1)
    raised = bend.sum(axis=1) < 0.6
    spread = _spread(bend[:, 0] < 0.5, rng.random() < 0.3, rng) + rng.normal(0, 4, 4)
    thumbs = get_args(Thumb)
    thumb = thumbs[rng.integers(len(thumbs))]
    return Pose(raised, np.radians(bend * (90, 110, 70)), np.radians(spread), thumb, int(rng.integers(4)))


def splayed(pose: Pose, rng: np.random.Generator) -> Pose:
    """With the raised fingers, and a free thumb, stretched as far apart as they go."""
    wider = np.clip(pose.spread * rng.uniform(1, 1.6), np.radians(-48), np.radians(27))
    thumb = "reaching" if pose.thumb == "out" and rng.random() < 0.6 else pose.thumb
    flexion = pose.flexion.copy()
    if pose.raised.all() and thumb == "reaching":
        # In a hand that reaches out, the outer fingers droop.
        droop = np.radians(rng.uniform(-10, 85)) * np.array([1, rng.uniform(0, 0.7), 0.2])
        flexion += np.outer([0, 0.15, 0.8, 1], droop)
    return replace(pose, flexion=flexion, spread=np.where(pose.raised, wider, pose.spread), thumb=thumb)


def tensed(pose: Pose, rng: np.random.Generator) -> Pose:
    """As it is made for a camera: raised fingers straight, the fist high, a lone index leaning over it."""
    pose = pose.strained(rng.uniform(0.1, 0.7))
    flexion, spread = pose.flexion.copy(), pose.spread.copy()
    flexion[~pose.raised, 0] -= np.radians(rng.uniform(0, 18)) * pose.raised.any()
    if pose.raised[0] and not pose.raised[1]:
        spread[0] = np.radians(rng.uniform(-26, 8))
    return replace(pose, flexion=flexion, spread=spread)


def as_a_sign(pose: Pose, rng: np.random.Generator) -> Pose:
    """With the habits that matter once signs have to be told from each other and from the digits."""
    flexion, spread = pose.flexion.copy(), pose.spread.copy()
    if pose.raised.tolist() == [False, True, True, True]:  # The three stand back, and lean over the index.
        flexion[0] *= rng.uniform((0.9, 0.65, 0.3), (1.2, 1, 1)) if pose.thumb == "holding" else 1
        spread[1:] += np.radians(rng.uniform(-3, 14))
        return replace(pose, flexion=flexion, spread=spread).strained(rng.uniform(0, 0.5))
    if pose.form == "fist":  # Its knuckles may stand high, and its thumb wrap further round.
        flexion[:, 0] *= rng.uniform(0.6, 1.05)
        return replace(pose, flexion=flexion, thumb_finger=int(rng.integers(3)))
    if pose.form in ("thumb", "thumb+little"):  # A thumb rises from a loose fist.
        flexion[~pose.raised] *= rng.uniform((0.35, 0.75, 0.6), 1.05)
        spread[3] = np.radians(rng.uniform(-60, -15) if pose.raised[3] else rng.uniform(-15, 10))
        return replace(pose, flexion=flexion, spread=spread, thumb="raised")
    return pose


def half_hooked(pose: Pose, rng: np.random.Generator) -> Pose:
    """With an index that stands up from its knuckle, and crooks above."""
    flexion, spread = pose.flexion.copy(), pose.spread.copy()
    flexion[0] = np.radians(rng.uniform((-35, 35, 35), (3, 85, 75)))
    flexion[1:, 0] = np.maximum(flexion[1:, 0], np.radians(rng.uniform(55, 95)))
    spread[0] = np.radians(rng.uniform(-22, 10))
    return replace(pose, flexion=flexion, spread=spread)


def hitched(pose: Pose, rng: np.random.Generator) -> Pose:
    """With a thumb that arches back above the curled fingers, where an index might stand."""
    flexion = pose.flexion * rng.uniform((0.65, 0.85, 0.6), (1.25, 1.05, 1.05))
    # The index is the loosest.
    flexion[:, :2] -= np.radians(rng.uniform(0, 22)) * np.array([[1], [0.5], [0.15], [0]])
    spread = pose.spread + np.radians(rng.uniform(0, 12)) * np.array([1, 0.3, -0.5, -1.4])
    return replace(pose, flexion=flexion, spread=spread, thumb="hitched")


def crossed_at_tips(pose: Pose, rng: np.random.Generator) -> Pose:
    """With two fingers that press together into a spire, rather than stand apart as an X."""
    flexion, spread = pose.flexion.copy(), pose.spread.copy()
    spread[:2] *= rng.uniform(0.3, 0.75)
    flexion[:2, 0] = flexion[:2, 0].mean() + np.radians([1, -1]) * rng.uniform(0, 6)
    return replace(pose, flexion=flexion, spread=spread)


def _spread(raised: np.ndarray, closed: bool, rng: np.random.Generator) -> np.ndarray:
    """Degrees towards the thumb for each finger."""
    if closed:
        return np.array([-3.0, 0.0, 2.0, 4.0]) + rng.normal(0, 1, 4)
    openness = rng.triangular(0.3, 0.8, 1.8)
    fanned = openness * np.array([15.0, 0.0, -13.0, -30.0]) + rng.normal(0, 2.2, 4)
    if raised[0] and raised[1] and not raised[2]:
        fanned[:2] = openness * np.array([12.0, -13.0]) + rng.normal(0, 2, 2)
    elif raised[0] and not raised[1]:
        fanned[0] = rng.uniform(-8, 25)
    if raised[3] and not raised[2]:
        fanned[3] = rng.uniform(-32, 8)
    gathered = np.array([-4.0, 0.0, 4.0, 9.0]) + rng.normal(0, 2.5, 4)
    return np.where(raised, fanned + rng.normal(0, 3), gathered)
