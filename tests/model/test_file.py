import io
import json
import zipfile
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pytest
from drawn_hands import as_hand, drawn

import gesture
from gesture.model import file as model_file
from gesture.model.directions import Directions
from gesture.model.file import FORMAT_VERSION, load_model, shipped_path
from gesture.sources.frame import Frame
from gesture.tracking.search import Detections
from gesture.training.teach import teach_classifier

STORED = Path(__file__).parent / "stored"
MODEL = STORED / "format-1.npz"


def changed(path, **changes):
    with np.load(MODEL) as stored:
        arrays = dict(stored) | changes
    np.savez(path, **{name: array for name, array in arrays.items() if array is not None})
    return path


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_stored_model_of_each_format_keeps_its_answers(version):
    """Taught from rendered hands by the release that began the format. These files never change."""
    recognizer = gesture.Recognizer.load(STORED / f"format-{version}.npz")
    expected = json.loads((STORED / f"format-{version}.json").read_text(encoding="utf-8"))
    with np.load(STORED / "hands.npz") as stored:
        hands = list(map(as_hand, stored["patches"] / np.float32(255), stored["angles"], stored["flipped"]))
    assert expected.keys() == recognizer.classifiers.keys()
    for kind, answers in expected.items():
        for hand, answer in zip(hands, answers, strict=True):
            (prediction,) = recognizer.name_hands(Frame(np.empty(0), kind), Detections([hand]))
            assert prediction.label == answer["label"]
            assert prediction.probabilities == pytest.approx(answer["probabilities"], abs=1e-3)
    assert "Taught from" in recognizer.report


@pytest.mark.parametrize("extend", [False, True])
def test_a_saved_model_answers_exactly_as_the_one_in_memory(tmp_path, extend):
    samples = drawn("thumb", "up", 6) + drawn("thumb", "down", 6, degrees=180)
    classifier = teach_classifier(
        samples, "colour", gesture.Recognizer.load().classifiers["colour"] if extend else None
    )
    gesture.Recognizer({"colour": classifier}).save(tmp_path / "m.npz")
    loaded = load_model(tmp_path / "m.npz")["colour"]
    hands = [sample.hand for sample in drawn("thumb", seed=1) + drawn("five")]
    np.testing.assert_array_equal(loaded.probability_rows(hands), classifier.probability_rows(hands))
    assert loaded.validation == classifier.validation
    assert loaded.directions == classifier.directions
    assert set(loaded.directions) == {"up", "down"}


@pytest.mark.parametrize(
    ("validation", "hanging", "takes_doubtful"),
    [('{"hanging": ["a"], "takes_doubtful": true}', ["a"], True), ("{}", None, False)],
)
def test_what_changes_answers_keeps_its_stored_name(tmp_path, validation, hanging, takes_doubtful):
    """Where no gestures are noted as hanging, all taught ones are."""
    loaded = load_model(changed(tmp_path / "m.npz", **{"depth.validation": validation}))["depth"]
    hanging = hanging or sorted(loaded.novelty)
    assert (sorted(loaded.hanging), loaded.takes_doubtful, loaded.validation) == (hanging, takes_doubtful, {})
    gesture.Recognizer({"depth": loaded}).save(tmp_path / "again.npz")
    with np.load(tmp_path / "again.npz") as again:
        stored = json.loads(again["depth.validation"].item())
    assert hanging and stored == {"hanging": hanging, "takes_doubtful": takes_doubtful}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"format_version": FORMAT_VERSION + 1}, "newer release"),
        ({"depth.patch_version": 99}, "newer release"),
        ({"format_version": None}, "not a gesture model"),
        ({"format_version": "one"}, "damaged"),
        ({"format_version": np.inf}, "damaged"),
        ({"depth.svm.dual_coef": None}, "dual_coef"),
        ({"depth.validation": None}, "'validation' is missing"),
        ({"depth.validation": "[]"}, "validation"),
        ({"depth.validation": np.array([{}])}, "damaged"),
        ({"depth.direction_weight": None}, "HOG values"),
        ({"depth.direction_weight": np.nan}, "direction_weight"),
        ({"depth.familiar.0.reach": 0.0}, "reach"),
        ({"depth.familiar.0.outlines": np.zeros((2, 3), np.uint8)}, "outlines"),
        ({"depth.directions": "[1]"}, "damaged"),
        ({"depth.directions": json.dumps({"up": {"degrees": [0]}})}, "'facing' is missing"),
        ({"depth.directions": json.dumps({"up": asdict(Directions(()))})}, "directions of 'up'"),
        ({"depth.directions": json.dumps({"left": asdict(Directions((90,)))})}, "directions of 'left'"),
        ({"colour.projection.basis": np.zeros((2, 3))}, "projection.basis"),
    ],
)
def test_a_wrong_array_is_named(tmp_path, changes, message):
    with pytest.raises(gesture.ModelError, match=message):
        gesture.Recognizer.load(changed(tmp_path / "m.npz", **changes))


def test_damage_anywhere_is_refused_or_harmless(tmp_path):
    content, rng = MODEL.read_bytes(), np.random.default_rng(0)
    hand = drawn("five", count=1)[0].hand

    def answers(path):
        return {kind: classifier.probabilities([hand])[0] for kind, classifier in load_model(path).items()}

    expected = answers(MODEL)
    # The archive's index is at its end.
    for place in [*rng.integers(len(content), size=20), *(len(content) - rng.integers(1, 4000, size=80))]:
        flipped = content[:place] + bytes([content[place] ^ 1 << rng.integers(8)]) + content[place + 1 :]
        for damaged in (flipped, content[:place]):
            (tmp_path / "m.npz").write_bytes(damaged)
            try:
                assert answers(tmp_path / "m.npz") == expected
            except gesture.ModelError as error:
                assert "m.npz" in str(error)


def test_a_model_that_unpacks_to_too_much_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(model_file, "MAX_BYTES", 2**20)
    np.savez_compressed(tmp_path / "m.npz", format_version=1, filler=np.zeros(2**20))
    with pytest.raises(gesture.ModelError, match="too large"):
        load_model(tmp_path / "m.npz")


def test_an_array_that_claims_more_than_it_holds_is_not_allocated(tmp_path):
    header = io.BytesIO()
    np.lib.format.write_array_header_1_0(header, {"descr": "<f8", "fortran_order": False, "shape": (2**40,)})
    with zipfile.ZipFile(tmp_path / "m.npz", "w") as archive:
        archive.writestr("format_version.npy", header.getvalue())
    with pytest.raises(gesture.ModelError, match="cut short"):
        load_model(tmp_path / "m.npz")


def test_a_missing_model_is_named(tmp_path):
    with pytest.raises(gesture.ModelError, match=r"can't read the model .*gone\.npz"):
        gesture.Recognizer.load(tmp_path / "gone.npz")


def test_an_interrupted_save_leaves_the_old_model_and_no_litter(tmp_path, monkeypatch):
    def interrupted(file, **_):
        file.write(b"half")
        raise KeyboardInterrupt

    (tmp_path / "m.npz").write_bytes(old := MODEL.read_bytes())
    monkeypatch.setattr(np, "savez_compressed", interrupted)
    with pytest.raises(KeyboardInterrupt):
        gesture.Recognizer.load(MODEL).save(tmp_path / "m.npz")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [old]


def test_nothing_shipped_is_overwritten_even_through_a_link(tmp_path):
    weights = Path(gesture.__file__).parent.glob("hands/*/*.npz")
    for number, shipped in enumerate([*shipped_path("depth").parent.glob("*.npz"), *weights]):
        (tmp_path / f"{number}.npz").symlink_to(shipped)
        with pytest.raises(gesture.ModelError, match="shipped"):
            gesture.Recognizer.load(MODEL).save(tmp_path / f"{number}.npz")
    assert number >= 2
