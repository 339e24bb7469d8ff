"""What a model will know, before it is trained on a workspace's samples."""

from collections.abc import Collection
from dataclasses import dataclass

from gesture.hands import NEWEST_VERSIONS
from gesture.model.model import Model
from gesture.model.prediction import NONE, OTHER
from gesture.sources.datasets.labels import spellings


@dataclass(frozen=True)
class Plan:
    taught: list[str]  # gestures that have samples
    digits: list[str]  # the others that come from the shipped model
    without_samples: list[str]  # the others that a user taught to the model at hand

    @property
    def gestures(self) -> list[str]:
        return sorted({*self.taught, *self.digits, *self.without_samples})


def extension_plan(labels: Collection[str], base: Model | None, shipped: Model) -> Plan:
    """For `labels` on top of `base`. A gesture without samples lives on through the base."""
    known = base.labels if base else []
    taught = set(spellings(labels, known).values()) - {OTHER, NONE}
    rest = set(known) - taught
    digits = rest & set(shipped.labels) if base and extends_shipped(base) else set()
    return Plan(sorted(taught), sorted(digits), sorted(rest - digits))


def renewal_plan(labels: Collection[str], model: Model, shipped: Model) -> Plan:
    """For `model` over again, from those of `labels` that it knows. A gesture without samples is lost."""
    plan = extension_plan(labels, model, shipped)
    return Plan([label for label in plan.taught if label in model.labels], plan.digits, plan.without_samples)


def extends_shipped(model: Model) -> bool:
    """Only shipped classifiers are given a projection, and extending one keeps it."""
    return any(classifier.projection for classifier in model.classifiers.values())


def has_older_finder(model: Model) -> bool:
    return any(model.patch_version(kind) < newest for kind, newest in NEWEST_VERSIONS.items())
