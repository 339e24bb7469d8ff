"""From a prediction for every frame to one event for every held gesture. All of it goes by time."""

import math
from dataclasses import dataclass

from gesture.prediction import DEFAULT_MIN_CONFIDENCE, OTHER, Prediction

SMOOTHING = 0.12  # seconds in which an old frame's weight falls to 1/e
HOLD = 0.3  # seconds that a gesture has to lead
RELEASE = 0.4  # seconds that it has to be gone before it can count again
_LONGEST_STEP = 0.25  # one frame after a stall is no evidence of a hold


@dataclass(frozen=True)
class HeldGesture:
    """A gesture that was held. `dataclasses.asdict` gives the record that `gesture watch` prints."""

    time: float  # seconds since the stream began
    label: str
    confidence: float


class Hold:
    """One stream's memory of what the hand has been showing."""

    def __init__(self) -> None:
        self.probabilities: dict[str, float] = {}  # smoothed; they fade while there is no hand
        self.leader: str | None = None  # the gesture that they favour
        self._time: float | None = None
        self._led_for = 0.0
        self._announced: str | None = None
        self._gone_for = 0.0

    def step(self, time: float, prediction: Prediction) -> HeldGesture | None:
        elapsed = 0.0 if self._time is None else min(max(time - self._time, 0.0), _LONGEST_STEP)
        self._time = time
        kept = math.exp(-elapsed / SMOOTHING)
        self.probabilities = {
            label: kept * self.probabilities.get(label, 0.0)
            + (1 - kept) * prediction.probabilities.get(label, 0.0)
            for label in prediction.probabilities or self.probabilities
        }
        best = max(self.probabilities, key=self.probabilities.__getitem__, default=OTHER)
        leader = best if best != OTHER and self.probabilities[best] >= DEFAULT_MIN_CONFIDENCE else None
        self._led_for = self._led_for + elapsed if leader == self.leader else 0.0
        self.leader = leader
        self._gone_for = 0.0 if leader == self._announced else self._gone_for + elapsed
        if self._gone_for >= RELEASE:
            self._announced = None
        if leader is None or leader == self._announced or self._led_for < HOLD:
            return None
        self._announced = leader
        return HeldGesture(time, leader, self.probabilities[leader])
