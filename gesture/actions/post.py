"""`post`: the event as JSON to a web hook. It uses no proxy, follows no redirect and never tries twice."""

import base64
import json
import socket
import ssl
import threading
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import cache
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException, HTTPSConnection, responses
from time import monotonic

from gesture.actions.action import TIME_LIMIT, Action, ActionFailed, TimedOut, cause_of
from gesture.actions.table import text
from gesture.streaming.events import HeldGesture
from gesture.urls import Url, parse_url

_tls = cache(ssl.create_default_context)


def read(value: object, **_: object) -> "Post":
    return Post(parse_url(text(value), ("http", "https"), "GESTURE_POST_PASSWORD"))


@dataclass(frozen=True)
class Post(Action):
    url: Url
    timeout: float = TIME_LIMIT

    def __str__(self) -> str:
        return f"post to {self.url}"

    @property
    def target(self) -> Url:
        return self.url

    def do(self, event: HeldGesture) -> None:
        deadline = monotonic() + self.timeout
        try:
            status = self._exchange(json.dumps(event.record()).encode(), deadline)
        except (OSError, HTTPException) as error:
            if monotonic() < deadline:
                cause = cause_of(error) if isinstance(error, OSError) else "its answer is not HTTP"
                raise ActionFailed(cause) from None
            raise TimedOut(self.timeout) from None
        if monotonic() >= deadline:  # headers that were cut off look whole
            raise TimedOut(self.timeout)
        if status >= HTTPStatus.MULTIPLE_CHOICES:
            raise ActionFailed(f"it answers {status} {responses.get(status, '')}".rstrip())

    def _exchange(self, body: bytes, deadline: float) -> int:
        url, headers = self.url, {"Content-Type": "application/json", "User-Agent": "hand-gesture-svm"}
        if url.user is not None:
            login = base64.b64encode(f"{url.user}:{url.password or ''}".encode()).decode()
            headers["Authorization"] = f"Basic {login}"
        connection = (
            HTTPSConnection(url.address, timeout=self.timeout, context=_tls())
            if url.scheme == "https"
            else HTTPConnection(url.address, timeout=self.timeout)
        )
        with closing(connection):
            connection.connect()
            if monotonic() >= deadline:  # looking up a name has no time limit
                raise TimeoutError
            # A socket's time limit starts anew with each byte that trickles in.
            limit = threading.Timer(deadline - monotonic(), _hang_up, [connection.sock])
            limit.start()
            try:
                connection.request("POST", "/" + url.target.removeprefix("/"), body, headers)
                with connection.getresponse() as response:
                    return response.status
            finally:
                limit.cancel()


def _hang_up(connection: socket.socket) -> None:
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)
