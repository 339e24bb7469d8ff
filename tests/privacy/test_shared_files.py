"""What users pass on, a report or a model, shows no more than they would think."""

import base64
import re
import shutil
from dataclasses import replace

import cv2
import numpy as np
import pytest
from evaluation.sets import sure_samples
from installing import ROOT
from rendered_photos import photo_of

import gesture
from gesture.evaluation import evaluate
from gesture.evaluation.report import html_report
from gesture.sources import read_frame
from gesture.storage.workspace import NewTake, Workspace
from gesture.training.people import named
from gesture.training.report import ClassifierReport
from gesture.training.workspace_job import Request, WorkspaceJob

NAMING = ROOT / "tests/released/0.2.0/digits.npz"  # its depth classifier names Annika and Bogdan
MAGENTA = (255, 0, 255)
EXPLAINING = 7  # pictures of HOG: the hand's, and six support vectors


def pictures_in(folder):
    html = html_report(evaluate(gesture.Recognizer.load(), [folder]), None)
    encoded = map(base64.b64decode, re.findall(r'src="data:image/jpeg;base64,([^"]+)"', html))
    return html, [cv2.imdecode(np.frombuffer(each, np.uint8), cv2.IMREAD_COLOR) for each in encoded]


def saved(path, pixels):
    path.parent.mkdir(parents=True, exist_ok=True)
    cv2.imwrite(str(path), pixels)


def test_a_report_shows_nothing_beside_the_hand(tmp_path, hand_networks):
    photo = photo_of("2")
    x, y, width, height = gesture.Recognizer.load().predict(photo).box
    margin = round(0.15 * max(width, height))
    room = np.full_like(photo, MAGENTA)
    near = np.s_[max(0, y - margin) : y + height + margin, max(0, x - margin) : x + width + margin]
    room[near] = photo[near]
    saved(tmp_path / "5/two.png", np.pad(room, ((0, 0), (100, 100), (0, 0)), mode="edge"))
    _, pictures = pictures_in(tmp_path)
    assert len(pictures) == 3 + EXPLAINING
    assert not any(cv2.inRange(picture, (100, 0, 100), (255, 40, 255)).any() for picture in pictures)


def test_a_report_cuts_depth_to_the_hand_too(tmp_path):
    depth = read_frame(sure_samples("2")[0]).pixels
    saved(tmp_path / "5/two.png", np.pad(depth, ((0, 0), (200, 200))))
    _, pictures = pictures_in(tmp_path)
    assert len(pictures) == 5 + EXPLAINING
    assert all(picture.shape[1] < 2 * picture.shape[0] for picture in pictures)  # the frame is 3 to 1


def test_a_report_only_names_a_photo_without_a_hand(tmp_path, hand_networks):
    saved(tmp_path / "5/room.png", np.full((240, 320, 3), (90, 140, 200), np.uint8))
    saved(tmp_path / "none/taken for a hand.png", photo_of("2"))
    html, pictures = pictures_in(tmp_path)
    assert ("5/room.png" in html, "none/taken for a hand.png" in html, pictures) == (True, True, [])


def text_of(model):
    with np.load(model) as arrays:
        return " ".join(
            f"{name} {array.tolist()}" for name, array in arrays.items() if array.dtype.kind == "U"
        )


def test_a_taught_model_numbers_its_people_and_only_its_workspace_knows_them(tmp_path):
    workspace = Workspace(tmp_path / "Annika's workspace")
    shown = {"Annika": "15", "Bogdan": "15", "Cyrus": "51"}  # Cyrus mixes the two up
    workspace.add_takes(
        [
            NewTake(label, [read_frame(sure_samples(digit)[place])], person)
            for place, (person, digits) in enumerate(shown.items())
            for label, digit in zip("15", digits, strict=True)
        ]
    )
    job = WorkspaceJob(workspace, Request("mine"))
    assert job.wait().state == "done"
    assert not re.search("Annika|Bogdan|Cyrus", text_of(job.output))
    people = ClassifierReport.of(gesture.Recognizer.load(job.output).classifiers["depth"]).people
    assert [one["person"] for one in people] == ["person 1", "person 2", "person 3"]
    right = {one["person"]: one["correct"] for one in named(people, workspace)}
    assert (right.keys(), right["Cyrus"]) == (shown.keys(), 0)
    assert named(people, Workspace(tmp_path / "elsewhere")) == people


def test_an_old_model_loses_its_names_when_saved_or_extended_with_another_kind(tmp_path, hand_networks):
    assert "Annika" in text_of(NAMING) and "Annika" in gesture.Recognizer.load(NAMING).report
    shutil.copytree(ROOT / "tests/photos/horns", tmp_path / "set/horns")
    gesture.Recognizer.load(NAMING).save(tmp_path / "again.npz")
    gesture.train(tmp_path / "set", extend=True, model=NAMING).save(tmp_path / "extended.npz")
    for name in ("again.npz", "extended.npz"):
        assert not re.search("Annika|Bogdan", text_of(tmp_path / name))
        assert "person 2 (3 of 5)" in gesture.Recognizer.load(tmp_path / name).report


@pytest.mark.parametrize("training", [None, [], {"people": 3}, {"people": [3]}])
def test_a_damaged_report_does_not_stop_a_model_from_being_saved(tmp_path, training):
    depth = replace(gesture.Recognizer.load(NAMING).classifiers["depth"], validation={"training": training})
    gesture.Recognizer({"depth": depth}).save(tmp_path / "m.npz")
    assert gesture.Recognizer.load(tmp_path / "m.npz").labels == list("12345")
