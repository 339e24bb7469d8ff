"""Network cameras. Each films whatever `scene(number)` returns, a BGR picture, in real time."""

import socket
import subprocess
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler
from pathlib import Path

import cv2
import numpy as np
import pytest
from servers.logins import Guard
from servers.process import Server, free_port, program
from servers.web import WebServer

_SYSTEM_PYTHON = "/usr/bin/python3"
_BITS = 16


def numbered(number, size=(160, 120)):
    """A picture whose number survives lossy coding."""
    bits = np.array([[255 * (number >> bit & 1) for bit in range(_BITS)]], np.uint8)
    return cv2.cvtColor(cv2.resize(bits, size, interpolation=cv2.INTER_NEAREST), cv2.COLOR_GRAY2BGR)


def number_of(pixels):
    bits = cv2.resize(pixels[..., 1], (_BITS, 1), interpolation=cv2.INTER_AREA)[0] > 127
    return sum(int(bit) << place for place, bit in enumerate(bits))


class Film(threading.Thread):
    """Hands a picture to `send` at each tick, and notes when."""

    def __init__(self, scene, fps, send):
        super().__init__(daemon=True)
        self.scene, self.fps, self.send, self.times = scene, fps, send, []
        self.ended = threading.Event()

    def run(self):
        due = time.monotonic()
        while not self.ended.wait(due - time.monotonic()):
            self.times.append(time.time())
            self.send(self.scene(len(self.times) - 1))
            due = max(due + 1 / self.fps, time.monotonic())

    def end(self):
        self.ended.set()
        self.join()


class RtspCamera(Server):
    """GStreamer's RTSP server, fed by ffmpeg. `kill` and `start` act on the server alone."""

    def __init__(self, scene=numbered, fps=15, login=()):
        check = "import gi; gi.require_version('GstRtspServer', '1.0')"
        if subprocess.run([program(_SYSTEM_PYTHON), "-c", check], capture_output=True).returncode:
            pytest.skip("needs Debian's python3-gi, gir1.2-gst-rtsp-server-1.0 and gstreamer1.0-plugins-good")
        port, udp_port = free_port(), free_port(socket.SOCK_DGRAM)
        script = Path(__file__).with_name("gstreamer_rtsp.py")
        super().__init__([_SYSTEM_PYTHON, script, port, udp_port, *login], port)
        self.url = f"rtsp://127.0.0.1:{port}/stream"
        height, width = scene(0).shape[:2]
        self._encode = [
            program("ffmpeg"),
            *f"-probesize 32 -f rawvideo -pix_fmt bgr24 -s {width}x{height} -r {fps} -i -".split(),
            *f"-c:v libx264 -preset ultrafast -tune zerolatency -threads 1 -crf 18 -g {fps}".split(),
            *f"-pix_fmt yuv420p -f rtp rtp://127.0.0.1:{udp_port}?localaddr=127.0.0.1".split(),
        ]
        self.film = Film(scene, fps, self._send)

    def _send(self, picture):
        self._encoder.stdin.write(picture.tobytes())
        self._encoder.stdin.flush()

    def __enter__(self):
        silent = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        self._encoder = subprocess.Popen(self._encode, stdin=subprocess.PIPE, **silent)
        self.film.start()
        return super().__enter__()

    def __exit__(self, *_):
        self.film.end()
        self._encoder.kill()
        self._encoder.communicate()
        self.kill()


def plain_part(jpeg):
    return b"--cut\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n%b\r\n" % (len(jpeg), jpeg)


class MjpegCamera(WebServer):
    """As mjpg-streamer: the stream is at /stream, one picture at /snapshot, and a web page at /.

    `part` wraps each JPEG, and `headers` replace the stream's own. `pages` adds paths, each with a status,
    headers and a body. `login` is a `Guard`, or a user and a password for Basic. `sleeps` holds the seconds
    that it takes before its "answer" and before its first "picture".
    """

    def __init__(
        self, scene=numbered, fps=15, login=(), certificate=None, part=plain_part, headers=(), sleeps=()
    ):
        super().__init__(_MjpegHandler, certificate)
        self.url += "/stream"
        self.guard = Guard(*login, offers=["Basic"]) if login and isinstance(login, tuple) else login
        self.film = Film(scene, fps, self._send)
        self.viewers, self.stalled, self.part, self.sleeps = [], False, part, dict(sleeps)
        self.headers = {"Content-Type": "multipart/x-mixed-replace; boundary=cut"} | dict(headers)
        self.pages = {
            "/": (200, {"Content-Type": "text/html"}, b"<html><img src=stream></html>"),
            "/snapshot": (200, {"Content-Type": "image/jpeg"}, jpeg_of(numbered(0))),
        }

    def _send(self, picture):
        part = self.part(picture if isinstance(picture, bytes) else jpeg_of(picture))
        if "Transfer-Encoding" in self.headers:  # chunks end anywhere, even within a picture
            pieces = (part[at : at + 700] for at in range(0, len(part), 700))
            part = b"".join(b"%x\r\n%b\r\n" % (len(piece), piece) for piece in pieces)
        for viewer in [] if self.stalled else list(self.viewers):
            with suppress(OSError):
                viewer.sendall(part)

    def __enter__(self):
        self.film.start()
        return super().__enter__()

    def __exit__(self, *_):
        self.kill()
        self.film.end()


def jpeg_of(picture, *options):
    return cv2.imencode(".jpg", picture, options)[1].tobytes()


class _MjpegHandler(BaseHTTPRequestHandler):
    disable_nagle_algorithm = True  # or small pictures arrive in bursts

    def do_GET(self):
        camera, path = self.server.owner, self.path.partition("?")[0]
        time.sleep(camera.sleeps.get("answer", 0))
        if camera.guard and not camera.guard.admits("GET", self.path, self.headers["Authorization"]):
            self._reply(401, [("WWW-Authenticate", offer) for offer in camera.guard.challenges()], b"")
        elif path == "/stream":
            self._reply(200, camera.headers.items())
            time.sleep(camera.sleeps.get("picture", 0))
            camera.viewers.append(self.connection)
            with suppress(OSError):
                self.connection.recv(1)  # until either side hangs up
            camera.viewers.remove(self.connection)
        else:
            status, headers, body = camera.pages.get(path, (404, {}, b""))
            self._reply(status, headers.items(), body)

    def _reply(self, status, headers, body=None):
        self.send_response_only(status)
        for name, value in [*headers, *([] if body is None else [("Content-Length", len(body))])]:
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body or b"")
