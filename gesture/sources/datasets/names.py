"""What a name suggests that its folder or table stands for."""

import re
from collections import Counter
from collections.abc import Collection
from functools import lru_cache

from gesture.sources.datasets.entry import Split
from gesture.sources.datasets.labels import count_known

_SPLITS: dict[Split, str] = {
    "train": "train|training",
    "validation": "val|valid|validation|dev|eval",
    "test": "test|testing|holdout",
}
_TAKE = (
    "take|session|sess|day|"
    "recording|rec|clip|video|sequence|seq|trial|run|rep|repetition|batch|part|correction"
)
_TIME = "(mon|tues|wednes|thurs|fri|satur|sun)day|morning|afternoon|evening"
_PERSON = "person|subject|subj|sub|participant|user|signer|performer|volunteer|actor"
_GESTURE = (
    "other|none|nothing|unknown|fist|palm|thumbs?(up|down)?|ok|okay|stop|peace|victory|point|pointing|wave|"
    "open|closed|rock|paper|scissors|horns|call|love|like|dislike|pinch|index|fingers?|"
    "zero|one|two|three|four|five|six|seven|eight|nine|ten"
)
_FOLDER = (
    "data|datasets?|sets?|images?|imgs?|frames|photos|pictures|videos|samples|gestures|hands|"
    "depth|rgb|colou?r|raw|export|archive|downloads?"
)
# Matched against a name's words and numbers, parted by spaces. The first that fits counts.
_ROLES = {
    "take": rf"\b({_TAKE}) (\d+|[a-z])\b|^({_TAKE})s?$|\b({_TIME})\b|\b20\d\d ?[01]\d ?[0-3]\d",
    "person": rf"\b({_PERSON}) \w|^[spu] \d+$",
    "label": rf"\b({_GESTURE})\b|^(g|gesture|class|label|sign|digit|letter|pose) (\d+|[a-z])$",
    "folder": rf"\b({_FOLDER})\b",
}
_MOST_OF_THE_ALPHABET = 20


@lru_cache(maxsize=4096)
def split_of(name: str) -> Split | None:
    """As in `val`, `asl_train` and `TestSet`. `test-2` is more likely a take."""
    words = _words(name)
    found = [split for split, usual in _SPLITS.items() if re.search(rf"\b({usual})(set)?\b", words)]
    return found[0] if len(found) == 1 and not re.search(r"\b\d{1,3}$", words) else None


def role_of(names: Collection[str], known: Collection[str] = ()) -> str | None:
    """What sibling folders are by their names: "label", "person", "take", "folder" or "number", if any."""
    roles = Counter(
        "label" if count_known([name], known) and not name.isdigit() else _role(name) for name in names
    )
    letters = sum(len(name) == 1 and name.isalpha() for name in names)
    # A few gestures that we have words for mark all their siblings.
    if 3 * roles["label"] >= max(len(names) - roles["number"], 1) or letters >= _MOST_OF_THE_ALPHABET:
        return "label"
    return next((role for role, count in roles.items() if 2 * count > len(names)), None)


def is_mere_folder(name: str) -> bool:
    """As in `raw_images`. The gesture `hands_up` only has such a word in it."""
    return bool(re.fullmatch(rf"(({_FOLDER}|\d+)\b ?)+", _words(name)))


@lru_cache(maxsize=4096)
def _role(name: str) -> str | None:
    words = _words(name)
    found = (role for role, pattern in _ROLES.items() if re.search(pattern, words))
    return next(found, "number" if words.isdigit() else None)


def _words(name: str) -> str:
    return " ".join(re.findall(r"\d+|[^\W\d_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name))).casefold()
