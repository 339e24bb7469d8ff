"""The frame route's guards, tried on the tests' own app with a token from a real tab."""

import json
from http.client import HTTPConnection

import cv2
import numpy as np
import pytest
from browser.harness import PATIENCE_MS
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from gesture.ui.live.frame_route import MAX_MESSAGE_BYTES


@pytest.fixture(scope="module")
def route(browser, app, hand_networks):
    with browser.new_page() as page:
        with page.expect_websocket(lambda socket: "api/frames" in socket.url, timeout=PATIENCE_MS) as opened:
            page.goto(app.url)
        page.locator(".pause").click(timeout=PATIENCE_MS)
        yield opened.value.url.replace("source=samples", "source=webcam")


def open_route(url, origin):
    return connect(url, origin=origin, proxy=None, open_timeout=PATIENCE_MS / 1000, ping_interval=None)


def ask(url, origin, message):
    with open_route(url, origin) as socket:
        socket.send(message)
        return json.loads(socket.recv(PATIENCE_MS / 1000))


def jpeg(width, height):
    return cv2.imencode(".jpg", np.zeros((height, width, 3), np.uint8))[1].tobytes()


def test_its_own_origin_is_answered(route, app):
    reply = ask(route, app.url, jpeg(640, 480))
    assert (reply["status"], reply["size"]) == ("no_hand", [640, 480])


@pytest.mark.parametrize("origin", ["https://elsewhere.test", "http://127.0.0.1:1", "null", "http://["])
def test_a_foreign_origin_is_refused(route, origin):
    with pytest.raises(InvalidStatus, match="403"):
        open_route(route, origin)


def test_an_unknown_token_is_refused(route, app):
    with pytest.raises(ConnectionClosed) as closed:
        ask(route.replace("token=", "token=x"), app.url, jpeg(640, 480))
    assert closed.value.rcvd.code == 1008


def test_an_oversized_message_is_refused(route, app):
    with pytest.raises(ConnectionClosed) as closed:
        ask(route, app.url, jpeg(640, 480).ljust(MAX_MESSAGE_BYTES + 1))
    assert closed.value.rcvd.code == 1009


@pytest.mark.parametrize(
    ("message", "problem"),
    [
        (jpeg(4000, 16), "at most 1280 pixels"),
        (b"GIF89a", "must be a JPEG"),
        ("next", "must be a JPEG"),
        (b"", "JPEG"),
    ],
    ids=["wide", "gif", "text", "empty"],
)
def test_a_message_that_is_no_camera_frame_gets_its_reason(route, app, message, problem):
    assert problem in ask(route, app.url, message)["problem"]


@pytest.mark.parametrize(("host", "status"), [("localhost", 200), ("[::1]", 200), ("rebound.test", 403)])
def test_the_app_answers_only_to_local_names(app, host, status):
    connection = HTTPConnection("127.0.0.1", app.port)
    connection.request("GET", "/", headers={"Host": f"{host}:{app.port}"})
    assert connection.getresponse().status == status
    connection.close()
