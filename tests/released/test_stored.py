"""What users stored with a release opens whole, and gives that release's answers from the bytes of a file.

The scenes are rendered. Those of 0.1.0 were picked so that switching off a stage of depth patch version 1, or
moving one of its thresholds, changes an answer. Later records leave the search free to place a hand a little
differently, and note how far that sways each answer. If one fails, add a patch version: never renew a record.
"""

import shutil
import warnings

import pytest
from released import survey

import gesture
from gesture.sources import read_frame
from gesture.storage.workspace import Workspace

# Another processor's rounding may flip a few pixels of an outline. The colour networks round more, and
# differently in each runtime.
TOLERANCES = {"depth": (0.005, 2), "colour": (0.03, 3)}  # of a probability, and of the box in pixels
SPARE_PROBABILITY = 0.05  # beyond twice an answer's recorded sway
SPARE_BOX = 0.15  # as a share of the box's longer side

# What each workspace holds besides its samples.
HOLDINGS = {
    "0.1.0": {"trash": [("claw", 2)], "people": set(), "picked": None},
    "0.2.0": {
        "trash": [("first try.npz", 1), ("claw", 2)],
        "people": {"Annika", "Zoë Müller"},
        "picked": "mine.npz",
    },
}

SCENES = [
    pytest.param(release, name, id=f"{release.name}/{name}")
    for release in survey.RELEASES
    for name in survey.recorded(release, "answers")["digits"]
]
STREAMS = [
    pytest.param(release, name, id=f"{release.name}/{name}")
    for release in survey.RELEASES
    for name in survey.recorded(release, "answers").get("streams", ())
]
each_release = pytest.mark.parametrize("release", survey.RELEASES, ids=lambda path: path.name)


def assert_same_answer(model, path, then, request):
    kind = read_frame(path).kind
    if kind == "colour":
        request.getfixturevalue("hand_networks")
    now, (probability, pixels) = survey.answer(model, path), TOLERANCES[kind]
    if "sway" in then:
        probability = 2 * then["sway"] + SPARE_PROBABILITY
        pixels = SPARE_BOX * max(then["box"][2:]) if then["box"] else 0
    if not then.get("close_call"):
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
    for name, model in survey.models(release, unpacked[release]).items():
        assert_same_answer(model, release / "scenes" / scene, answers[name][scene], request)


@pytest.mark.parametrize(("release", "name"), STREAMS)
def test_a_stored_model_keeps_its_entries(release, name, unpacked, request):
    if name.startswith("colour"):
        request.getfixturevalue("hand_networks")
    stream = survey.recorded(release, "streams")[name]
    model = survey.models(release, unpacked[release])[stream["model"]]
    assert survey.entries(model, release, stream) == survey.recorded(release, "answers")["streams"][name]


@each_release
def test_a_workspace_shows_all_that_it_held(release, unpacked):
    workspace = Workspace(unpacked[release])
    takes = [take for label in workspace.labels() for take in workspace.takes(label)]
    names = [file.relative_to(workspace.root).as_posix() for take in takes for file in take.files]
    assert sorted(names) == sorted(survey.recorded(release, "answers")["workspace"])
    assert [path.name for path in workspace.models()] == ["mine.npz"]
    assert HOLDINGS[release.name] == {
        "trash": [(deleted.label, len(deleted.files)) for deleted in workspace.trash()],
        "people": {take.person for take in takes} - {None},
        "picked": workspace.picked_model(),
    }


@each_release
def test_a_workspaces_samples_keep_their_answers(release, unpacked, request):
    model = gesture.Recognizer.load(unpacked[release] / "models/mine.npz")
    for name, then in survey.recorded(release, "answers")["workspace"].items():
        assert_same_answer(model, unpacked[release] / name, then, request)
    assert all(label in model.report for label in model.labels)


@each_release
def test_a_workspace_can_be_worked_on(release, unpacked, tmp_path, hand_networks):
    workspace = Workspace(shutil.copytree(unpacked[release], tmp_path / "copy"))
    for deleted in workspace.trash():
        workspace.restore(deleted)
    deleted_models = [name for name, _ in HOLDINGS[release.name]["trash"] if name.endswith(".npz")]
    assert {path.name for path in workspace.models()} == {"mine.npz", *deleted_models}
    assert all(gesture.Recognizer.load(path).labels for path in workspace.models())
    assert [len(take.files) for take in workspace.takes("claw")] == [2]
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "skipped .*_no-hand")
        extended = gesture.train(workspace.samples, extend=True, model=release / "digits.npz")
    assert set(extended.labels) == {*"12345", *workspace.labels()}
    stored = gesture.Recognizer.load(release / "digits.npz")
    for kind in stored.classifiers:
        assert extended.patch_version(kind) == stored.patch_version(kind)


@each_release
def test_a_model_that_is_saved_again_loses_nothing_but_peoples_names(release, unpacked, tmp_path):
    stored = gesture.Recognizer.load(unpacked[release] / "models/mine.npz")
    stored.save(tmp_path / "again.npz")
    again = gesture.Recognizer.load(tmp_path / "again.npz")
    report = stored.report
    for number, name in enumerate(sorted(HOLDINGS[release.name]["people"], key=report.index), 1):
        report = report.replace(name, f"person {number}")
    assert again.report == report
    assert again.predict(release / "plain.png") == stored.predict(release / "plain.png")
