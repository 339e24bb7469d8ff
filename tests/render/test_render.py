import cv2
import numpy as np
import pytest

from gesture.cli import main
from gesture.render.capsules import Camera, capsule, draw_capsules
from gesture.render.poses import FORMS, named_pose
from gesture.render.skeleton import landmarks


def drawn(*capsules):
    depth = np.full((100, 100), np.inf, np.float32)
    draw_capsules(depth, np.array(capsules), Camera(100, 100, 500))
    return depth


def test_a_sphere_has_its_size_and_depth():
    centre = np.array([0, 0, 1000])
    depth = drawn(capsule(centre, 40, centre, 40))
    assert depth[50, 50] == pytest.approx(960)
    assert np.isfinite(depth).sum() == pytest.approx(np.pi * 20**2, rel=0.02)


def test_a_slanted_capsule_equals_its_spheres():
    start, end = np.array([-40, 10, 900]), np.array([45, -20, 1100])
    spheres = [capsule(point, 25, point, 25) for point in np.linspace(start, end, 800)]
    np.testing.assert_allclose(drawn(capsule(start, 25, end, 25)), drawn(*spheres), atol=0.5)


@pytest.mark.parametrize("name", FORMS)
def test_raised_fingers_reach_farther_than_folded_ones(name):
    rng = np.random.default_rng(0)
    for _ in range(20):
        joints = landmarks(named_pose(name, rng), rng)
        assert np.isfinite(joints).all()
        for state, finger in zip(FORMS[name].fingers, joints[5:].reshape(4, 4, 3), strict=True):
            straightness = (
                np.linalg.norm(finger[3] - finger[0]) / np.linalg.norm(np.diff(finger, axis=0), axis=1).sum()
            )
            assert straightness > 0.94 if state in "ulp" else straightness < 0.98


def render(folder, *arguments):
    with pytest.raises(SystemExit) as stop:
        main(["render", str(folder), *arguments])
    files = {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*.png")}
    return stop.value.code, files


def test_the_command_writes_every_label_and_repeats_with_its_seed(tmp_path):
    code, files = render(tmp_path / "a", "--count", "7", "--seed", "5")
    assert code == 0
    assert sorted(name.split("/")[0] for name in files) == ["1", "2", "3", "4", "5", "none", "other"]
    assert (
        cv2.imdecode(np.frombuffer(files["1/5-00000.png"], np.uint8), cv2.IMREAD_UNCHANGED).dtype == np.uint16
    )
    assert render(tmp_path / "b", "--count", "7", "--seed", "5")[1] == files
    assert not set(render(tmp_path / "c", "--count", "7")[1].values()) & set(files.values())


def test_a_folder_that_cannot_be_made_is_named(tmp_path, capsys):
    (tmp_path / "taken").touch()
    assert render(tmp_path / "taken") == (2, {})
    assert "taken" in capsys.readouterr().err
