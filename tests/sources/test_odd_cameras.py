"""Network cameras that bend their protocol, as real ones do."""

import socket
import ssl
import threading
import traceback
from contextlib import closing
from itertools import islice

import av
import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from servers.cameras import MjpegCamera, jpeg_of, number_of, numbered, plain_part
from servers.logins import Guard
from servers.odd_rtsp import OddRtspCamera
from servers.process import wait_for
from servers.web import self_signed

from gesture.errors import InputError, UnusableCamera
from gesture.sources import open_stream
from gesture.sources.cameras import network
from gesture.sources.cameras.login import Login
from gesture.sources.cameras.mjpeg import jpegs
from gesture.sources.cameras.relay import Relay
from gesture.urls import camera_url

both = pytest.mark.parametrize("Camera", [OddRtspCamera, MjpegCamera])
USER, PASSWORD = "jörg", 's3cr@t:"/+ ü'


@pytest.fixture(autouse=True)
def patient_with_a_loaded_machine(monkeypatch):
    monkeypatch.setattr(network, "_SILENCE", 30)
    monkeypatch.setenv("GESTURE_CAMERA_PASSWORD", PASSWORD)
    monkeypatch.delenv("SSL_CERT_FILE", raising=False)


def assert_plays(url):
    with closing(open_stream(url)) as frames:
        first, second = (number_of(frame.pixels) for frame in islice(frames, 2))
    assert first < second < 10_000


def refusal(url, kind=InputError):
    """The message. Not even its traceback shows a secret."""
    with pytest.raises(kind) as raised, closing(open_stream(url + "?hunter2")) as frames:
        next(frames)
    assert "?hunter2" not in "".join(traceback.format_exception(raised.value)).replace('"?hunter2"', "")
    return str(raised.value)


def logged_in(url, login=USER):
    return url.replace("://", f"://{login}@")


def with_thumbnail(jpeg):
    segment = b"Exif\0\0" + jpeg_of(numbered(60_000, (32, 24)))
    return jpeg[:2] + b"\xff\xe1" + (len(segment) + 2).to_bytes(2) + segment + jpeg[2:]


PARTS = {
    "boundary last": lambda jpeg: plain_part(jpeg).removeprefix(b"--cut\r\n") + b"--cut\r\n",
    "typed jpg": lambda jpeg: plain_part(jpeg).replace(b"image/jpeg", b"image/jpg"),
    "no headers": lambda jpeg: b"--cut\r\n\r\n" + jpeg,
    "another boundary": lambda jpeg: b"frame\nContent-type: image/jpeg\n\n" + jpeg + b"\n",
    "wrong length": lambda jpeg: b"--cut\r\nContent-Length: 99\r\n\r\n" + jpeg + bytes(300),
    "sound between": lambda jpeg: (
        b"--cut\r\nContent-Type: audio/basic\r\n\r\n\xff\xd9\xff" + plain_part(jpeg)
    ),
    "thumbnail": lambda jpeg: plain_part(with_thumbnail(jpeg)),
    "no end marker": lambda jpeg: plain_part(jpeg[:-2]),
}


@pytest.mark.parametrize("part", PARTS)
@pytest.mark.parametrize("headers", [{}, {"Transfer-Encoding": "chunked"}], ids=["whole", "chunked"])
def test_mjpeg_however_its_parts_are_wrapped(part, headers):
    with MjpegCamera(fps=60, part=PARTS[part], headers=headers) as camera:
        assert_plays(camera.url)


@pytest.mark.parametrize(
    ("part", "headers"),
    [
        (plain_part, {"Content-Length": 0}),
        (plain_part, {"Content-Type": "text/html"}),
        (bytes, {"Content-Type": "video/x-motion-jpeg"}),
    ],
)
def test_mjpeg_whatever_its_reply_claims(part, headers):
    with MjpegCamera(fps=60, part=part, headers=headers) as camera:
        assert_plays(camera.url)


NOISE = np.random.default_rng(0).integers(0, 256, (24, 32, 3), np.uint8)
JPEGS = [
    with_thumbnail(jpeg_of(NOISE)),
    jpeg_of(NOISE, cv2.IMWRITE_JPEG_PROGRESSIVE, 1),
    jpeg_of(NOISE, cv2.IMWRITE_JPEG_RST_INTERVAL, 1),
]


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.integers(1, 9) | st.integers(10, 4000), st.binary().filter(lambda gap: b"\xff\xd8" not in gap))
def test_pictures_come_whole_wherever_the_bytes_are_cut(size, gap):
    sent = b"".join(gap + jpeg for jpeg in JPEGS)
    assert list(jpegs(sent[at : at + size] for at in range(0, len(sent), size))) == JPEGS


def test_a_picture_that_never_ends_is_dropped(monkeypatch):
    monkeypatch.setattr("gesture.sources.cameras.mjpeg._LARGEST", 10_000)
    assert list(jpegs([JPEGS[0][:-2], bytes(10_000), JPEGS[1]])) == [JPEGS[1]]


@pytest.mark.parametrize(
    ("kind", "body", "cause"),
    [
        ("text/html", b"\xef\xbb\xbf\n<!DOCTYPE html>" + b"<p>Log in</p>" * 9000, "sends HTML.*web page"),
        ("text/plain", b"<html>", "sends HTML.*web page"),
        ("text/html", b"", "sends no MJPEG"),
        ("application/vnd.apple.mpegurl", b"#EXTM3U\n#EXTINF:1\nstream\n", "sends no MJPEG"),
        ("video/x-msvideo", b"RIFF" + b"".join(JPEGS), "sends no MJPEG"),
        ("image/jpeg", JPEGS[0], "a single picture"),
    ],
    ids=["page", "untyped page", "empty", "playlist", "video file", "snapshot"],
)
def test_what_is_no_stream_is_named(kind, body, cause):
    with MjpegCamera() as camera:
        camera.pages["/other"] = 200, {"Content-Type": kind}, body
        with pytest.raises(UnusableCamera, match=cause):
            next(open_stream(camera.url.replace("/stream", "/other")))


def test_a_busy_camera_and_the_wrong_protocol_are_named():
    with MjpegCamera() as web, OddRtspCamera() as other:
        web.pages["/busy"] = 503, {}, b"<html>"
        assert refusal(web.url.replace("/stream", "/busy")).endswith("answers 503 Service Unavailable.")
        assert "not of its web page" in refusal(web.url.replace("http", "rtsp"))
        assert "doesn't speak TLS" in refusal(web.url.replace("http", "rtsps"))
        assert "doesn't speak HTTP" in refusal(other.url.replace("rtsp", "http"))
        assert "no stream at that path" in refusal(other.url + "/typo")


def test_a_redirect_is_followed_and_the_login_stays_on_its_host():
    with MjpegCamera(login=(USER, PASSWORD)) as camera, MjpegCamera() as front:
        camera.pages["/old"] = 301, {"Location": "stream"}, b""
        assert_plays(logged_in(camera.url).replace("/stream", "/old"))
        camera.guard.attempts.clear()
        for location, cause in [
            (camera.url.replace("127.0.0.1", "localhost"), "refuses the login"),
            ("/old", "in a circle"),
            ("ftp://127.0.0.1/?hunter2", "no HTTP URL"),
        ]:
            front.pages["/old"] = 302, {"Location": location}, b""
            assert cause in refusal(logged_in(front.url).replace("/stream", "/old"), UnusableCamera)
        assert camera.guard.attempts == []


@pytest.mark.parametrize(
    ("tcp", "used"), [("plays", "tcp"), *((habit, "udp") for habit in (461, 400, 501, "as-udp", "hangs-up"))]
)
def test_udp_is_used_only_where_tcp_is_refused(tcp, used):
    with OddRtspCamera(fps=30, tcp=tcp) as camera:
        assert_plays(camera.url)
        assert camera.transports[-1] == used


@pytest.mark.slow
def test_udp_is_used_where_tcp_is_agreed_and_nothing_comes(monkeypatch):
    monkeypatch.setattr(network, "_WAKING", 3)
    monkeypatch.setattr(network, "_SILENCE", 3)
    with OddRtspCamera(tcp="silent") as camera:
        assert_plays(camera.url)
        assert camera.transports == ["tcp", "udp"]


SLEEPS = [
    (OddRtspCamera, "DESCRIBE", "doesn't answer"),
    (OddRtspCamera, "PLAY", "doesn't answer"),
    (OddRtspCamera, "picture", "no video arrives"),
    (MjpegCamera, "answer", "doesn't answer"),
    (MjpegCamera, "picture", "no video arrives"),
]


@pytest.mark.slow
@pytest.mark.parametrize(("Camera", "step", "cause"), SLEEPS)
def test_a_camera_may_take_longer_to_wake_than_to_stall(Camera, step, cause, monkeypatch):
    monkeypatch.setattr(network, "_SILENCE", 1)
    with Camera(sleeps={step: 2.5}) as camera:
        with closing(open_stream(camera.url)) as frames:
            assert next(frames).kind == "colour"
        assert "udp" not in getattr(camera, "transports", [])
        monkeypatch.setattr(network, "_WAKING", 0.5)
        monkeypatch.setattr(network, "_SILENCE", 0.2)
        assert cause in refusal(camera.url)


def test_boundaries_without_pictures_are_a_stall(monkeypatch):
    monkeypatch.setattr(network, "_SILENCE", 0.3)
    with MjpegCamera() as camera, closing(open_stream(camera.url)) as frames:
        next(frames)
        camera.part = lambda jpeg: plain_part(b"")
        with pytest.raises(InputError, match="stopped sending"):
            list(frames)


@both
@pytest.mark.parametrize(
    ("offers", "qop"),
    [
        (["SHA-256"], "auth"),
        (["SHA-256"], None),
        (["MD5", "SHA-256"], "auth-int, auth"),
        (["Basic", "SHA-512-256-sess"], "auth"),
        (["MD5"], "auth"),
    ],
    ids=str,
)
def test_a_digest_login(Camera, offers, qop):
    with Camera(fps=60, login=Guard(USER, PASSWORD, offers, qop)) as camera:
        assert_plays(logged_in(camera.url))
        assert all(attempt.startswith("Digest") for attempt in camera.guard.attempts)
        assert "refuses the login" in refusal(logged_in(camera.url, "admin:wrong"), UnusableCamera)
        wrong = [attempt for attempt in camera.guard.attempts if 'username="admin"' in attempt]
        assert 1 <= len(wrong) <= 2  # cameras lock an account after a few more
        assert "refuses the login" in refusal(camera.url, UnusableCamera)


def test_the_digest_of_rfc_7616(monkeypatch):
    monkeypatch.setattr("secrets.token_hex", lambda _: "f2/wE4q74E6zIJEtWaHKaf5wv/H5QzzpXusqGemxURZJ")
    login = Login(camera_url("http://Mufasa:Circle%20of%20Life@camera"))
    fields = 'realm="http-auth@example.org", nonce="7ypf/xlj9XXwfDPEoM4URrv/xwf94BcCAzFZH4GiTo0v"'
    login.challenged([f'Basic realm="a", Digest qop="auth, auth-int", algorithm=SHA-256, {fields}'])
    right = "753927fa0e85d155564e2e272a28d1802ca10daf4496794697cf8db5856cb6c1"
    assert f'response="{right}"' in login.answer("GET", "/dir/index.html")


@both
def test_a_login_of_another_kind_is_not_called_wrong(Camera):
    with Camera(login=Guard(USER, PASSWORD, ["NTLM", "SM3"])) as camera:
        assert "a kind of login that isn't supported" in refusal(logged_in(camera.url), UnusableCamera)


@pytest.mark.slow
def test_a_session_is_kept_alive_after_its_nonce_has_expired():
    camera = OddRtspCamera(login=Guard(USER, PASSWORD), session_timeout=2, base=False)
    with camera, closing(open_stream(logged_in(camera.url))) as frames:
        next(frames)
        camera.guard.expire()
        camera.admitted.clear()
        wait_for(lambda: next(frames) and camera.admitted, "a request that keeps the session alive")


@both
def test_tls_trusts_the_saved_certificate_whatever_it_names_and_no_other(Camera, tmp_path, monkeypatch):
    (tmp_path / "other").mkdir()
    own, other = self_signed(tmp_path, "DNS:unifi.local"), self_signed(tmp_path / "other")
    with Camera(certificate=own, login=Guard(USER, PASSWORD, ["Basic"])) as camera:
        url = logged_in(camera.url)
        assert f"get_server_certificate(('127.0.0.1', {camera.port}))" in refusal(url)
        monkeypatch.setenv("SSL_CERT_FILE", str(other))
        assert "isn't trusted" in refusal(url)
        assert camera.guard.attempts == []
        monkeypatch.setenv("SSL_CERT_FILE", str(saved := tmp_path / "camera.pem"))
        text = ssl.get_server_certificate(("127.0.0.1", camera.port))
        for content in (text.replace("\n", "\r\n").encode(), ssl.PEM_cert_to_DER_cert(text)):
            saved.write_bytes(content)
            assert_plays(url)


@pytest.mark.skipif(av.__version__ in ("18.0.0", "18.1.0"), reason="needs a later PyAV to send SRTP")
def test_rtsps_as_unifi_gives_it_leaves_no_thread(tmp_path, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate := self_signed(tmp_path)))
    with OddRtspCamera(certificate=certificate, srtp=True) as camera:
        assert_plays(camera.url + "?enableSrtp")
        wait_for(lambda: "camera" not in [thread.name for thread in threading.enumerate()])


def test_the_relay_signs_nothing_for_a_client_without_its_secret():
    with OddRtspCamera() as camera:
        relay = Relay(camera_url(camera.url), 30)
        with socket.create_connection(("127.0.0.1", camera_url(relay.address).port)) as client:
            client.sendall(f"DESCRIBE {camera.url} RTSP/1.0\r\nCSeq: 1\r\n\r\n".encode())
            assert client.recv(100) == b""


def test_a_declared_pixel_aspect_is_honoured():
    narrow = jpeg_of(numbered(0, (80, 120)))
    declared = narrow[:14] + (2).to_bytes(2) + narrow[16:]  # JFIF's horizontal density
    rtsp = OddRtspCamera(lambda number: numbered(number, (80, 120)), aspect="2:1")
    for camera in (rtsp, MjpegCamera(lambda _: declared)):
        with camera, closing(open_stream(camera.url)) as frames:
            assert next(frames).pixels.shape == (120, 160, 3)
