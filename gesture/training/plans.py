"""Which gestures a model will know with which camera, before it is trained on a workspace's samples."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from gesture.errors import InputError
from gesture.hands import NEWEST_VERSIONS
from gesture.model.file import SIGNS_PATH
from gesture.model.model import Model
from gesture.model.prediction import NONE, OTHER
from gesture.render.poses import DIGITS
from gesture.sources import read_frames, walk
from gesture.sources.datasets.labels import spellings
from gesture.sources.frame import Frame, Kind, ReadOptions
from gesture.sources.readers.reading_mark import with_mark_of
from gesture.storage.workspace import Take, Workspace, came_without_hand

Stock = Mapping[str, Mapping[Kind, Sequence[Path]]]  # by label, the files that can be learnt from
Gestures = dict[Kind, list[str]]

_MOST_TRIED = 5  # of a gesture's files, to see what a model calls it


@dataclass(frozen=True)
class Plan:
    known: Gestures  # by the new model
    taught: Gestures  # those of them that are learnt from samples
    left_out: dict[Kind, str] = field(default_factory=dict)  # a new classifier's only label, which is too few
    without_hands: list[str] = field(default_factory=list)  # gestures at which the training would stop

    @property
    def works(self) -> bool:
        return bool(self.taught) and not self.without_hands


def stock_of(workspace: Workspace) -> Stock:
    """A label that is only in a test split has no part in it."""
    stock: dict[str, dict[Kind, list[Path]]] = {}
    for label in workspace.labels():
        files = list(walk([workspace.samples / label]))
        tests = {folder for folder in {file.parent for file in files} if Take(label, folder).is_test}
        for file in (file for file in files if file.parent not in tests):
            own = stock.setdefault(label, {})
            if not came_without_hand(file) and (kind := _kind_of(file)):
                own.setdefault(kind, []).append(file)
    return stock


def gestures_of(model: Model | None) -> Gestures:
    return {kind: classifier.gestures for kind, classifier in model.classifiers.items()} if model else {}


def extension_plan(stock: Stock, base: Model | None) -> Plan:
    """For `stock` on top of `base`, by the rules of `teach`. A gesture without samples lives on."""
    usual = spellings(stock, base.labels if base else ())
    known, taught, left_out = gestures_of(base), {}, {}
    for kind in NEWEST_VERSIONS:
        labels = {usual[label] for label in stock if kind in stock[label]} - {NONE}
        if labels and (kind in known or len(labels) > 1):
            taught[kind] = sorted(labels - {OTHER})
            known[kind] = sorted({*known.get(kind, ()), *taught[kind]})
        elif labels:
            (left_out[kind],) = labels
    without_hands = sorted({usual[label] for label in stock if not stock[label]} - {OTHER, NONE})
    return Plan(known, taught, left_out, without_hands)


def without_samples(plan: Plan, base: Model, shipped: Model) -> list[str]:
    """The gestures that a user taught to `base`, and that the plan has from it alone."""
    ours = shipped.labels if extends_shipped(base) else ()
    return sorted(set(base.labels).difference(ours, *plan.taught.values()))


def renewed_labels(stock: Stock, model: Model) -> dict[str, str]:
    """The labels in `stock` that stand for gestures of `model`, each with the model's name for it.

    A gesture may have been renamed since. So a label also stands for the gesture that the model sees in its
    frames, if that has no samples under its old name.
    """
    usual = spellings(stock, model.labels)
    names = {label: usual[label] for label in stock if stock[label] and usual[label] in model.labels}
    for label in sorted(label for label in stock if usual[label] not in (*model.labels, OTHER, NONE)):
        files = [file for kind, own in stock[label].items() if kind in model.classifiers for file in own]
        tried = files[:: 1 + len(files) // _MOST_TRIED]
        for name, votes in Counter(_name_in(file, model) for file in tried).most_common(1):
            if name and 2 * votes > len(tried) and name not in names.values():
                names[label] = name
    return names


def renewal_plan(stock: Stock, labels: Collection[str], model: Model, shipped: Model) -> Plan:
    """For `model` over again, from the samples of `labels`."""
    chosen = {label: own for label, own in stock.items() if label in (*labels, OTHER, NONE)}
    return extension_plan(chosen, shipped if extends_shipped(model) else None)


def lost_gestures(model: Model, plan: Plan, names: Mapping[str, str]) -> Gestures:
    """Those that `model` knows with a camera and the plan does not. `names` are its `renewed_labels`."""
    lost = {
        kind: sorted(set(gestures) - {names.get(label, label) for label in plan.known.get(kind, ())})
        for kind, gestures in gestures_of(model).items()
    }
    return {kind: gestures for kind, gestures in lost.items() if gestures}


def extends_shipped(model: Model) -> bool:
    """Only shipped classifiers are given a projection, and extending one keeps it."""
    return any(classifier.projection for classifier in model.classifiers.values())


def shipped_base(model: Model) -> Path | None:
    """The file of `signs` if the model extends it, and else None, which stands for the digits."""
    inherited = {label for classifier in model.classifiers.values() for label in classifier.shipped_gestures}
    return SIGNS_PATH if inherited - set(DIGITS) else None


def has_older_finder(model: Model) -> bool:
    return any(model.patch_version(kind) < newest for kind, newest in NEWEST_VERSIONS.items())


@lru_cache(maxsize=50_000)
def _kind_of(file: Path) -> Kind | None:
    """Its name says so, unless an earlier release or the user has put it there."""
    if kind := with_mark_of(file, ReadOptions()).kind:
        return kind
    return frame.kind if (frame := _first_frame(file)) else None


@lru_cache(maxsize=_MOST_TRIED * 100)
def _name_in(file: Path, model: Model) -> str | None:
    return model.examine(frame)[0][0].label if (frame := _first_frame(file)) else None


def _first_frame(file: Path) -> Frame | None:
    with suppress(InputError), closing(read_frames(file)) as frames:
        return next(frames, None)
    return None
