"""Records one take from a running source: a countdown, then frames that show a hand."""

import math

from gesture.errors import GestureError
from gesture.sources.frame import Frame
from gesture.storage.workspace import Workspace

COUNTDOWN = 3.0  # seconds, as are the next two
SPACING = 0.15  # closer frames would add little but training time
PATIENCE = 5.0  # without a hand
TAKE_FRAMES = 20


class Recording:
    """Each frame is stored as it comes, so an interrupted take keeps what it has."""

    def __init__(self, workspace: Workspace, label: str, now: float) -> None:
        self.take = workspace.new_take(label)
        self.kept = 0
        self.finished = False
        self.error: str | None = None
        self._workspace = workspace
        self._start = self._next_due = now + COUNTDOWN

    def offer(self, frame: Frame, has_hand: bool, now: float) -> dict[str, object]:
        """Keeps the frame if one is due, and returns what the viewer shows meanwhile."""
        if now < self._start:
            return {"countdown": math.ceil(self._start - now), "text": f"Get ready: {self.take.label}"}
        if not has_hand:
            self.finished = now > self._next_due + PATIENCE
            return {"text": "● No hand in view"}
        if now >= self._next_due:
            try:
                self._workspace.add_frame(self.take, frame)
                self.kept += 1
            except GestureError as error:
                self.error = str(error)
            self._next_due = now + SPACING
            self.finished = self.kept == TAKE_FRAMES or self.error is not None
        return {"text": f"● {self.kept} of {TAKE_FRAMES} · turn your hand a little"}
