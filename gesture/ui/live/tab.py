"""What one browser tab's page and its connection to the frame route share."""

import secrets
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

from streamlit.typing import UploadedFile

from gesture.recognizer import Recognizer
from gesture.sources.frame import Kind, ReadOptions
from gesture.sources.pixels.arrays import AS_FOUND
from gesture.streaming.options import DEFAULTS, WatchOptions
from gesture.ui.live.recording import Recording

# Only its session holds a tab, so it goes when the session does.
_by_token: "WeakValueDictionary[str, Tab]" = WeakValueDictionary()


@dataclass(eq=False)
class Tab:
    recognizer: Recognizer
    options: WatchOptions = DEFAULTS
    camera: str | None = field(default=None, repr=False)  # a URL, which may hold a password
    source: str = ""  # the one that plays; during a take, the user may have chosen another
    video: UploadedFile | None = None
    reading: ReadOptions = AS_FOUND  # of the video
    video_kind: Kind | None = None  # known once it has played
    loops: bool = False  # whether the video starts again at its end
    samples_played: int = 0
    recording: Recording | None = None  # the latest one
    playing: object | None = None  # the connection that frames are passing through
    token: str = field(default_factory=secrets.token_urlsafe)

    def __post_init__(self) -> None:
        _by_token[self.token] = self


def find_tab(token: str) -> Tab | None:
    return _by_token.get(token)
