import shutil
import signal

import cv2
import numpy as np
import pytest
from drawn_hands import copy_samples, drawn

import gesture
from gesture.cli import main
from gesture.model.file import shipped_path
from gesture.tracking.search import Detections
from gesture.training import samples as collecting
from gesture.training.job import TrainingJob

LABELS = {"拳头 (1)": "1", "open": "5"}


@pytest.fixture
def folder(tmp_path):
    return copy_samples(tmp_path / "samples", LABELS)


@pytest.fixture
def run(capsys):
    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main(["train", *map(str, arguments)])
        return stop.value.code, *capsys.readouterr()

    return run


def blank_frame(path):
    path.parent.mkdir(exist_ok=True)
    cv2.imwrite(str(path), np.full((240, 320), 2000, np.uint16))


def test_the_command_python_and_the_subprocess_give_the_same_file(run, folder, tmp_path):
    job = TrainingJob(folder, tmp_path / "job.npz")
    code, out, err = run(folder, "--output", tmp_path / "new" / "model")
    assert code == 0
    assert "optimistic" in out
    assert "saved" in err
    recognizer = gesture.train([folder, folder / ".." / "samples"])
    recognizer.save(tmp_path / "python.npz")
    assert job.wait().state == "done"
    assert (
        job.output.read_bytes()
        == (tmp_path / "python.npz").read_bytes()
        == (tmp_path / "new/model").read_bytes()
    )
    assert recognizer.labels == sorted(LABELS)
    assert recognizer.report == out.rstrip("\n")
    assert recognizer.predict(next((folder / "open").iterdir())).label == "open"


def test_files_without_a_usable_hand_are_named_and_the_rest_is_learnt(run, folder, tmp_path):
    blank_frame(folder / "open" / "wall.png")
    blank_frame(folder / "none" / "room.png")
    code, _, err = run(folder, "--output", tmp_path / "m.npz")
    assert code == 0
    assert "wall.png: no hand found" in err
    assert "room.png" not in err

    (folder / "open" / "broken.png").write_bytes(b"not a picture")
    code, _, err = run(folder, "--output", tmp_path / "n.npz")
    assert code == 1
    assert "broken.png" in err
    assert (tmp_path / "n.npz").read_bytes() == (tmp_path / "m.npz").read_bytes()
    with pytest.warns(UserWarning, match=r"broken\.png|wall\.png"):
        gesture.train(folder)


def test_a_gesture_is_never_dropped_in_silence(run, folder, tmp_path):
    blank_frame(folder / "wave" / "wall.png")
    code, _, err = run(folder, "--output", tmp_path / "m.npz")
    assert code == 2
    assert "no usable hand in any frame of 'wave'" in err
    assert not (tmp_path / "m.npz").exists()


def test_each_kind_trains_its_own_classifier_and_a_stray_photo_stops_nothing(folder, monkeypatch):
    hands = {kind: iter(drawn("fist", count=6) + drawn("five", count=6)) for kind in ("depth", "colour")}
    monkeypatch.setattr(
        collecting, "find_hands", lambda frame, *_, **__: Detections([next(hands[frame.kind]).hand])
    )
    photo = np.random.default_rng(0).integers(0, 256, (120, 160, 3), np.uint8)
    cv2.imwrite(str(folder / "open" / "photo.jpg"), photo)
    with pytest.warns(UserWarning, match='the colour frames: they show only "open"'):
        assert list(gesture.train(folder).classifiers) == ["depth"]

    hands["depth"] = iter(drawn("fist", count=6) + drawn("five", count=6))
    shutil.copytree(folder / "open", folder / "wave", ignore=shutil.ignore_patterns("*.png"))
    classifiers = gesture.train(folder).classifiers
    assert (classifiers["depth"].gestures, classifiers["colour"].gestures) == (
        sorted(LABELS),
        ["open", "wave"],
    )


def test_extending_carries_over_the_classifier_without_new_samples(run, tmp_path):
    folder = copy_samples(tmp_path / "samples", {"open": "5"}, 1)
    assert run(folder, "--extend", "--output", tmp_path / "m.npz")[0] == 0
    assert gesture.Recognizer.load(tmp_path / "m.npz").labels == [*"12345", "open"]
    with np.load(tmp_path / "m.npz") as extended, np.load(shipped_path("colour")) as shipped:
        for name in set(shipped) - {"format_version"}:
            np.testing.assert_array_equal(extended[name], shipped[name])


def test_a_model_can_be_extended_in_place(run, folder, tmp_path):
    model, more = tmp_path / "m.npz", copy_samples(tmp_path / "more", {"three": "3"})
    gesture.train(folder).save(model)
    assert run(more, "--extend", "--model", model, "--output", model)[0] == 0
    assert gesture.Recognizer.load(model).labels == sorted([*LABELS, "three"])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["samples", "--output", shipped_path("depth")], "is a shipped model"),
        (["samples", "--output", "samples"], "is a folder"),
        (["samples", "--output", "file/m.npz"], "can't write"),
        (["samples", "--output", "m.onnx"], "can't write a model in the format .onnx"),
        (["samples", "--output", "file"], "is not a gesture model"),
        (["samples", "--output", "m.npz", "--model", "file"], "needs --extend"),
        (["samples", "--output", "m.npz", "--extend", "--model", "file"], "not a gesture model"),
        (["missing", "--output", "m.npz"], "no such folder"),
        (["samples/open", "--output", "m.npz"], "a folder for each label"),
    ],
)
def test_mistakes_are_refused_before_any_work(run, folder, monkeypatch, arguments, message):
    monkeypatch.chdir(folder.parent)
    monkeypatch.setattr(collecting, "find_hands", lambda *_, **__: pytest.fail("training began"))
    (folder.parent / "file").write_text("text")
    code, out, err = run(*arguments)
    assert (code, out) == (2, "")
    assert message in err


@pytest.mark.parametrize("limit", ["MAX_FRAMES", "MAX_LABELS"])
def test_too_much_input_is_refused(folder, monkeypatch, limit):
    monkeypatch.setattr(collecting, limit, 1)
    with pytest.raises(gesture.InputError, match="at most"):
        gesture.train(folder)


@pytest.mark.parametrize(
    "step", ["gesture.training.samples.find_hands", "svm.SVC.fit", "numpy.lib.format.write_array"]
)
def test_ctrl_c_ends_quietly_and_leaves_the_earlier_model(run, folder, tmp_path, monkeypatch, step):
    (model := tmp_path / "m.npz").write_bytes(earlier := shipped_path("colour").read_bytes())
    monkeypatch.setattr(step, lambda *_, **__: signal.raise_signal(signal.SIGINT))
    code, out, err = run(folder, "--output", model)
    assert (code, out, err.partition("no splits\n")[2].strip()) == (130, "", "")
    assert err.startswith("Read as label: ")
    assert (model.read_bytes(), sorted(tmp_path.iterdir())) == (earlier, [model, folder])


def test_a_job_says_why_it_failed(tmp_path):
    folder = copy_samples(tmp_path / "samples", {"open": "5"}, 2)
    blank_frame(folder / "open" / "wall.png")
    status = TrainingJob(folder, tmp_path / "m.npz").wait()
    assert status.state == "failed"
    assert "needs two labels" in status.message
    assert [file.reason for file in status.skipped] == ["no hand found"]


def test_a_killed_job_leaves_the_earlier_model(folder, tmp_path):
    (tmp_path / "m.npz").write_bytes(earlier := shipped_path("colour").read_bytes())
    job = TrainingJob(folder, tmp_path / "m.npz")
    job.cancel()
    assert job.status.state == "cancelled"
    assert job.output.read_bytes() == earlier


def test_stacks_past_the_limit_are_refused_before_a_hand_is_sought(tmp_path, monkeypatch):
    monkeypatch.setattr("gesture.training.samples.find_hands", lambda *_, **__: pytest.fail("work began"))
    for label in "12":
        (tmp_path / label).mkdir()
        np.save(tmp_path / label / "a.npy", np.ones((5001, 18, 24), np.uint16))
    with pytest.raises(gesture.InputError, match="at most 10,000 frames"):
        gesture.train(tmp_path)
