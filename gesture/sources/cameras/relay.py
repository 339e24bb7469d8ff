"""Carries RTSP between FFmpeg and a camera, to add the TLS and the login that FFmpeg can't.

FFmpeg knows no digest but MD5. Its RTSP over TLS goes through the proxy in `http_proxy`, which no option
prevents, and can't trust a certificate that names another address.
"""

import re
import secrets
import socket
import ssl
import threading
from contextlib import suppress
from copy import copy
from selectors import EVENT_READ, DefaultSelector

from gesture.errors import InputError
from gesture.sources.cameras.connection import connect
from gesture.sources.cameras.login import Login
from gesture.urls import Url

_REFUSAL = re.compile(rb"RTSP/1\.0 401.*?\n\r?\n", re.DOTALL)
_CHALLENGE = re.compile(r"^WWW-Authenticate:(.*)$", re.IGNORECASE | re.MULTILINE)
_LONGEST_REFUSAL = 4096
_READ = 65_536  # more than a TLS record, so that nothing waits where the selector can't see it


class Relay:
    """Serves one connection, at `address`. That is on loopback, with a secret that other users can't know."""

    def __init__(self, url: Url, timeout: float) -> None:
        self.failure: InputError | None = None
        self._login, self._origin = Login(url), f"{url.scheme}://{url.address}"
        self._camera = connect(url, timeout)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._listener.settimeout(timeout)
        self._own_origin = f"rtsp://127.0.0.1:{self._listener.getsockname()[1]}/{secrets.token_hex(16)}"
        self.address = self._own_origin + url.target
        self._known = False
        self._asked = self._heard = b""
        threading.Thread(target=self._run, name="camera", daemon=True).start()

    def _run(self) -> None:
        """Ends when either side hangs up."""
        with self._camera, self._listener, suppress(OSError), self._listener.accept()[0] as player:
            self._listener.close()
            self._camera.setblocking(False)  # TLS may make it readable, and then have nothing to give
            try:
                self._carry(player)
            except InputError as error:
                self.failure = copy(error)

    def _carry(self, player: socket.socket) -> None:
        with DefaultSelector() as selector:
            for end in (player, self._camera):
                selector.register(end, EVENT_READ, end)
            while all(self._pass_on(ready.data, player) for ready, _ in selector.select()):
                pass

    def _pass_on(self, sender: socket.socket, player: socket.socket) -> bool:
        try:
            data = sender.recv(_READ)
        except ssl.SSLWantReadError:
            return True
        if sender is player:
            *requests, self._asked = (self._asked + data).split(b"\r\n\r\n")  # FFmpeg's have no body
            for request in requests:
                self._camera.sendall(self._signed(request.decode("latin1")).encode("latin1"))
        else:
            self._note_challenge(data)
            player.sendall(data)
        return bool(data)

    def _signed(self, request: str) -> str:
        """With the camera's address in place of ours. Later requests may use the one that the camera gave."""
        self._known = self._known or self._own_origin in request
        if not self._known:
            raise ConnectionAbortedError
        request = request.replace(self._own_origin, self._origin)
        if line := re.match(r"([A-Z_]+) (\S+) RTSP/", request):
            answer = self._login.answer(line[1], line[2])
            request += f"\r\nAuthorization: {answer}" if answer else ""
        return request + "\r\n\r\n"

    def _note_challenge(self, data: bytes) -> None:
        """FFmpeg gets the refusal too, and asks again. That request is then signed."""
        heard = self._heard + data
        while refusal := _REFUSAL.search(heard):
            self._login.challenged(_CHALLENGE.findall(refusal[0].decode("latin1")))
            heard = heard[refusal.end() :]
        self._heard = heard[-_LONGEST_REFUSAL:]
