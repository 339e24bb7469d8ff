"""The search for the palm: score every proposal, then close in on the best few."""

import math
from dataclasses import dataclass

import numpy as np

from gesture.compiled import compiled
from gesture.hands.depth_v1.network import (
    ANGLE,
    LOG_RADIUS,
    LOG_SPREAD,
    OUTPUTS,
    RIGHT,
    SCORE,
    TURN_ANGLES,
    TURNS,
    UP,
    USUAL_SPREAD,
    Networks,
    TurningNetwork,
    spectrum,
)
from gesture.hands.depth_v1.proposals import LEAST_RADIUS, propose
from gesture.hands.depth_v1.rings import sample_rings
from gesture.hands.depth_v1.surface import Surface
from gesture.sources.frame import Near

# Scores are log-odds of a hand.
LEAST_SCORE = 0.3
_SURE_SCORE = 4.0  # a near-dark hand this good spares the search for a near-bright one
_USUAL_RADIUS = 1 / 22  # of the frame's side; smaller palms are rare, and smaller specks are not
_BRIGHT_HANDICAP = 1.0  # near-bright frames are the rarer kind
_HOPELESS = -2.0  # no closer look makes a hand of this
_FINALISTS = 4
# A fist on a stub of forearm looks much the same either way up. Where it is that close, hands point up.
_UPRIGHT = 0.8 * np.cos(TURN_ANGLES)
# The last look is from a few places around the winner, whose answers are averaged.
_GLANCES = np.array([[0, 0], [0.12, 0], [-0.12, 0], [0, 0.12], [0, -0.12]])

_X, _Y, _RADIUS, _ANGLE, _SCORE, _LEVEL, _MILLIMETRE = range(7)


@dataclass(frozen=True)
class Palm:
    x: float
    y: float
    radius: float  # pixels
    angle: float  # of the hand, in radians clockwise from up
    score: float
    level: float  # depth of the palm's surface, in the frame's unit
    millimetre: float  # estimated, in the frame's unit; negative where greater values are nearer


def find_palm(surface: Surface, near: Near | None, networks: Networks) -> Palm | None:
    """The likeliest palm, if any is likelier than not."""
    palm = None if near == "bright" else search(surface, 1, networks, _HOPELESS)
    if near != "dark" and (palm is None or palm.score < _SURE_SCORE):
        bright = search(surface, -1, networks, _HOPELESS)
        to_beat = max(palm.score if palm else 0, 0) + _BRIGHT_HANDICAP * (near is None)
        if bright is not None and bright.score > to_beat:
            palm = bright
    return palm if palm is not None and palm.score > LEAST_SCORE else None


def close_in(surface: Surface, sign: int, places: np.ndarray, scorer: TurningNetwork) -> Palm:
    """The best of `places`, rows of x, y and radius, after the scorer has corrected it."""
    guesses = look(surface, sign, places, scorer)
    best = guesses[np.argmax(guesses[:, _SCORE])]
    places = np.tile(best[:3], (len(_GLANCES), 1))
    places[:, :2] += _GLANCES * best[_RADIUS]
    guesses = look(surface, sign, places, scorer)
    weights = np.exp(0.5 * (guesses[:, _SCORE] - guesses[:, _SCORE].max()))
    # Glances that see the hand pointing another way are outvoted, not averaged in.
    agree = np.cos(guesses[:, _ANGLE, None] - guesses[:, _ANGLE]) > 0.8
    weights *= agree[np.argmax(agree @ weights)]
    mean = weights @ guesses / weights.sum()
    mean[_ANGLE] = math.atan2(weights @ np.sin(guesses[:, _ANGLE]), weights @ np.cos(guesses[:, _ANGLE]))
    mean[_SCORE] = guesses[:, _SCORE].mean()
    return Palm(*mean.tolist())


def look(surface: Surface, sign: int, places: np.ndarray, scorer: TurningNetwork) -> np.ndarray:
    """For each of `places`, a row of the fields of the Palm that the scorer sees from there."""
    rings = sample_rings(surface, sign, places)
    outputs = scorer.layers(spectrum(rings.values))[-1].reshape(TURNS, -1, OUTPUTS)
    guesses = _interpret(outputs, np.ascontiguousarray(places), rings.level, sign * rings.spread)
    usual = max(_USUAL_RADIUS * math.sqrt(surface.depth.size), 1.5 * LEAST_RADIUS)
    guesses[:, _SCORE] -= 3 * np.log(np.maximum(usual / guesses[:, _RADIUS], 1))
    return guesses


def search(surface: Surface, sign: int, networks: Networks, least: float = -math.inf) -> Palm | None:
    """The likeliest palm for one polarity; None if no proposal scores `least` at the first look."""
    proposals = propose(surface, sign, networks.ranker)
    if len(proposals) == 0:
        return None
    guesses = look(surface, sign, proposals, networks.scorer)
    if guesses[:, _SCORE].max() < least:
        return None
    return close_in(surface, sign, guesses[np.argsort(-guesses[:, _SCORE])[:_FINALISTS], :3], networks.scorer)


@compiled()
def _interpret(
    outputs: np.ndarray, places: np.ndarray, levels: np.ndarray, spreads: np.ndarray
) -> np.ndarray:
    guesses = np.zeros((len(places), 7))
    for n in range(len(places)):
        x, y, radius = places[n]
        turns = len(TURN_ANGLES)
        best = np.argmax(outputs[:, n, SCORE] + _UPRIGHT)
        odds = np.exp(outputs[:, n, SCORE] - outputs[best, n, SCORE])
        total = odds[best - 1] + odds[best] + odds[(best + 1) % turns]
        guess = guesses[n]
        for side in (-1, 0, 1):
            turn = (best + side) % turns
            said, weight = outputs[turn, n], odds[turn] / total
            angle = TURN_ANGLES[best] + side * TURN_ANGLES[1]
            sin, cos = math.sin(angle), math.cos(angle)
            guess[_X] += weight * (x + radius * (said[RIGHT] * cos + said[UP] * sin))
            guess[_Y] += weight * (y + radius * (said[RIGHT] * sin - said[UP] * cos))
            guess[_RADIUS] += weight * radius * math.exp(min(max(said[LOG_RADIUS], -0.7), 0.7))
            guess[_ANGLE] += weight * (angle + said[ANGLE])
            guess[_MILLIMETRE] += weight * spreads[n] / USUAL_SPREAD / math.exp(said[LOG_SPREAD])
        guess[_SCORE] = outputs[best, n, SCORE] + math.log(odds.sum())
        guess[_LEVEL] = levels[n]
    return guesses
