from itertools import groupby, islice

from gesture.ui.live import playback
from gesture.ui.live.tab import Tab


def test_every_sample_plays_from_the_first_on_even_if_labels_have_unlike_counts(monkeypatch):
    bundled = playback.sample_files()
    ones, twos = bundled["1"][:3], bundled["2"][:1]
    monkeypatch.setattr(playback, "sample_files", lambda: {"1": ones, "2": twos})
    monkeypatch.setattr(playback.time, "sleep", lambda seconds: None)
    played = (path for path, _ in groupby(frame.path for frame in playback.replay_samples(Tab(None))))
    assert list(islice(played, 5)) == list(map(str, [ones[0], twos[0], ones[1], ones[2], ones[0]]))


def test_a_replay_that_is_still_closing_does_not_move_the_start_of_the_next():
    tab = Tab(None)
    closing, following = playback.replay_samples(tab), playback.replay_samples(tab)
    assert next(closing).index == 0
    assert next(following).index == 0
    assert tab.samples_played == 1
