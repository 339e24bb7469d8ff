"""The viewer's WebSocket. Each message, a webcam's JPEG or a request for a frame, gets one JSON reply."""

import asyncio
from contextlib import closing, suppress

from starlette import status
from starlette.concurrency import run_in_threadpool
from starlette.websockets import WebSocket, WebSocketDisconnect

from gesture.errors import GestureError, InputError
from gesture.hands.colour.download import ensure_networks, networks_ready
from gesture.sources import open_stream
from gesture.sources.frame import Frame
from gesture.ui.components.widgets import sentence
from gesture.ui.live import playback
from gesture.ui.live.connection import Connection
from gesture.ui.live.tab import Tab, find_tab

MAX_MESSAGE_BYTES = 2**21
_STALLED_SECONDS = 1.0  # The viewer waits half as long again for a word from the app.


async def frame_route(socket: WebSocket) -> None:
    """Strangers never get here: see ui/guard.py and ui/access.py. This token only names the tab."""
    tab = find_tab(socket.query_params.get("token", ""))
    await socket.accept()
    if tab is None:
        with suppress(WebSocketDisconnect):
            await socket.close(status.WS_1008_POLICY_VIOLATION)
        return
    query = socket.query_params
    source = query.get("source", "")
    with (
        suppress(WebSocketDisconnect),
        closing(Connection(tab, source, query.get("held") or None)) as connection,
    ):
        try:
            if source == "webcam":
                await _serve_webcam(socket, connection)
            else:
                await _serve_played(socket, connection, _frames(source, tab, query.get("resumes") == "true"))
        except GestureError as error:
            await socket.send_json({"problem": sentence(error)})
            await socket.close()


def _frames(source: str, tab: Tab, resumes: bool) -> playback.Frames:
    if source == "samples":
        tab.samples_played *= resumes
        return playback.replay_samples(tab)
    if source == "camera" and tab.camera:
        return open_stream(tab.camera)
    if source == "realsense":
        return open_stream("realsense")
    if source == "video" and tab.video:
        return playback.play_video(tab.video, tab.reading, tab.loops)
    raise InputError("there is nothing to play; choose a source")


async def _serve_webcam(socket: WebSocket, connection: Connection) -> None:
    await _fetch_networks(socket)
    while True:
        await socket.send_json(await run_in_threadpool(connection.answer_webcam, await _receive(socket)))


async def _serve_played(socket: WebSocket, connection: Connection, frames: playback.Frames) -> None:
    fetched = False
    try:
        while True:
            await _receive(socket)
            frame = await _next_frame(socket, frames)
            if frame and frame.kind == "colour" and not fetched:
                await _fetch_networks(socket)
                fetched = True
            await socket.send_json(await run_in_threadpool(connection.answer_played, frame))
    finally:
        await run_in_threadpool(frames.close)


async def _next_frame(socket: WebSocket, frames: playback.Frames) -> Frame | None:
    """Meanwhile it keeps telling the viewer that it is the source that has stalled, and not the app."""
    reading = asyncio.ensure_future(run_in_threadpool(next, frames, None))
    try:
        while not (await asyncio.wait([reading], timeout=_STALLED_SECONDS))[0]:
            await socket.send_json({"stalled": True})
    finally:
        await asyncio.gather(reading, return_exceptions=True)  # A running generator can't be closed.
    return reading.result()


async def _receive(socket: WebSocket) -> bytes:
    message = await socket.receive()
    if message["type"] == "websocket.disconnect":
        raise WebSocketDisconnect
    content = message.get("bytes") or (message.get("text") or "").encode()
    if len(content) > MAX_MESSAGE_BYTES:
        await socket.close(status.WS_1009_MESSAGE_TOO_BIG)
        raise WebSocketDisconnect
    return content


async def _fetch_networks(socket: WebSocket) -> None:
    """Shows the progress of the one download. If it fails, each frame's message says what to do."""
    if networks_ready():
        return
    shares = [0.0]

    def fetch() -> None:
        with suppress(GestureError):
            ensure_networks(shares.append)

    download = asyncio.ensure_future(run_in_threadpool(fetch))
    while not download.done():
        await socket.send_json(
            {"waiting": f"Downloading the networks that find a hand, once… {shares[-1]:.0%}"}
        )
        await asyncio.wait([download], timeout=0.25)
