"""From a prediction for every frame to one event for every held gesture. All of it goes by time."""

import math

from gesture.model.prediction import Prediction, accepted_label
from gesture.streaming.events import HeldGesture
from gesture.streaming.options import WatchOptions

SMOOTHING = 0.12  # seconds in which an old frame's weight falls to 1/e
RELEASE = 0.25  # seconds that it has to be gone before it can count again
_TRAVEL = 0.5  # hand lengths that a held gesture may drift
_ROUNDING = 1e-6
_GONE_BELOW = 0.2  # well below what it takes to lead, so that wavering is no release


class Hold:
    """One stream's memory of what the hand has been showing."""

    def __init__(self, options: WatchOptions) -> None:
        self.options = options
        self.held: HeldGesture | None = None
        self.probabilities: dict[str, float] = {}  # smoothed; they fade while there is no hand
        self.leader: str | None = None  # the gesture that they favour
        self._time: float | None = None
        self._led_for = 0.0
        self._place: tuple[float, float] | None = None  # where the leader's hold began
        self._announced: str | None = None
        self._gone_for: float | None = None

    def step(self, time: float, prediction: Prediction) -> HeldGesture | None:
        elapsed = 0.0 if self._time is None else max(time - self._time, 0.0)
        self._time = time
        self._smooth(prediction.probabilities, elapsed)
        self._follow_leader(elapsed)
        if prediction.box and prediction.label == self.leader:
            self._follow_place(prediction.box)
        self._release(elapsed)
        if (
            self.leader is None
            or self.leader == self._announced
            or self._led_for < self.options.hold - _ROUNDING
        ):
            return None
        self._announced, self._gone_for = self.leader, None
        self.held = HeldGesture(time, self.leader, self.probabilities[self.leader], box=prediction.box)
        return self.held

    def _smooth(self, newest: dict[str, float], elapsed: float) -> None:
        kept = math.exp(-elapsed / SMOOTHING)
        self.probabilities = {
            label: kept * self.probabilities.get(label, 0.0) + (1 - kept) * newest.get(label, 0.0)
            for label in newest or self.probabilities
        }

    def _follow_leader(self, elapsed: float) -> None:
        leader = accepted_label(self.probabilities, self.options.min_confidence)
        self._led_for += elapsed
        if leader != self.leader:
            self.leader, self._led_for, self._place = leader, 0.0, None

    def _follow_place(self, box: tuple[int, int, int, int]) -> None:
        """A hand on its way up or down holds nothing: the hold starts anew wherever it has travelled to."""
        x, y, width, height = box
        place = (x + width / 2, y + height / 2)
        if self._place and math.dist(place, self._place) > _TRAVEL * max(width, height):
            self._led_for, self._place = 0.0, None
        self._place = self._place or place

    def _release(self, elapsed: float) -> None:
        if self._announced is None or self.probabilities.get(self._announced, 0.0) >= _GONE_BELOW:
            self._gone_for = None
            return
        self._gone_for = 0.0 if self._gone_for is None else self._gone_for + elapsed
        if self._gone_for >= RELEASE - _ROUNDING:
            self._announced = self.held = None
