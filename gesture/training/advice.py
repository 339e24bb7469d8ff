"""From an assessment to the report: its figures, and what they mean in plain sentences."""

from collections import Counter
from collections.abc import Sequence

from gesture.model.prediction import OTHER
from gesture.training.assess import Assessment
from gesture.training.report import ClassifierReport
from gesture.training.samples import Sample
from gesture.training.search import Settings

GOOD_FIT = 0.9  # accuracy on the training frames
WIDE_GAP = 0.1  # between that and the held-out accuracy
OFTEN = 0.15  # share of a label's frames that makes a confusion worth a sentence
MOST_NAMED = 4


def write_report(
    samples: Sequence[Sample], assessment: Assessment, settings: Settings, notes: Sequence[str] = ()
) -> ClassifierReport:
    pairs = Counter(zip(assessment.truth, assessment.answers, strict=True))
    labels = sorted(set(assessment.truth), key=_other_last)
    columns = labels + sorted(set(assessment.answers) - set(labels), key=_other_last)
    curve, grid = assessment.curve if len(assessment.curve) > 1 else [], settings.grid
    return ClassifierReport(
        counts=dict(sorted(Counter(sample.label for sample in samples).items())),
        accuracy=assessment.curve[-1].held_out if assessment.curve else None,
        optimistic=bool(assessment.folds.by_stretch),
        summary=_summary(assessment),
        advice=[*_fit(assessment), *_confusions(pairs), *_gaps(assessment), *notes, *_views(settings)],
        labels=labels,
        columns=columns,
        confusion=[[pairs[truth, answer] for answer in columns] for truth in labels],
        C=settings.C,
        gamma=settings.gamma,
        uses_direction=bool(settings.direction_weight),
        mirrors=settings.mirror,
        grid_C=grid.Cs.tolist() if grid else [],
        grid_gamma=grid.gammas.tolist() if grid else [],
        grid_accuracy=(1 - grid.validation_error).tolist() if grid else [],
        curve_frames=[point.frames for point in curve],
        curve_training=[point.training for point in curve],
        curve_held_out=[point.held_out for point in curve],
    )


def listed(labels: Sequence[str]) -> str:
    names = [f'"{label}"' for label in labels]
    if len(names) > MOST_NAMED + 1:
        names[MOST_NAMED:] = [f"{len(names) - MOST_NAMED} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _other_last(label: str) -> tuple[bool, str]:
    return label == OTHER, label


def _summary(assessment: Assessment) -> str:
    folds, total = assessment.folds, len(assessment.truth)
    if not total:
        return "There are too few frames to hold any out, so the accuracy is not known."
    right = sum(truth == answer for truth, answer in zip(assessment.truth, assessment.answers, strict=True))
    figure = f"Right on {right} of {total} held-out frames ({right / total:.1%})"
    if folds.by_stretch:
        which = listed(folds.by_stretch) if folds.by_take or folds.by_person else "each label"
        return (
            f"{figure}. This figure is optimistic: there is only one take of {which}, and the frames of a "
            "take are much alike. Record another, at a different distance or angle."
        )
    return f"{figure}, from {'takes' if folds.by_take else 'people (folders)'} that training had not seen."


def _fit(assessment: Assessment) -> list[str]:
    if not assessment.curve:
        return []
    seen, unseen = assessment.curve[-1].training, assessment.curve[-1].held_out
    if seen < GOOD_FIT:
        return [
            f"The model underfits: it gets only {seen:.0%} of its own training frames right. Delete frames "
            "with a wrong label or a badly found hand, and make gestures that look alike more distinct."
        ]
    if seen - unseen > WIDE_GAP:
        return [
            f"The model overfits: it gets {seen:.0%} of its training frames right but {unseen:.0%} of new "
            "ones. Record more takes, and vary the distance, the angle and the person."
        ]
    return []


def _confusions(pairs: Counter[tuple[str, str]]) -> list[str]:
    totals = Counter(truth for truth, _ in pairs.elements())
    sentences: dict[frozenset[str], str] = {}
    for (truth, answer), count in pairs.most_common():
        if truth == answer or count < max(2, OFTEN * totals[truth]):
            continue
        share = f"{count} of its {totals[truth]} frames"
        if answer == OTHER:
            sentence = f'"{truth}" was unknown in {share}: record more takes of it.'
        else:
            back = f", and the reverse in {pairs[answer, truth]}" if pairs[answer, truth] else ""
            sentence = f'"{truth}" is confused with "{answer}" in {share}{back}.'
        sentences.setdefault(frozenset((truth, answer)), sentence)
    return list(sentences.values())[:MOST_NAMED]


def _gaps(assessment: Assessment) -> list[str]:
    folds, sentences = assessment.folds, []
    if folds.untested and assessment.truth:
        sentences.append(f"The figure leaves out {listed(folds.untested)}: too few frames to hold any out.")
    if folds.by_person and (alone := sorted(folds.by_take + folds.by_stretch)):
        sentences.append(
            f"Only one folder has {listed(alone)}, so the figure says nothing of other people there."
        )
    return sentences


def _views(settings: Settings) -> list[str]:
    direction = "The hand's direction tells some gestures apart, so hold each the way you recorded it."
    mirror = "Some gestures are mirror images of others, so use the hand that you recorded."
    return [direction] * bool(settings.direction_weight) + [mirror] * (not settings.mirror)
