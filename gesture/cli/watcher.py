"""The loop behind `gesture watch`, which may run for months."""

import json
import re
import sys
from collections.abc import Generator, Iterable, Iterator
from contextlib import ExitStack, closing, redirect_stdout
from dataclasses import replace
from pathlib import Path
from typing import Any

import cv2
import typer
from threadpoolctl import threadpool_limits

from gesture import sources
from gesture.actions.controller import Controller
from gesture.actions.frozen import FreezeWatch
from gesture.actions.rules_file import RulesFile
from gesture.batch.records import printable
from gesture.cli.options import SOME_FAILED
from gesture.errors import GestureError
from gesture.model.model import Model
from gesture.sources.cameras.reconnect import Outage, reconnecting
from gesture.sources.cameras.streams import is_camera, is_url
from gesture.sources.frame import Frame, Kind, ReadOptions
from gesture.streaming.attention import OUTSIDE_ZONE
from gesture.streaming.events import HeldGesture, Release, event_labels
from gesture.streaming.intent import NOT_RAISED, NOT_UPRIGHT
from gesture.streaming.options import WatchOptions
from gesture.streaming.stream import Step, Stream, turned
from gesture.urls import shown

_UNDER_RULES: dict[str, Any] = {"reconnect": True}
_LONG_IGNORED = 2.5  # seconds


class Watcher:
    def __init__(self, source: str, flags: dict[str, Any], rules: Path | None, dry_run: bool) -> None:
        """Checks the flags that were given, and the rules. It opens no camera and no connection."""
        file = RulesFile(rules) if rules else None
        chosen = (_UNDER_RULES | file.watch if file else {}) | flags
        self._source, self._dry_run = source, dry_run
        self._reading = ReadOptions(chosen.pop("kind", None), chosen.pop("near", None))
        self._releases, self._reconnect = chosen.pop("releases", False), chosen.pop("reconnect", None)
        self._model = Model.load(chosen.pop("model", None))
        options = WatchOptions(**chosen)
        self._rules = file.rules(self._model.labels, options.hands) if file else None
        if self._rules and self._rules.need_moves and "moves" not in chosen:
            options = replace(options, moves=True)
        self._stream = Stream(self._model, options)
        self._controller: Controller | None = None
        self._stdout = sys.stdout
        self._judged = False
        self._explained: set[str] = set()
        self._frame: Frame | None = None  # the last
        self._freezes = FreezeWatch() if is_camera(source) else None  # A recording comes to an end.
        self._away: bool | None = None  # None until the camera has first answered or failed

    def run(self) -> None:
        with ExitStack() as stack:
            # The work of one frame is too small to share, and idle threads spin while they wait for the next.
            stack.enter_context(threadpool_limits(1))
            stack.callback(cv2.setNumThreads, cv2.getNumThreads())
            cv2.setNumThreads(1)
            stack.enter_context(redirect_stdout(sys.stderr))  # python-xlib prints its warnings
            if self._rules:
                camera = re.sub(r"//[^/]*@", "//", self._source) if is_camera(self._source) else None
                controller = Controller(
                    self._rules,
                    self._model.labels,
                    self._stream.options,
                    _tell,
                    camera=camera,
                    releases=self._releases,
                    dry_run=self._dry_run,
                )
                self._controller = stack.enter_context(closing(controller))
            broke_off = self._watch()
            if self._controller:
                self._controller.finish()
        if broke_off:
            raise typer.Exit(SOME_FAILED)

    def _watch(self) -> bool:
        """Whether the stream broke off. An error before the first frame is raised."""
        try:
            with closing(self._open()) as items:
                for step in self._stream.steps(self._frames(items)):
                    self._handle(step)
        except GestureError as error:
            if not self._judged:
                raise
            _tell(str(error))
            return True
        finally:
            self._release(self._stream.interrupt())
        return False

    def _open(self) -> Generator[Frame | Outage, None, None]:
        reconnects = is_url(self._source) if self._reconnect is None else self._reconnect
        if reconnects and is_camera(self._source):
            return reconnecting(self._source, self._reading, patient=bool(self._reconnect))
        return sources.open_stream(self._source, self._reading)

    def _frames(self, items: Iterable[Frame | Outage]) -> Iterator[Frame]:
        for item in items:
            if (away := isinstance(item, Outage)) != self._away:
                if isinstance(item, Outage):
                    self._release(self._stream.interrupt())
                    _tell(f"{item.message} Waiting for it.")
                elif self._away:
                    _tell("The camera is back." if self._judged else "The camera is there now.")
                if self._controller:
                    self._controller.set_available(not away)
                self._away = away
            if isinstance(item, Frame):
                self._frame = item
                yield item

    def _handle(self, step: Step) -> None:
        if self._frame is None:
            return
        if not self._judged:
            self._judged = True
            self._greet(self._frame.kind)
        self._release(step.released)
        for event in step.events:
            self._print(event)
        if self._controller:
            self._controller.step(step.time, step.events, step.held, self._is_frozen(step, self._frame))
        if step.hint and step.ignored_for >= _LONG_IGNORED:
            self._explain(step.hint)

    def _is_frozen(self, step: Step, frame: Frame) -> bool:
        if self._freezes is None or step.held is None:
            return False
        boxes = [hand.box for hand in step.hands]  # A hand may have slid since its entry.
        return self._freezes.is_frozen(step.time, turned(frame, step.rotate).pixels, step.held, boxes)

    def _explain(self, hint: str) -> None:
        """Once for the zone and once for the rest, since hands at rest are ignored all day."""
        option = "--zone" if hint == OUTSIDE_ZONE else "--no-raised"
        if option not in self._explained:
            self._explained.add(option)
            remedy = "" if hint == OUTSIDE_ZONE else " With --no-raised, it would count."
            if hint in (NOT_RAISED, NOT_UPRIGHT):
                remedy += " If the camera is upside down or on its side, use --rotate."
            _tell(f"a steady gesture is being ignored ({hint}).{remedy}")

    def _greet(self, kind: Kind) -> None:
        if sys.stderr.isatty():
            name = shown(self._source) if is_url(self._source) else self._source
            print(printable(f"Watching {name} ({kind}). Hold a gesture; Ctrl+C stops."), file=sys.stderr)
        if self._rules and kind in self._model.classifiers:
            options = self._stream.options
            known = set(event_labels(self._model.classifiers[kind].gestures, options.hands, moves=True))
            if self._rules.need_moves and not options.moves:
                _tell("the rules use moves, which are switched off")
            for label in sorted(self._rules.gestures):
                if label not in known:
                    _tell(f"the rules use {label!r}, which the model doesn't know in {kind} frames")
                elif options.only is not None and label not in options.only:
                    _tell(f"the rules use {label!r}, which only leaves out")

    def _release(self, release: Release | None) -> None:
        if release and self._releases:
            self._print(release)
        if release and self._controller:
            self._controller.release(release)

    def _print(self, event: HeldGesture | Release) -> None:
        print(json.dumps(event.record()) + "\n", end="", file=self._stdout, flush=True)


def _tell(message: str) -> None:
    """In one write, since the actions' threads speak too."""
    sys.stderr.write(printable(f"gesture: {message}") + "\n")
