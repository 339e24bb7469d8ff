"""Keeps other websites out of an app that can read local files and cameras."""

from ipaddress import ip_address
from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose


def is_loopback_name(host: str | None) -> bool:
    try:
        return host == "localhost" or ip_address(host or "").is_loopback
    except ValueError:
        return False


def host_name(url: str) -> str | None:
    try:
        return urlsplit(url).hostname
    except ValueError:
        return None


def refusal(host: str, origin: str | None) -> str | None:
    """Why a request with these headers is refused, if it is."""
    allowed = [_bare(pattern) for pattern in st.get_option("server.allowedHosts")]
    name = host_name(f"//{host}")
    # A website can point its own name at 127.0.0.1, and would then pass for the app's origin.
    local_only = is_loopback_name(st.get_option("server.address"))
    if local_only and not (is_loopback_name(name) or "*" in allowed or _is_listed(name, allowed)):
        return (
            "This app answers only at 127.0.0.1 and localhost. To reach it under another name, "
            "put that name in the environment variable STREAMLIT_SERVER_ALLOWED_HOSTS and start it again."
        )
    # A proxy may rewrite the host, but not the origin. "*" allows any name for the app, not any website.
    if (
        origin is not None
        and origin.partition("://")[2] != host
        and not _is_listed(host_name(origin), allowed)
    ):
        return "This app answers only its own pages."
    return None


def _is_listed(name: str | None, patterns: list[str]) -> bool:
    """As Streamlit reads them: "*.example.org" stands for the names below example.org, and not for itself."""
    name = _bare(name or "")
    return any(name.endswith(each[1:]) if each.startswith("*.") else name == each != "*" for each in patterns)


def _bare(name: str) -> str:
    return name.strip().lower().rstrip(".")


class SameOriginOnly:
    """Stands before Streamlit's own check, which passes any local port and looks up the external address."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer = self._app
        if scope["type"] != "lifespan":
            headers = Headers(scope=scope)
            if reason := refusal(headers.get("host", ""), headers.get("origin")):
                answer = PlainTextResponse(reason, 403) if scope["type"] == "http" else WebSocketClose()
            elif scope["type"] == "websocket":
                # It has passed. Behind a proxy, Streamlit would ask a website for our address to judge it.
                del MutableHeaders(scope=scope)["origin"]
        await answer(scope, receive, send)
