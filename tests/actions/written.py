"""Rules as a user writes them."""

from gesture.actions.rules_file import RulesFile
from gesture.streaming.events import HeldGesture

DIGITS = list("12345")


def rules_in(folder, text, gestures=DIGITS, hands=1):
    path = folder / "rules.toml"
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return RulesFile(path).rules(gestures, hands)


def held(label="2", time=1.0):
    return HeldGesture(time, label, 0.98, box=(1, 2, 30, 40))
