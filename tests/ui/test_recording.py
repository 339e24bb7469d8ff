import numpy as np
import pytest

from gesture.sources.frame import Frame
from gesture.storage.workspace import Workspace
from gesture.ui.live.recording import COUNTDOWN, PATIENCE, TAKE_FRAMES, Recording

FRAME = Frame(np.full((24, 32), 700, np.uint16), "depth")


def play(recording, rate, has_hand):
    """Offers frames until the recording ends, and returns when that was."""
    for now in np.arange(0, 60, 1 / rate):
        recording.offer(FRAME, has_hand(now), now)
        if recording.finished:
            return now
    pytest.fail("the recording never ended")


@pytest.fixture
def recording(tmp_path):
    return Recording(Workspace(tmp_path / "workspace"), "fist", now=0)


def test_nothing_is_kept_during_the_countdown(recording):
    assert [recording.offer(FRAME, True, now)["countdown"] for now in (0, 1.2, 2.9)] == [3, 2, 1]
    assert recording.take.files == []


@pytest.mark.parametrize("rate", [2, 30, 90])
def test_a_take_is_whole_and_spread_over_time_at_any_rate(recording, rate):
    assert play(recording, rate, lambda now: True) > COUNTDOWN + 2.5
    assert len(recording.take.files) == TAKE_FRAMES


def test_it_gives_up_when_the_hand_leaves_and_keeps_what_it_has(recording):
    ended = play(recording, 4, lambda now: now < COUNTDOWN + 1)
    assert ended == pytest.approx(COUNTDOWN + 1 + PATIENCE, abs=0.3)
    assert recording.kept == len(recording.take.files) == 4


def test_a_workspace_that_cannot_be_written_ends_it_with_the_reason(recording, tmp_path):
    (tmp_path / "workspace").write_text("in the way")
    play(recording, 30, lambda now: True)
    assert recording.kept == 0
    assert "can't write to the workspace" in recording.error
