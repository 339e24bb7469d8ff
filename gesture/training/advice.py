"""From an assessment to the report: its figures, and what they mean in plain sentences."""

from collections import Counter
from collections.abc import Sequence

from gesture.model.prediction import OTHER
from gesture.training.assess import Assessment
from gesture.training.held_out import HeldOut
from gesture.training.report import ClassifierReport, PersonScore
from gesture.training.samples import Sample
from gesture.training.search import Settings

GOOD_FIT = 0.9  # accuracy on the training frames
WIDE_GAP = 0.1  # between that and the held-out accuracy
OFTEN = 0.15  # share of a label's frames that makes a confusion worth a sentence
MOST_NAMED = 4
STILL_POSES = "Teaching learns still poses only, so no number of takes teaches a swipe, a wave or a circle."


def write_report(
    samples: Sequence[Sample], assessment: Assessment, settings: Settings, notes: Sequence[str] = ()
) -> ClassifierReport:
    truth = [sample.label for sample in assessment.tested]
    pairs = Counter(zip(truth, assessment.answers, strict=True))
    labels = sorted(set(truth), key=_other_last)
    columns = labels + sorted(set(assessment.answers) - set(labels), key=_other_last)
    curve, grid = assessment.curve if len(assessment.curve) > 1 else [], settings.grid
    return ClassifierReport(
        counts=dict(sorted(Counter(sample.label for sample in samples).items())),
        accuracy=assessment.curve[-1].held_out if assessment.curve else None,
        optimistic=bool(_one_take_labels(assessment)),
        summary=_summary(assessment),
        advice=[*_mistakes(assessment, pairs), *_gaps(assessment), *notes, *_views(settings)],
        labels=labels,
        columns=columns,
        confusion=[[pairs[label, answer] for answer in columns] for label in labels],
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
        people=_people(samples, assessment),
        folds=len(assessment.held_out.splits),
    )


def listed(labels: Sequence[str]) -> str:
    names = [f'"{label}"' for label in labels]
    if len(names) > MOST_NAMED + 1:
        names[MOST_NAMED:] = [f"{len(names) - MOST_NAMED} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _other_last(label: str) -> tuple[bool, str]:
    return label == OTHER, label


def _one_take_labels(assessment: Assessment) -> list[str]:
    """Those that were tested on neighbours of frames that were learnt."""
    held_out = assessment.held_out
    tested = {sample.label for sample in assessment.tested}
    return sorted(tested & {*held_out.folds.by_stretch, *held_out.part_seen})


def _summary(assessment: Assessment) -> str:
    held_out, tested = assessment.held_out, assessment.tested
    if not tested:
        return f"{_why_untested(held_out)}, so the accuracy is not known."
    right = sum(sample.label == answer for sample, answer in zip(tested, assessment.answers, strict=True))
    figure = f"Right on {right} of {len(tested)} held-out frames ({right / len(tested):.1%})"
    labels = {sample.label for sample in tested}
    if alike := _one_take_labels(assessment):
        which = "each label" if len(labels) > 1 and set(alike) == labels else listed(alike)
        takes = (
            "no wholly new take"
            if set(alike) - set(held_out.folds.by_stretch) or held_out.seen_by_base
            else "only one take"
        )
        return (
            f"{figure}. This figure is optimistic: there is {takes} of {which}, and the frames of a "
            "take are much alike. Record another, at a different distance or angle."
        )
    if held_out.base.digests:
        return f"{figure}, from takes that neither this training nor the base model had seen."
    strangers = labels <= set(held_out.folds.by_person) and {s.person for s in tested} <= held_out.new_people
    return f"{figure}, from {'people' if strangers else 'takes'} that training had not seen."


def _why_untested(held_out: HeldOut) -> str:
    if not held_out.base.complete:
        return (
            "The base model goes back to an earlier release, which kept no record of the frames that it "
            "learnt from. These may be among them"
        )
    if held_out.seen_by_base:
        return "The base model has already learnt from the frames that could be held out"
    if held_out.copies:
        return "Each frame that could be held out has a copy among the others"
    return "There are too few frames to hold any out"


def _people(samples: Sequence[Sample], assessment: Assessment) -> list[PersonScore]:
    """Worst first. Only labels that others showed too were learnt without the person."""
    held_out = assessment.held_out
    results = Counter(
        (sample.person, sample.label == answer)
        for sample, answer in zip(assessment.tested, assessment.answers, strict=True)
        if sample.label in held_out.folds.by_person and sample.person in held_out.new_people
    )
    firsts = {(sample.person, sample.label, sample.take): sample.digest for sample in reversed(samples)}
    scores = [
        PersonScore(
            person=person,
            correct=results[person, True],
            total=results[person, True] + results[person, False],
            takes=sorted(first.hex() for (owner, _, _), first in firsts.items() if owner == person),
        )
        for person in sorted({person for person, _ in results} - {""})
    ]
    return sorted(scores, key=lambda score: score["correct"] / score["total"])


def _mistakes(assessment: Assessment, pairs: Counter[tuple[str, str]]) -> list[str]:
    """Moves that share a pose are taken for each other both ways, and more takes would not part them."""
    totals = Counter(truth for truth, _ in pairs.elements())
    often = {
        (truth, answer): count
        for (truth, answer), count in pairs.most_common()
        if truth != answer and count >= max(2, OFTEN * totals[truth])
    }
    underfits = bool(assessment.curve) and assessment.curve[-1].training < GOOD_FIT
    are_alike = underfits or any(pair[::-1] in often for pair in often)
    remedy = (
        "Give gestures that look alike in a single frame different shapes."
        if are_alike
        else "If these are still poses, add takes that vary the distance, the angle and the person."
    )
    findings = [*_fit(assessment), *_confusions(often, pairs, totals)]
    return [*findings, f"{STILL_POSES} {remedy}"] if findings else []


def _fit(assessment: Assessment) -> list[str]:
    if not assessment.curve:
        return []
    seen, unseen = assessment.curve[-1].training, assessment.curve[-1].held_out
    if seen < GOOD_FIT:
        return [
            f"The model underfits: it gets only {seen:.0%} of its own training frames right. Delete frames "
            "with a wrong label or a badly found hand."
        ]
    if seen - unseen > WIDE_GAP:
        return [
            f"The model overfits: it gets {seen:.0%} of its training frames right but {unseen:.0%} of new "
            "ones."
        ]
    return []


def _confusions(
    often: dict[tuple[str, str], int], pairs: Counter[tuple[str, str]], totals: Counter[str]
) -> list[str]:
    sentences: dict[frozenset[str], str] = {}
    for (truth, answer), count in often.items():
        share = f"{count} of its {totals[truth]} frames"
        if answer == OTHER:
            sentence = f'"{truth}" was unknown in {share}.'
        else:
            back = f", and the reverse in {pairs[answer, truth]}" if pairs[answer, truth] else ""
            sentence = f'"{truth}" is confused with "{answer}" in {share}{back}.'
        sentences.setdefault(frozenset((truth, answer)), sentence)
    return list(sentences.values())[:MOST_NAMED]


def _gaps(assessment: Assessment) -> list[str]:
    held_out, sentences = assessment.held_out, []
    folds = held_out.folds
    if not held_out.base.complete:
        return ["Evaluate it on new recordings, or train from the shipped model on all your frames."]
    if not assessment.tested:
        return ["Record a new take of each gesture to measure it."]
    if folds.untested:
        sentences.append(f"The figure leaves out {listed(folds.untested)}: too few frames to hold any out.")
    if struck := _struck(held_out):
        tested = {sample.label for sample in assessment.tested}
        lost = sorted({*folds.by_person, *folds.by_take, *folds.by_stretch} - tested)
        rest = f" That leaves no frame of {listed(lost)} to test." if lost else ""
        sentences.append(f"The figure leaves out {struck}.{rest}")
    if copied := held_out.copied_takes:
        takes = "One take is" if copied == 1 else f"{copied:,} takes are"
        sentences.append(f"{takes} nearly the same as another, and held out together with that.")
    if isinstance(held_out.asked, int) and len(held_out.splits) < held_out.asked:
        sentences.append(
            f"The figure is from {len(held_out.splits)} of the {held_out.asked} folds that you asked for: "
            "there is no more to hold out, and folds never part people or takes."
        )
    if folds.by_person and (alone := sorted(folds.by_take + folds.by_stretch)):
        sentences.append(
            f"Only one person shows {listed(alone)}, so the figure says nothing of other people there."
        )
    if folds.by_person and held_out.base.digests:
        sentences.append("If the base model learnt from other takes of these people, they are not new to it.")
    if any(not sample.person and sample.label in folds.by_person for sample in assessment.tested):
        sentences.append("Frames that name no person count as one more person, who may not be new.")
    return sentences


def _struck(held_out: HeldOut) -> str:
    reasons = {
        "that the base model had learnt from": held_out.seen_by_base,
        "with a copy among the training frames": held_out.copies,
        "from the same takes": held_out.neighbours,
    }
    return ", and ".join(f"{n:,} frame{'s' * (n > 1)} {reason}" for reason, n in reasons.items() if n)


def _views(settings: Settings) -> list[str]:
    direction = "The hand's direction tells some gestures apart, so hold each the way you recorded it."
    mirror = "Some gestures are mirror images of others, so use the hand that you recorded."
    return [direction] * bool(settings.direction_weight) + [mirror] * (not settings.mirror)
