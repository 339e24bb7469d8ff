import gc
import select
import signal
import socket
import threading
import traceback
from contextlib import closing
from itertools import islice

import pytest
from servers.cameras import MjpegCamera, RtspCamera, number_of, numbered
from servers.odd_rtsp import OddRtspCamera
from servers.process import free_port, wait_for
from servers.web import self_signed

from gesture.errors import InputError, UnusableCamera
from gesture.sources import open_stream
from gesture.sources.cameras import network, rtsp
from gesture.sources.cameras.reconnect import Outage, reconnecting
from gesture.urls import shown

both = pytest.mark.parametrize("Camera", [RtspCamera, MjpegCamera])
PASSWORD = "s3cr@t/+ %"


@pytest.fixture(autouse=True)
def patient_with_a_loaded_machine(monkeypatch):
    monkeypatch.setattr(network, "_SILENCE", 30)


def first_frame(url):
    with closing(open_stream(url)) as frames:
        return next(frames)


def until(items, kind):
    return next(item for item in items if isinstance(item, Outage) == (kind == "outage"))


@both
def test_a_reader_that_pauses_gets_the_newest_frame_and_not_the_next(Camera):
    with Camera(fps=30) as camera, closing(open_stream(camera.url)) as frames:
        first = next(frames)
        assert (first.kind, first.pixels.shape, first.time) == ("colour", (120, 160, 3), 0)
        wait_for(lambda: len(camera.film.times) > number_of(first.pixels) + 75)
        second = next(frames)
        assert number_of(second.pixels) > number_of(first.pixels) + 30
        assert (second.index, second.time > 0.5) == (1, True)


@both
def test_a_login_comes_from_the_url_or_the_environment_and_a_wrong_one_is_named(Camera, monkeypatch, capfd):
    with Camera(login=("admin", PASSWORD)) as camera:
        assert first_frame(camera.url.replace("://", "://admin:s3cr@t%2F+%20%25@"))
        monkeypatch.setenv("GESTURE_CAMERA_PASSWORD", PASSWORD)
        assert first_frame(camera.url.replace("://", "://admin@"))
        wrong = camera.url.replace("://", "://admin:hunter2@")
        with pytest.raises(UnusableCamera, match="refuses the login") as refused:
            next(reconnecting(wrong, patient=True))
    assert "hunter2" not in "".join(traceback.format_exception(refused.value))
    assert capfd.readouterr() == ("", "")


@both
def test_a_killed_server_is_waited_for_and_the_clock_runs_on(Camera):
    with Camera() as camera, closing(reconnecting(camera.url)) as items:
        before = list(islice(items, 3))[-1]
        camera.kill()
        assert until(items, "outage").message == f"The camera at {shown(camera.url)} stopped sending."
        assert "can't be reached (connection refused)" in next(items).message
        camera.start()
        after = until(items, "frame")
    assert after.index > before.index
    assert after.time > before.time + 0.5
    wait_for(lambda: "camera" not in [thread.name for thread in threading.enumerate()])


@pytest.mark.slow
def test_the_relay_and_udp_are_understood_by_a_server_that_is_not_ours(monkeypatch):
    monkeypatch.setenv("GESTURE_CAMERA_PASSWORD", PASSWORD)
    with RtspCamera(login=("admin", PASSWORD)) as camera:
        url = camera.url.replace("://", "://admin@")
        monkeypatch.setattr(rtsp, "_TCP_FIRST", {"rtsp_transport": "udp"})
        assert first_frame(url).kind == "colour"
        monkeypatch.setattr(rtsp, "_by_any_route", rtsp._relayed)
        assert first_frame(url).kind == "colour"


def test_a_lost_connection_is_freed_without_the_garbage_collector(request):
    def receivers():
        return sum(type(one) is network._Receiver for one in gc.get_objects())

    gc.collect()
    gc.disable()
    request.addfinalizer(gc.enable)
    with MjpegCamera() as camera, closing(reconnecting(camera.url)) as items:
        until(items, "frame")
        camera.kill()
        until(items, "outage")
        next(items)
        wait_for(lambda: receivers() == 0, "the connections to be freed")


@both
@pytest.mark.slow
def test_a_camera_that_stalls_with_its_connection_open_is_opened_again(Camera, monkeypatch):
    def stall(stalled):
        camera.stalled = stalled
        if Camera is RtspCamera:
            camera.process.send_signal(signal.SIGSTOP if stalled else signal.SIGCONT)

    monkeypatch.setattr(network, "_SILENCE", 1.5)
    with Camera() as camera, closing(reconnecting(camera.url, patient=True)) as items:
        until(items, "frame")
        stall(True)
        assert "stopped sending" in until(items, "outage").message
        stall(False)
        monkeypatch.setattr(network, "_SILENCE", 30)
        assert until(items, "frame").time > 1.5


@pytest.mark.parametrize(
    ("path", "cause"),
    [("/", "not of its web page"), ("/snapshot", "a single picture"), ("/typo", "no stream at that path")],
)
def test_the_wrong_address_on_the_right_camera_is_named(path, cause):
    with MjpegCamera() as camera, pytest.raises(InputError, match=cause):
        first_frame(camera.url.replace("/stream", path))


def test_a_damaged_picture_is_passed_over_and_the_size_may_change():
    def scene(number):
        return [numbered(number), b"\xff\xd8 no picture", numbered(number, (320, 240))][number % 3]

    with MjpegCamera(scene, fps=30) as camera, closing(open_stream(camera.url)) as frames:
        for width in (160, 320, 160):
            wait_for(lambda: next(frames).pixels.shape[1] == width)  # noqa: B023


def test_https_needs_a_certificate_that_is_trusted(tmp_path, monkeypatch):
    certificate = self_signed(tmp_path)
    with MjpegCamera(certificate=certificate) as camera:
        with pytest.raises(InputError, match="SSL_CERT_FILE"):
            first_frame(camera.url)
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        assert first_frame(camera.url).kind == "colour"


@pytest.mark.parametrize("scheme", ["http", "https", "rtsp", "rtsps"])
def test_no_proxy_is_asked_for_a_camera(scheme, tmp_path, monkeypatch):
    certificate = self_signed(tmp_path) if scheme.endswith("s") else None
    camera = (OddRtspCamera if "rtsp" in scheme else MjpegCamera)(certificate=certificate)
    with camera, socket.create_server(("127.0.0.1", 0)) as proxy:
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        for name in ("http_proxy", "https_proxy", "all_proxy", "HTTP_PROXY", "HTTPS_PROXY"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{proxy.getsockname()[1]}")
        assert first_frame(camera.url).kind == "colour"
        assert select.select([proxy], [], [], 0)[0] == []


def test_a_camera_that_is_not_up_yet_is_an_error_unless_it_is_waited_for(monkeypatch):
    url = f"rtsp://127.0.0.1:{free_port()}/stream"
    with pytest.raises(InputError, match="connection refused"):
        next(reconnecting(url))
    waits, attempts = [], []
    monkeypatch.setattr("gesture.sources.cameras.reconnect.sleep", waits.append)
    monkeypatch.setattr(
        "gesture.sources.cameras.reconnect.open_stream",
        lambda *arguments: attempts.append(sum(waits)) or open_stream(*arguments),
    )
    assert all(isinstance(item, Outage) for item in islice(reconnecting(url, patient=True), 25))
    assert attempts == [0, 0.25, 0.75, 1.75, 3.75, 7.75, 11.75]
