"""A tracker that gives the hands which a test places, so that no network runs."""

import math
from dataclasses import replace
from functools import cache
from types import SimpleNamespace

import numpy as np
from drawn_hands import drawn

from gesture.hands.colour.finder import ColourPose
from gesture.hands.finder import Certainty, Circle
from gesture.render.skeleton import rotation
from gesture.sources.frame import Frame
from gesture.tracking.path import Path, Point
from gesture.tracking.tracker import Track, Tracker

LENGTH = 80  # of a hand, in pixels
FRAME = Frame(np.zeros((100, 400, 3), np.uint8), "colour")


@cache
def _upright(form):
    found = drawn(form, count=1)[0].hand
    joints = found.joints @ rotation(2, -found.angle).T
    return replace(found, joints=(joints - joints[[0, 9]].mean(axis=0)) * 0.42)


def hand(form, x=100, y=50, degrees=0, facing=1.0, side="right"):
    found, angle = _upright(form), math.radians(degrees)
    joints = found.joints @ rotation(2, angle).T + (x, y, 0)
    box = (round(x) - 30, round(joints[:, 1].min()), 60, LENGTH)
    found = replace(found, outline=joints[:, :2])
    return replace(found, centre=(x, y), box=box, angle=angle, joints=joints, facing=facing, side=side)


def stage(monkeypatch, hands_in):
    """From now on, a frame holds the hands that `hands_in(frame)` lists. Their order is their identity."""
    paths = {}

    def update(tracker, frame, version, limit, *_):
        tracks = []
        for number, one in enumerate(hands_in(frame)[:limit]):
            path = paths.setdefault((tracker, number), Path())
            path.add(Point(frame.time, one.centre, LENGTH))
            landmarks = SimpleNamespace(joints=one.joints, side=one.side)
            pose = ColourPose(Circle(*one.centre, 16, one.angle), "", Certainty.SURE, 1, 1, True, landmarks)
            tracks.append(Track(number, pose, one, 0, 0, 0, path=path))
        return tracks

    monkeypatch.setattr(Tracker, "update", update)


def played(monkeypatch, recognizer, hands, fps=10, picture=FRAME, **options):
    """The steps for one hand, or None, in each frame."""
    hands = list(hands)
    stage(monkeypatch, lambda frame: [one] if (one := hands[round(frame.time * fps)]) else [])
    return list(recognizer.stream(**options).steps(replace(picture, time=i / fps) for i in range(len(hands))))


def events_in(steps):
    return [" ".join(filter(None, (event.label, event.move))) for step in steps for event in step.events]
