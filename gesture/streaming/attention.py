"""Tracks and names the hands of a stream, and chooses those that count."""

from dataclasses import dataclass, replace

from gesture.hands.hand import Hand, Side
from gesture.model.classifier import hangs
from gesture.model.model import Model
from gesture.model.prediction import OTHER, Prediction
from gesture.sources.frame import Frame
from gesture.streaming.intent import NOT_CLEAR, Intent, is_legible
from gesture.streaming.options import WatchOptions, Zone
from gesture.tracking.search import Detections
from gesture.tracking.tracker import Track, Tracker

OUTSIDE_ZONE = "the hand is outside the zone"

# Seconds.
_RESTING = 0.3  # A hand that has shown no gesture for this long may be hiding one that does.
_FORGOTTEN = 2.0

_OTHER_SIDE: dict[Side | None, Side | None] = {"left": "right", "right": "left", None: None}


@dataclass(frozen=True, eq=False)
class Seen:
    """One hand in one frame."""

    track: Track
    prediction: Prediction
    objection: str | None  # why it doesn't count, in words for the person


class Attention:
    """One stream's memory of its hands."""

    def __init__(self) -> None:
        self.tracker = Tracker()
        self._intents: dict[int, Intent] = {}
        self._gestures_at = 0.0  # when every hand in view last showed a gesture
        self._named: dict[Hand, Prediction] = {}  # It spares the SVM a hand that holds still.
        self._named_with: object = None

    def look(self, frame: Frame, model: Model, options: WatchOptions, entered: dict[int, str]) -> list[Seen]:
        """Every hand in a timed frame, from the most deserving on. `entered` has the held label by track."""
        time = frame.time or 0.0
        spare = time - self._gestures_at > _RESTING
        version, doubtful = model.patch_version(frame.kind), model.takes_doubtful(frame.kind)
        zone = options.zone if isinstance(options.zone, Zone) else None
        tracks = self.tracker.update(frame, version, options.hands + spare, doubtful, zone)
        known = self._named if self._named_with == (model, options) else {}
        self._named = {
            each.hand: known.get(each.hand) or _name(frame, each, model, options) for each in tracks
        }
        self._named_with = (model, options)
        self._intents = {
            track: intent for track, intent in self._intents.items() if time - intent.time <= _FORGOTTEN
        }
        hands = []
        for track in tracks:
            prediction = replace(self._named[track.hand], path=frame.path, frame=frame.index, track=track.id)
            why = self._objection(frame, track, prediction, model, options, entered.get(track.id))
            track.is_resting = why is not None or prediction.status == "unknown"
            hands.append(Seen(track, replace(prediction, message=why) if why else prediction, why))
        if not any(track.is_resting for track in tracks):
            self._gestures_at = time
        # The most prominent hand goes first, unless it shows no gesture and a raised one does.
        return sorted(
            hands,
            key=lambda seen: (
                seen.objection is not None,
                seen.prediction.label is None or (hangs(seen.track.hand) and seen.track is not tracks[0]),
            ),
        )

    def _objection(
        self,
        frame: Frame,
        track: Track,
        prediction: Prediction,
        model: Model,
        options: WatchOptions,
        entered: str | None,
    ) -> str | None:
        (height, width), (x, y), zone = frame.pixels.shape[:2], track.hand.centre, options.zone
        if isinstance(zone, Zone) and not zone.holds(x / width, y / height):
            return OUTSIDE_ZONE
        gestures = {label: p for label, p in prediction.probabilities.items() if label != OTHER}
        if not options.raised or not gestures:
            return None
        label = max(gestures, key=gestures.__getitem__)
        classifier = model.classifier_for(frame.kind)
        taught = classifier.taught_pose(label, track.hand)
        # A shipped thumb counts from every side, and half-hidden hands often pass for one.
        if taught and label not in classifier.novelty and label != entered and not is_legible(frame, track):
            return NOT_CLEAR
        intent = self._intents.setdefault(track.id, Intent(frame.time or 0.0))
        return intent.objection(frame, track, gestures[label], taught, label == entered)


def _name(frame: Frame, track: Track, model: Model, options: WatchOptions) -> Prediction:
    (prediction,) = model.name_hands(frame, Detections([track.hand]), options.min_confidence)
    return replace(prediction, side=_OTHER_SIDE[prediction.side]) if options.mirrored else prediction
