import threading
import time
from dataclasses import dataclass

import pytest
from actions.written import held
from servers.process import PATIENCE, wait_for

from gesture.actions import dispatch
from gesture.actions.action import ActionFailed, Reporter, TimedOut
from gesture.actions.dispatch import Dispatcher


@dataclass
class Target:
    """Notes each gesture in `log`, then waits to be let go, then fails if it is told to."""

    target: str
    log: list
    error: Exception | None = None
    seconds: float = 0

    def __post_init__(self):
        self.free = threading.Event()
        self.free.set()

    def __str__(self):
        return f"reach {self.target}"

    def do(self, event):
        time.sleep(self.seconds)
        self.log.append(self.target + event.label)
        self.free.wait(PATIENCE)
        if self.error:
            raise self.error


class Bench:
    """A dispatcher whose clock moves only when `now` is set."""

    def __init__(self):
        self.now, self.log, self.said = 0.0, [], []
        self.dispatcher = Dispatcher(Reporter(self.said.append))
        self.a, self.b = Target("a", self.log), Target("b", self.log)

    def submit(self, target, labels, **more):
        for label in labels:
            self.dispatcher.submit("rule", target, held(label), **more)

    def block(self, target, **more):
        target.free.clear()
        self.submit(target, "0", **more)
        wait_for(lambda: f"{target.target}0" in self.log)

    def finish(self):
        self.a.free.set()
        self.dispatcher.finish()
        return self.log


@pytest.fixture
def bench(monkeypatch):
    bench = Bench()
    monkeypatch.setattr(dispatch, "monotonic", lambda: bench.now)
    yield bench
    bench.dispatcher.close(0)
    wait_for(lambda: "action" not in [thread.name for thread in threading.enumerate()], "the threads to end")


def test_actions_keep_their_order_across_targets(bench):
    bench.a.seconds = 0.02
    for label in "123":
        bench.submit(bench.a, label)
        bench.submit(bench.b, label)
    assert bench.finish() == ["a1", "b1", "a2", "b2", "a3", "b3"]


def test_a_target_that_hangs_holds_up_no_other_and_catches_up_in_order(bench):
    bench.block(bench.a)
    bench.now = 1
    for label in "12":
        bench.submit(bench.a, label)
        bench.submit(bench.b, label)
    wait_for(lambda: bench.log == ["a0", "b1", "b2"])
    assert (bench.finish()[3:], bench.said) == (["a1", "a2"], [])


def test_an_action_is_left_out_and_not_done_late(bench):
    bench.block(bench.a)
    bench.submit(bench.a, "12")
    bench.now = dispatch.PATIENCE + 1
    bench.submit(bench.a, "3")
    assert bench.finish() == ["a0", "a3"]
    assert bench.said == ["rule: it takes too long to reach a, so some are left out"]


def test_repeats_are_left_out_sooner_and_in_silence(bench):
    bench.block(bench.a)
    bench.submit(bench.a, "11", repeated=True)
    bench.now = 1
    assert (bench.finish(), bench.said) == (["a0"], [])


@pytest.mark.parametrize(("error", "done"), [(None, ["a0", "a1"]), (TimedOut(5), ["a0"])])
def test_a_recording_that_is_read_fast_loses_actions_only_to_a_dead_target(bench, error, done):
    bench.a.error = error
    bench.block(bench.a)
    bench.submit(bench.a, "1", lead=60)
    bench.now = 30
    assert bench.finish() == done


def test_the_queue_is_bounded_and_keeps_the_newest(bench):
    bench.block(bench.a)
    bench.submit(bench.a, map(str, range(1, 1001)))
    assert bench.finish()[1:] == [f"a{number}" for number in range(1001 - dispatch.QUEUE_LENGTH, 1001)]
    assert len(bench.said) == 1


@pytest.mark.parametrize(
    ("error", "cause"), [(ActionFailed("down"), "down"), (KeyError("secret"), "KeyError")]
)
def test_a_failure_is_told_once_each_way_and_nothing_is_tried_twice(bench, error, cause):
    for labels, bench.a.error in [("123", error), ("45", None)]:
        bench.submit(bench.a, labels)
        bench.finish()
    assert bench.log == ["a1", "a2", "a3", "a4", "a5"]
    assert bench.said == [f"rule: can't reach a ({cause})", "rule: can reach a again"]


def test_closing_does_not_wait_for_a_target_that_hangs(bench):
    bench.block(bench.a)
    bench.submit(bench.a, "1")
    bench.dispatcher.close(0.01)
    bench.a.free.set()
    wait_for(lambda: "action" not in [thread.name for thread in threading.enumerate()])
    assert bench.log == ["a0"]
