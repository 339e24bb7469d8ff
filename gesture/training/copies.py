"""Near-copies among the samples. Public sets are full of resized and augmented ones."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from gesture.model.fingerprint import CopyIndex
from gesture.model.seen import SeenFrames
from gesture.training.samples import Sample

TakeKey = tuple[str, str, str]

# A take is a copy of another from this share of its frames on. Not every augmented frame is recognised, while
# two real takes now and then share a pose.
COPIED_SHARE = 0.25


def take_key(sample: Sample) -> TakeKey:
    return sample.label, sample.person, sample.take


def with_copies_together(samples: Sequence[Sample]) -> list[Sample]:
    """So that no fold parts them: a copied take joins its original, and in a take a copy follows its own."""
    originals = list(range(len(samples)))
    printed = [index for index, sample in enumerate(samples) if sample.prints is not None]
    prints = [sample.prints for sample in samples if sample.prints is not None]
    firsts = CopyIndex([each[0] for each in prints]).first_copies(prints)
    for index, first in zip(printed, firsts.tolist(), strict=True):
        if first >= 0 and printed[first] < index:
            originals[index] = originals[printed[first]]

    keys = [take_key(sample) for sample in samples]
    sizes = Counter(keys)
    joined: dict[TakeKey, TakeKey] = {}
    for (own, source), count in Counter((keys[i], keys[first]) for i, first in enumerate(originals)).items():
        if own[:2] == source[:2] and count >= COPIED_SHARE * sizes[own]:
            kept, merged = joined.get(source, source), joined.get(own, own)
            if kept != merged:
                joined = {key: kept if to == merged else to for key, to in joined.items()} | {merged: kept}
    keys = [joined.get(key, key) for key in keys]
    places = (first if keys[index] == keys[first] else index for index, first in enumerate(originals))
    return [
        replace(sample, take=take, place=place)
        for sample, (_, _, take), place in zip(samples, keys, places, strict=True)
    ]


def record_of(samples: Iterable[Sample], base: SeenFrames) -> SeenFrames:
    """What a classifier has seen that learns `samples` on top of `base`."""
    samples = list(samples)
    prints = (sample.prints for sample in samples if sample.prints is not None)
    return base.including((sample.digest for sample in samples), prints)


def copies_among(
    samples: Sequence[Sample], chosen: Iterable[int], seen: SeenFrames
) -> tuple[set[int], set[int]]:
    """Those of `chosen` that are among the `seen` frames exactly, and those that are at least nearly."""
    chosen = list(chosen)
    exact = {index for index in chosen if samples[index].digest in seen.digests}
    prints = {index: own for index in chosen if (own := samples[index].prints) is not None}
    found = seen.has_near_copies(list(prints.values()))
    return exact, exact | {index for index, is_near in zip(prints, found, strict=True) if is_near}
