"""The wording and number formats that the terminal, the page and the report share."""

from gesture.remedies import LEAST_CONFIDENCE

NOBODY = "(no name)"  # the frames of a table that name no person

EXPLANATIONS = {
    "matrix": "Rows are the truth, columns the answers. Blue is right, red wrong, amber no answer.",
    "interval": "The interval takes frames as independent. For frames of one recording, it is too narrow.",
    "classes": (
        "Precision: how often this answer is right. Recall: how much of this gesture is found. "
        "AUC, EER (equal error rate) and AP (average precision) rank the frames by its probability."
    ),
    "people": "Worst first. A low figure for one person says more of the next user than the mean does.",
    "splits": "Only frames that had no part in training say how the model does on new ones.",
    "joint": "A file that can't be read is neither depth nor colour, so it counts only here.",
    "roc": "Each gesture against the rest. The nearer the top left corner, the better.",
    "precision": "Each gesture against the rest. The nearer the top right corner, the better.",
    "reliability": (
        "On the diagonal, a confidence of 80% is right 80% of the time; below it, the model is too sure. "
        "Bars are 95% intervals."
    ),
}


def thresholds_explained() -> str:
    return f"What {LEAST_CONFIDENCE} would do to these frames. Below the threshold, the answer is unknown."


def percent(share: float | None) -> str:
    """Never rounds to all or nothing, which would hide one error in thousands."""
    if share is None:
        return "–"
    if share in (0, 1):
        return f"{share:.0%}"
    return "<0.1%" if share < 0.0005 else f"{min(share, 0.999):.1%}"


def decimal(value: float | None) -> str:
    return "–" if value is None else f"{value:.3f}"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listing(names: list[str], most: int = 30) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more
