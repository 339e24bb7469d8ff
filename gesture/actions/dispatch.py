"""Does actions off the frame loop: in order, and yet so that one bad target holds up no other.

Each target has a thread and a queue. An action waits for earlier ones on other targets too, but only for as
long as those targets prove prompt.
"""

import threading
from collections import deque
from collections.abc import Hashable
from dataclasses import dataclass, field
from itertools import count
from time import monotonic

from gesture.actions.action import Action, ActionFailed, Event, Reporter, TimedOut

PATIENCE = 5.0  # seconds that an action may wait for its turn
QUEUE_LENGTH = 256  # actions for one target; a recording brings them in bursts
_REPEAT_PATIENCE = 0.5  # so that a volume stops rising when the hand is lowered
_PROMPT = 0.3  # seconds


@dataclass(frozen=True)
class _Job:
    number: int
    name: str
    action: Action
    event: Event
    repeated: bool
    expires: float
    lead: float


@dataclass(eq=False)
class _Lane:
    jobs: deque[_Job] = field(default_factory=deque)
    running: _Job | None = None
    began: float = 0.0
    was_slow: bool = False
    timed_out: bool = False

    @property
    def first(self) -> _Job | None:
        return self.running or (self.jobs[0] if self.jobs else None)

    def holds_up(self, job: _Job, now: float) -> bool:
        slow = self.was_slow or (self.running is not None and now - self.began >= _PROMPT)
        return not slow and self.first is not None and self.first.number < job.number


class Dispatcher:
    def __init__(self, reporter: Reporter) -> None:
        self._reporter = reporter
        self._lanes: dict[Hashable, _Lane] = {}
        self._numbers = count()
        self._changed = threading.Condition()
        self._closed = False

    def submit(
        self, name: str, action: Action, event: Event, *, repeated: bool = False, lead: float = 0.0
    ) -> None:
        """Never waits. `lead` is how many seconds early the gesture came, since recordings are read fast."""
        expires = monotonic() + (_REPEAT_PATIENCE if repeated else PATIENCE)
        with self._changed:
            if (lane := self._lanes.get(action.target)) is None:
                lane = self._lanes[action.target] = _Lane()
                threading.Thread(target=self._serve, args=[lane], name="action", daemon=True).start()
            if len(lane.jobs) == QUEUE_LENGTH:
                self._drop(lane)
            lane.jobs.append(_Job(next(self._numbers), name, action, event, repeated, expires, lead))
            self._changed.notify_all()

    def finish(self) -> None:
        """Waits until each action is done, has failed or has expired."""
        while not self._wait_until_idle(0.5):  # on Windows, Ctrl+C can't end a wait that has no limit
            pass

    def close(self, grace: float) -> None:
        """Drops the actions that have not begun within `grace` seconds."""
        self._wait_until_idle(grace)
        with self._changed:
            self._closed = True
            self._changed.notify_all()

    def _wait_until_idle(self, timeout: float) -> bool:
        with self._changed:
            return self._changed.wait_for(lambda: not any(one.first for one in self._lanes.values()), timeout)

    def _serve(self, lane: _Lane) -> None:
        while job := self._next(lane):
            failure = None
            try:
                job.action.do(job.event)
            except ActionFailed as error:
                failure = error
            except Exception as error:  # a fault of ours must not end the lane; its text may hold a password
                failure = ActionFailed(type(error).__name__)
            if failure is None:
                self._reporter.worked(job.action.target, f"{job.name}: can {job.action} again")
            elif not self._closed:
                self._reporter.failed(job.action.target, f"{job.name}: can't {job.action} ({failure})")
            with self._changed:
                lane.running, lane.was_slow = None, monotonic() - lane.began >= _PROMPT
                lane.timed_out = isinstance(failure, TimedOut)
                if not lane.was_slow and not lane.jobs:
                    self._reporter.worked(lane)
                self._changed.notify_all()

    def _next(self, lane: _Lane) -> _Job | None:
        with self._changed:
            while not self._closed:
                now = monotonic()
                if not lane.jobs:
                    self._changed.wait()
                # The end of a long recording shouldn't wait while a dead target times out over and over.
                elif now > (job := lane.jobs[0]).expires + (0 if lane.timed_out else job.lead):
                    self._drop(lane)
                    self._changed.notify_all()
                elif any(other.holds_up(job, now) for other in self._lanes.values()):
                    self._changed.wait(_PROMPT / 10)
                else:
                    lane.running, lane.began = lane.jobs.popleft(), now
                    return job
        return None

    def _drop(self, lane: _Lane) -> None:
        job = lane.jobs.popleft()
        if not job.repeated and not self._reporter.is_failing(job.action.target):
            self._reporter.failed(
                lane, f"{job.name}: it takes too long to {job.action}, so some are left out"
            )
