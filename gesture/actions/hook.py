"""`post` and `get`: a request to a web hook. It uses no proxy, follows no redirect and never tries twice."""

import base64
import json
import os
import re
import socket
import ssl
import threading
from contextlib import closing, suppress
from dataclasses import dataclass, field
from functools import cache
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException, HTTPSConnection, responses
from time import monotonic
from typing import Any

from gesture.actions.action import TIME_LIMIT, Action, ActionFailed, Event, TimedOut, cause_of
from gesture.actions.table import Table, text, word
from gesture.errors import InputError
from gesture.urls import Url, parse_url

_tls = cache(ssl.create_default_context)
_VARIABLE = re.compile(r"\$(\$?)\{(\w+)\}")


def read(method: str, value: object, rule: Table, **_: object) -> "Request":
    url = parse_url(_expanded(text(value)), ("http", "https"), "GESTURE_POST_PASSWORD")
    return Request(method, url, rule.get("payload", _payload), rule.get("headers", _headers) or ())


def _expanded(value: Any) -> Any:
    """Any TOML value, with each ${NAME} in its text taken from the environment. $${NAME} stays as ${NAME}."""

    def lookup(found: re.Match[str]) -> str:
        if found[1]:
            return found[0][1:]
        if found[2] not in os.environ:
            raise InputError(f"the variable {found[2]} is not set in the environment")
        return os.environ[found[2]]

    if isinstance(value, dict):
        return {name: _expanded(one) for name, one in value.items()}
    if isinstance(value, list):
        return [_expanded(one) for one in value]
    return _VARIABLE.sub(lookup, value) if isinstance(value, str) else value


def _payload(value: object) -> str:
    if isinstance(value, dict | list):
        return json.dumps(_expanded(value), default=str)
    return _expanded(word(value))


def _headers(value: object) -> tuple[tuple[str, str], ...]:
    if not isinstance(value, dict):
        raise InputError('must be a table, such as { Authorization = "Bearer ${HOME_TOKEN}" }')
    headers = tuple((name.title(), _expanded(word(one)).strip()) for name, one in value.items())
    for name, content in headers:
        if not re.fullmatch(r"[\w.-]+", name, re.ASCII):
            raise InputError("a name may have only letters, digits, - and _")
        if not (content.isascii() and content.isprintable()):
            raise InputError(f"{name} must be one line of ASCII text")
    return headers


@dataclass(frozen=True)
class Request(Action):
    method: str
    url: Url
    payload: str | None = field(default=None, repr=False)  # None posts the event
    headers: tuple[tuple[str, str], ...] = field(default=(), repr=False)  # with names in title case
    timeout: float = TIME_LIMIT

    def __str__(self) -> str:
        return f"{'post to' if self.method == 'POST' else 'get'} {self.url}"

    @property
    def target(self) -> Url:
        return self.url

    def do(self, event: Event) -> None:
        deadline = monotonic() + self.timeout
        try:
            status = self._exchange(event, deadline)
        except (OSError, HTTPException) as error:
            if monotonic() < deadline:
                cause = cause_of(error) if isinstance(error, OSError) else "its answer is not HTTP"
                raise ActionFailed(cause) from None
            raise TimedOut(self.timeout) from None
        if monotonic() >= deadline:  # headers that were cut off look whole
            raise TimedOut(self.timeout)
        if status >= HTTPStatus.MULTIPLE_CHOICES:
            raise ActionFailed(f"it answers {status} {responses.get(status, '')}".rstrip())

    def _exchange(self, event: Event, deadline: float) -> int:
        url, body, headers = self.url, None, {"User-Agent": "hand-gesture-svm"}
        if self.method == "POST":
            body = (json.dumps(event.record()) if self.payload is None else self.payload).encode()
            headers["Content-Type"] = _content_type(body)
        if url.user is not None:
            login = base64.b64encode(f"{url.user}:{url.password or ''}".encode()).decode()
            headers["Authorization"] = f"Basic {login}"
        headers.update(self.headers)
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
                connection.request(self.method, "/" + url.target.removeprefix("/"), body, headers)
                with connection.getresponse() as response:
                    return response.status
            finally:
                limit.cancel()


def _content_type(body: bytes) -> str:
    """A bare word or number goes as text, which is how openHAB takes a command."""
    return "application/json" if body.lstrip().startswith((b"{", b"[")) else "text/plain; charset=utf-8"


def _hang_up(connection: socket.socket) -> None:
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)
