"""The model `signs` on real recordings, with no option set."""

import pytest
from recordings import count_right
from signs import by_label, colour_signs, depth_signs, depth_thumbs, digits, judged

import gesture
from gesture.sources import walk

FLOORS = {
    colour_signs: {
        "call": (28, 28),
        "fist": (30, 30),
        "horns": (12, 12),
        "ok": (30, 40),
        "other": (33, 36),
        "stop": (35, 36),
        "thumbs_down": (77, 88),
        "thumbs_up": (28, 40),
    },
    depth_signs: {
        "call": (34, 40),
        "fist": (63, 70),
        "horns": (30, 30),
        "ok": (68, 70),
        "other": (60, 60),
        "stop": (66, 70),
    },
    depth_thumbs: {"thumbs_down": (30, 30), "thumbs_up": (30, 35)},
}


@pytest.fixture(scope="module")
def signs():
    return gesture.Recognizer.load("signs")


@pytest.mark.parametrize("frames", FLOORS)
def test_each_sign(signs, data, hand_networks, frames):
    figures = by_label(judged(signs, frames(data)))
    print(f"\n{frames.__name__}: {figures}")
    assert figures.keys() == FLOORS[frames].keys()
    for label, (least, total) in FLOORS[frames].items():
        assert figures[label][0] >= least and figures[label][1] == total, label


@pytest.mark.parametrize(("kind", "least", "total"), [("colour", 702, 714), ("depth", 402, 415)])
def test_digits(signs, data, hand_networks, kind, least, total):
    results = judged(signs, digits(data, kind))
    print(f"\n{kind} digits: {count_right(results)} of {len(results)}")
    assert len(results) == total
    assert count_right(results) >= least


def test_a_taught_thumb_up_is_no_thumb_down(data, hand_networks, tmp_path):
    (tmp_path / "thumbs_up").mkdir()
    for file in walk([data / "colour/standing/thumbs_up"]):
        (tmp_path / "thumbs_up" / file.name).write_bytes(file.read_bytes())
    taught = gesture.train(tmp_path, extend=True)
    down = [taught.predict(file).status for file in data.glob("colour/hagrid/other/dislike_*")]
    assert down == ["unknown"] * 20
    assert all(taught.predict(file).label == "thumbs_up" for file in walk([tmp_path]))
