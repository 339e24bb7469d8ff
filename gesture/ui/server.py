"""What the app adds to Streamlit's server."""

import sys
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from urllib.parse import urlencode

import streamlit as st
from starlette.middleware import Middleware
from starlette.routing import WebSocketRoute

from gesture.remedies import worded_for
from gesture.ui import importer
from gesture.ui.access import TOKEN_PARAMETER, TokenRequired, access_token
from gesture.ui.guard import SameOriginOnly
from gesture.ui.live.frame_route import frame_route
from gesture.writing.scratch import remove_scratch

_BASE = f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")

ROUTES = [WebSocketRoute(f"{_BASE}/api/frames", frame_route)]
MIDDLEWARE = [Middleware(SameOriginOnly), Middleware(TokenRequired)]


@asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[None]:
    """Says where the app is and opens it, which Streamlit leaves undone for an app with routes."""
    scheme = "https" if st.get_option("server.sslCertFile") else "http"
    address = st.get_option("server.address")
    everywhere = address in ("", "0.0.0.0", "::")
    host = "localhost" if everywhere else f"[{address}]" if ":" in address else address
    url = f"{scheme}://{host}:{st.get_option('server.port')}{_BASE}"
    if token := access_token():
        url += f"/?{urlencode({TOKEN_PARAMETER: token})}"
    print(f"The app is at {url} (Ctrl-C stops it)", file=sys.stderr, flush=True)
    if everywhere:
        print(
            "On another machine, put this one's name or address for localhost.", file=sys.stderr, flush=True
        )
    if not st.get_option("server.headless"):
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
    remove_scratch()  # what a killed app has left
    with worded_for("page"):
        yield
    # After SIGTERM, `streamlit run` ends without Python's exit handlers.
    importer.stop()
    remove_scratch()
