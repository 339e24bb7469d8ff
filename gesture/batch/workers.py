"""An ordered map over joblib's worker processes.

It uses joblib's executor rather than `Parallel`, which runs ahead of a slow reader without bound and shares
one pool between all threads, so that two tabs with different models would restart each other's workers.
"""

import gc
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any, TypeVar

import cv2
from joblib.externals.loky import BrokenProcessPool, ProcessPoolExecutor

from gesture.errors import GestureError
from gesture.remedies import SAVE_MEMORY

_AHEAD = 4  # tasks in flight for each worker
_IDLE_SECONDS = 60  # then a worker leaves, as when a page that was left stops asking for rows
_ONE_THREAD = {f"{name}_NUM_THREADS": "1" for name in ("OMP", "OPENBLAS", "MKL", "NUMBA")}

Task = TypeVar("Task")
Result = TypeVar("Result")

_work: Callable[[Any], Any]  # set in each worker


def ordered_map(
    work: Callable[[Task], Result], tasks: Iterable[Task], jobs: int
) -> Generator[Result, None, None]:
    """`work(task)` for each task. `work` is sent to each process once. Closing stops the processes."""
    lifeline, held_end = multiprocessing.Pipe(duplex=False)
    pool = ProcessPoolExecutor(
        jobs, timeout=_IDLE_SECONDS, initializer=_start, initargs=(work, lifeline), env=_ONE_THREAD
    )
    pending: deque[Any] = deque()
    try:
        for task in tasks:
            with _interrupts_held():
                pending.append(pool.submit(_run, task))
            while pending and (len(pending) >= _AHEAD * jobs or pending[0].done()):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    except BrokenProcessPool as error:
        raise GestureError(f"a worker process died, perhaps for lack of memory: {SAVE_MEMORY}") from error
    finally:
        with _interrupts_held():
            for future in pending:
                future.cancel()
            pool.shutdown()
            held_end.close()
            lifeline.close()


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Workers that start in here inherit the mask, so Ctrl-C reaches only the parent, and afterwards."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start(work: Callable[[Any], Any], lifeline: Any) -> None:
    global _work
    _work = work
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Windows has no mask
    cv2.setNumThreads(1)
    threading.Thread(target=_end_with_parent, args=[lifeline], daemon=True).start()


def _end_with_parent(lifeline: Any) -> None:
    """Nothing is ever sent. The system closes the other end when the parent ends, however it does."""
    with suppress(EOFError, OSError):
        lifeline.recv_bytes()
    os._exit(1)


def _run(task: Any) -> Any:
    result = _work(task)
    _freeze_once()
    return result


@cache
def _freeze_once() -> None:
    """The executor collects garbage every second. Spare it all that the first task imported."""
    gc.collect()
    gc.freeze()
