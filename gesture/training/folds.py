"""Splitting samples so that a held-out frame has no near-duplicate in training, wherever that can be done."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from gesture.training.samples import Sample
from svm.model_selection import Split

FoldCount = int | Literal["person"]  # at most so many, or one for each person


@dataclass(frozen=True)
class Folds:
    """The splits, and for each label the largest unit that its samples could be held out by."""

    splits: list[Split]
    by_person: list[str]
    by_take: list[str]
    by_stretch: list[str]  # one take, cut into runs of neighbouring frames
    untested: list[str]  # holding any out would leave none to train on


def make_folds(samples: Sequence[Sample], chosen: np.ndarray, most: FoldCount) -> Folds:
    """At most `most` splits of the samples numbered in `chosen`. Each trains on every label."""
    members: dict[str, list[int]] = {}
    for index in chosen.tolist():
        members.setdefault(samples[index].label, []).append(index)
    people = {label: sorted({samples[i].person for i in own}) for label, own in members.items()}
    takes = {
        label: sorted({(samples[i].person, samples[i].take) for i in own}) for label, own in members.items()
    }
    units = [
        next((count for count in (len(people[label]), len(takes[label])) if count > 1), len(own))
        for label, own in members.items()
    ]
    if most == "person":
        everyone = sorted({person for own in people.values() for person in own})
        count, fold_of_person = max(2, len(everyone)), {name: fold for fold, name in enumerate(everyone)}
    else:
        count = int(np.clip(np.median(units), 2, most))
        fold_of_person = _deal_people([own for own in people.values() if len(own) > 1], count)

    folds = Folds([], [], [], [], [])
    fold_of = np.full(len(samples), -1)
    for label, own in sorted(members.items()):
        if len(people[label]) > 1:
            unit, dealt = folds.by_person, [fold_of_person[samples[i].person] for i in own]
        elif len(takes[label]) > 1:
            unit = folds.by_take
            dealt = [takes[label].index((samples[i].person, samples[i].take)) % count for i in own]
        else:
            own = sorted(own, key=lambda index: samples[index].place)
            unit, dealt = folds.by_stretch, [place * count // len(own) for place in range(len(own))]
        if len(set(dealt)) > 1:
            unit.append(label)
            fold_of[own] = dealt
        else:
            folds.untested.append(label)
    for fold in range(count):
        if (held := fold_of[chosen] == fold).any():
            folds.splits.append(Split(chosen[~held], chosen[held]))
    return folds


def _deal_people(people_of_labels: list[list[str]], count: int) -> dict[str, int]:
    """Each person joins the fold with the fewest of those who showed the same labels."""
    fold_of: dict[str, int] = {}
    for person in sorted({person for people in people_of_labels for person in people}):
        peers = [
            peer for people in people_of_labels if person in people for peer in people if peer in fold_of
        ]
        fold_of[person] = int(np.bincount([fold_of[peer] for peer in peers], minlength=count).argmin())
    return fold_of


def thinned(samples: Sequence[Sample], chosen: np.ndarray, most_per_label: int) -> np.ndarray:
    """Evenly spaced samples of each label, so that all its takes stay represented."""
    parts = _by_label(samples, chosen)
    kept = [own[np.linspace(0, len(own) - 1, min(len(own), most_per_label)).astype(int)] for own in parts]
    return np.sort(np.concatenate(kept))


def first_share(samples: Sequence[Sample], chosen: np.ndarray, share: float) -> np.ndarray:
    """What a user would have who had stopped recording each label earlier."""
    return np.sort(
        np.concatenate([own[: int(np.ceil(share * len(own)))] for own in _by_label(samples, chosen)])
    )


def _by_label(samples: Sequence[Sample], chosen: np.ndarray) -> list[np.ndarray]:
    labels = np.array([samples[index].label for index in chosen])
    return [chosen[labels == label] for label in np.unique(labels)]
