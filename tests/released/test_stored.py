"""What users stored with a release opens whole, and gives that release's answers from the bytes of a file.

The depth scenes are rendered, and were picked so that switching off a stage of patch version 1, or moving one
of its thresholds, changes an answer. If one fails, add a patch version: never renew a record.
"""

import shutil

import pytest
from released import survey

import gesture
from gesture.sources import read_frame
from gesture.storage.workspace import Workspace

# Another processor's rounding may flip a few pixels of an outline. The colour networks round more, and
# differently in each runtime.
TOLERANCES = {"depth": (0.005, 2), "colour": (0.03, 3)}  # of a probability, and of the box in pixels

SCENES = [
    pytest.param(release, name, id=f"{release.name}/{name}")
    for release in survey.RELEASES
    for name in survey.recorded(release, "answers")["digits"]
]
each_release = pytest.mark.parametrize("release", survey.RELEASES, ids=lambda path: path.name)


def assert_same_answer(model, path, then, request):
    kind = read_frame(path).kind
    if kind == "colour":
        request.getfixturevalue("hand_networks")
    now, (probability, pixels) = survey.answer(model, path), TOLERANCES[kind]
    assert (now["status"], now["label"]) == (then["status"], then["label"]), path.name
    assert now["probabilities"] == pytest.approx(then["probabilities"], abs=probability), path.name
    assert list(now["box"] or ()) == pytest.approx(then["box"] or [], abs=pixels), path.name


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    """The workspace of each release, which no test changes."""
    return {
        release: survey.unpacked_workspace(release, tmp_path_factory.mktemp("workspace"))
        for release in survey.RELEASES
    }


@pytest.mark.parametrize(("release", "scene"), SCENES)
def test_a_stored_model_keeps_its_answer(release, scene, unpacked, request):
    answers = survey.recorded(release, "answers")
    for name, path in {
        "digits": release / "digits.npz",
        "taught": unpacked[release] / "models/mine.npz",
    }.items():
        model = gesture.Recognizer.load(path)
        assert_same_answer(model, release / "scenes" / scene, answers[name][scene], request)


@each_release
def test_a_workspace_shows_all_that_it_held(release, unpacked):
    workspace = Workspace(unpacked[release])
    files = [file for label in workspace.labels() for take in workspace.takes(label) for file in take.files]
    names = [file.relative_to(workspace.root).as_posix() for file in files]
    assert sorted(names) == sorted(survey.recorded(release, "answers")["workspace"])
    assert [path.name for path in workspace.models()] == ["mine.npz"]
    assert [(deleted.label, len(deleted.files)) for deleted in workspace.trash()] == [("claw", 2)]


@each_release
def test_a_workspaces_samples_keep_their_answers(release, unpacked, request):
    model = gesture.Recognizer.load(unpacked[release] / "models/mine.npz")
    for name, then in survey.recorded(release, "answers")["workspace"].items():
        assert_same_answer(model, unpacked[release] / name, then, request)
    assert all(label in model.report for label in model.labels)


@each_release
def test_a_workspace_can_be_worked_on(release, unpacked, tmp_path, hand_networks):
    workspace = Workspace(shutil.copytree(unpacked[release], tmp_path / "copy"))
    workspace.restore(*workspace.trash())
    assert [len(take.files) for take in workspace.takes("claw")] == [2]
    extended = gesture.train(workspace.samples, extend=True, model=release / "digits.npz")
    assert set(extended.labels) == {*"12345", *workspace.labels()}
    stored = gesture.Recognizer.load(release / "digits.npz")
    for kind in stored.classifiers:
        assert extended.patch_version(kind) == stored.patch_version(kind)


@each_release
def test_a_model_that_is_saved_again_loses_nothing(release, unpacked, tmp_path):
    stored = gesture.Recognizer.load(unpacked[release] / "models/mine.npz")
    stored.save(tmp_path / "again.npz")
    again = gesture.Recognizer.load(tmp_path / "again.npz")
    assert again.report == stored.report
    assert again.predict(release / "plain.png") == stored.predict(release / "plain.png")
