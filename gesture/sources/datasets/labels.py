"""Which spellings are one label."""

import unicodedata
from collections.abc import Collection, Iterable

_RESERVED = ("other", "none")


def folded(label: str) -> str:
    """Some systems can't keep "Fist" and "fist" apart, and macOS may store "é" as two characters."""
    return _tidied(label).casefold()


def spellings(labels: Iterable[str], known: Collection[str] = ()) -> dict[str, str]:
    """The label that each of `labels` stands for: the one in `known`, or else the first of its spellings."""
    usual = {folded(label): label for label in (*known, *_RESERVED)}
    return {
        label: tidy if (tidy := _tidied(label)) in known else usual.setdefault(folded(label), tidy)
        for label in dict.fromkeys(labels)
    }


def count_known(labels: Iterable[str], known: Collection[str]) -> int:
    return len({*map(folded, labels)} & {*map(folded, (*known, *_RESERVED))})


def _tidied(label: str) -> str:
    return unicodedata.normalize("NFC", label).strip() or label
