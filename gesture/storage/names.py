"""Which names of gestures and models can be file names on every system."""

import re
import unicodedata

from gesture.errors import InputError
from gesture.sources.datasets.folders import is_litter

MAX_LENGTH = 50  # in characters: at four bytes each, still within a file name's 255
_FORBIDDEN = '<>:"/\\|?*'
_DEVICE = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|com[0-9¹²³]|lpt[0-9¹²³]) *(\..*)?", re.IGNORECASE)
_INVISIBLE = ("Cc", "Cs", "Zl", "Zp")


def checked_name(text: str) -> str:
    """`text` without the spaces around it, or an InputError that says why it can't be a name."""
    name = unicodedata.normalize("NFC", text).strip()
    if not name:
        raise InputError("the name is empty")
    if len(name) > MAX_LENGTH:
        raise InputError(f"a name has at most {MAX_LENGTH} characters, and this one has {len(name)}")
    for character in name:
        if character in _FORBIDDEN or unicodedata.category(character) in _INVISIBLE:
            raise InputError(f"a name becomes a file name, so it can't contain {character!r}")
    if name.startswith(".") or name.endswith("."):
        raise InputError("a name becomes a file name, so it can't begin or end with a dot")
    if is_litter(name):
        raise InputError(f"systems keep the name {name!r} for their own files; choose another")
    if _DEVICE.fullmatch(name):
        raise InputError(f"Windows keeps the name {name!r} for a device; choose another")
    return name
