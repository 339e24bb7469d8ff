"""Asks for a token when the app listens beyond loopback, as Jupyter does.

The printed link carries the token, and a cookie then lets that browser's pages, files and WebSockets in.
"""

import hashlib
import os
import secrets
from functools import cache

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from gesture.ui.guard import is_loopback_name

TOKEN_VARIABLE, TOKEN_PARAMETER = "GESTURE_TOKEN", "token"
_COOKIE_SECONDS = 30 * 24 * 3600
_LOGIN_PAGE = f"""<!doctype html>
<html lang="en">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>Hand gestures</title>
<body style="font-family: system-ui, sans-serif; max-width: 32rem; margin: 4rem auto; padding: 0 1rem">
<h1>This app needs its token</h1>
<p>Open the link that it printed when it last started, or paste the token from that link.</p>
<form><label>Token <input name="{TOKEN_PARAMETER}" type="password" required autofocus></label>
<button>Open</button></form>
"""


@cache
def access_token() -> str | None:
    """The user's own token, or else a new one for this run. None on loopback, unless the user set one."""
    if chosen := os.environ.get(TOKEN_VARIABLE):
        return chosen
    return None if is_loopback_name(st.get_option("server.address")) else secrets.token_urlsafe(24)


class TokenRequired:
    """Stands before every route, so that one which Streamlit adds later is covered too."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or (token := access_token()) is None:
            await self._app(scope, receive, send)
            return
        connection, expected = HTTPConnection(scope), _digest(token)
        # Browsers share a host's cookies between its ports, where another app may have another token.
        cookie = f"gesture-access-{st.get_option('server.port')}"
        linked = _digest(connection.query_params.get(TOKEN_PARAMETER, ""))

        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                carrier, secure = Response(), scope["scheme"] == "https"
                carrier.set_cookie(cookie, expected, _COOKIE_SECONDS, secure=secure, httponly=True)
                MutableHeaders(scope=message).append("set-cookie", carrier.headers["set-cookie"])
            await send(message)

        if secrets.compare_digest(linked, expected):
            await self._app(scope, receive, send_with_cookie)
        elif secrets.compare_digest(connection.cookies.get(cookie, "").encode(), expected.encode()):
            await self._app(scope, receive, send)
        else:
            refusal = HTMLResponse(_LOGIN_PAGE, 403) if scope["type"] == "http" else WebSocketClose()
            await refusal(scope, receive, send)


def _digest(token: str) -> str:
    """A token may hold any character, and a cookie may not."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
