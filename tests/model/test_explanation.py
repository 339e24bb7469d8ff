"""The numbers of "Why this answer" add up to the answer, whatever the model."""

import re
import shutil
from dataclasses import replace
from html import unescape
from itertools import combinations

import numpy as np
import pytest
from evaluation.sets import MARKUP
from numpy.testing import assert_allclose
from released import survey

from gesture import Recognizer
from gesture.bundled import bundled
from gesture.evaluation.why import why_html
from gesture.hands.hand import Hand
from gesture.model.classifier import Classifier, direction_rows, with_direction
from gesture.model.directions import Directions
from gesture.model.explanation import explain
from gesture.model.hog import hog_features
from gesture.model.novelty import NoveltyDetector, outlines_of
from gesture.sources import read_frame
from svm import SVC


def hand_of(patch, angle=0.0):
    return Hand(patch, (0, 0, 64, 64), np.array([[0, 0], [63, 0], [32, 63]]), angle, (32, 32))


@pytest.fixture(scope="module")
def hands():
    find = Recognizer.load().find_hands
    return [find(read_frame(path)).hands[0] for path in sorted(bundled("samples").rglob("*.png"))[::6]]


def taught(hands, labels, weight=0.0, **rules):
    """Each hand is learnt thrice, a little shifted."""
    patches = np.array([np.roll(hand.patch, shift, 1) for hand in hands for shift in (-2, 1, 3)])
    directions = direction_rows(np.zeros(len(patches)), np.zeros(len(patches), bool))
    rows = with_direction(hog_features(patches), directions, weight)
    return Classifier(
        SVC(probability=True).fit(rows, np.repeat(labels, 3)), 2, direction_weight=weight, **rules
    )


def coupled(chances, power):
    """The least of Σ (rⱼᵢ pᵢ − rᵢⱼ pⱼ)² with Σ p = 1, by a Lagrange multiplier."""
    count = len(chances)
    system = np.ones((count + 1, count + 1))
    system[:-1, :-1], system[-1, -1] = np.diag(np.square(chances).sum(axis=0)) - chances * chances.T, 0
    raised = np.linalg.solve(system, np.eye(count + 1)[-1])[:-1].clip(1e-12) ** power
    return raised / raised.sum()


def assert_adds_up(classifier, hand):
    why, svm = explain(classifier, hand), classifier.svm
    contest, place = why.contest, why.classes.index
    assert max(why.votes, key=why.votes.get) == svm.predict(classifier.features([hand]))[0]
    assert sum(why.votes.values()) == len(list(combinations(why.classes, 2)))

    chances = np.zeros_like(why.decisions)
    for pair, machine in svm.to_machines().items():
        i, j = map(place, pair)
        chances[i, j] = 1 / (1 + np.exp(-machine.slope * why.decisions[i, j] - machine.offset))
        chances[j, i] = 1 - chances[i, j]
    probabilities = coupled(chances, why.power)
    assert_allclose(probabilities, [why.steps["svm"][label] for label in why.classes], atol=1e-3)
    assert list(why.steps.values())[-1] == classifier.probabilities([hand])[0]

    pair = place(contest.winner.label), place(contest.runner_up.label)
    assert_allclose(probabilities[list(pair)], np.sort(probabilities)[:-3:-1], atol=1e-3)
    assert contest.decision == pytest.approx(why.decisions[pair])
    assert contest.chance(contest.decision) == pytest.approx(chances[pair])
    for side in (contest.winner, contest.runner_up):
        assert (np.diff(side.pulls) <= 0).all()
        if not why.sees_direction:  # The pictures are of the very vectors whose K is given.
            distances = np.square(side.strongest - why.hog).sum(axis=1)
            assert_allclose(np.exp(-svm.gamma_ * distances), side.kernel_values[:3], rtol=0.01)
    return why


def text_of(why):
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", why_html(why))).split())


@pytest.mark.parametrize("name", [None, "signs"])
def test_the_shipped_classifiers(hands, name):
    for classifier in Recognizer.load(name).classifiers.values():
        for hand in hands[::12]:
            assert "The answer is" in text_of(assert_adds_up(classifier, hand))


@pytest.mark.parametrize("release", survey.RELEASES, ids=lambda path: path.name)
def test_stored_models(hands, release, tmp_path):
    shutil.unpack_archive(release / "workspace.zip", tmp_path)
    files = [release / "digits.npz", *tmp_path.rglob("models/*.npz")]
    assert len(files) > 1
    for file in files:
        for classifier in Recognizer.load(file).classifiers.values():
            assert "The answer is" in text_of(assert_adds_up(classifier, hands[12]))


def test_the_page_shows_the_sum_and_the_answer(hands):
    classifier = Recognizer.load().classifiers["depth"]
    text = text_of(explain(classifier, hands[12])).replace("−", "-")
    *terms, total = map(
        float,
        re.search(
            r"” (\S+) [\d,]+ support vectors of “\w+” (\S+) The intercept b (\S+) f (\S+)", text
        ).groups(),
    )
    assert sum(terms) == pytest.approx(total, abs=0.021)
    confidence = float(re.search(r"The answer is “3”, at (\S+)%", text)[1]) / 100
    assert confidence == pytest.approx(classifier.probabilities([hands[12]])[0]["3"], abs=0.0011)


@pytest.mark.parametrize("weight", [0, 2.0])
def test_two_classes_either_way(hands, weight):
    classifier = taught(hands[:3] + hands[-3:], list("aaabbb"), weight)
    assert [assert_adds_up(classifier, hands[n]).contest.winner.label for n in (0, -1)] == ["a", "b"]


def test_the_rules_after_the_svm_are_told(hands):
    own = hands[:3] + hands[-3:]
    directions = {"up": Directions((0,)), "down": Directions((180,), shape_of="up")}
    novelty = {"wide": NoveltyDetector(outlines_of(hands[-1].patch[None]), 0.01)}
    classifier = taught(own, ["up"] * 3 + ["wide"] * 3, directions=directions, novelty=novelty)

    text = text_of(assert_adds_up(classifier, hand_of(hands[0].patch, np.pi)))
    assert re.search(r"points takes “up” from 9.* to <0.1%, “down” from 0% to 9.*The answer is “down”", text)
    text = text_of(assert_adds_up(classifier, hand_of(hands[-2].patch)))
    assert re.search(r"from them takes “wide” from 9.*The answer is unknown: “other” leads", text)


def test_24_labels_show_their_leaders_and_say_when_the_vote_differs(hands):
    classifier = taught(hands[:24], [f"{MARKUP}{number}" for number in range(24)])
    why = assert_adds_up(classifier, hands[0])
    html = why_html(why)
    assert "has the most votes, and is the most probable" in html and "<img src=x" not in html
    assert html.partition("<details")[0].count('class="votes"') == 5 and html.count('class="votes"') == 5 + 24

    # Its sigmoids now favour the last label, whatever the decisions.
    svm, last = classifier.svm, why.classes[-1]
    biased = {
        pair: replace(own, offset=-30) if last in pair else own for pair, own in svm.to_machines().items()
    }
    classifier = Classifier(svm.with_machines(biased, svm.support_vectors_, svm.support_labels_), 2)
    text = text_of(assert_adds_up(classifier, hands[0]))
    assert f"The vote goes to “{MARKUP}0”, but “{last}” is the most probable" in text
