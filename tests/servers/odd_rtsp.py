"""An RTSP camera with the habits of real firmware, which GStreamer's server can't be given."""

import re
import socket
import threading
import time
from contextlib import suppress
from http.client import parse_headers
from socketserver import StreamRequestHandler

import av
from servers.cameras import Film, numbered
from servers.web import WebServer

_SUITE, _KEY = "AES_CM_128_HMAC_SHA1_80", "k" * 40


class OddRtspCamera(WebServer):
    """Sends H.264 from /stream.

    `tcp` is how it meets a request for video over TCP: "plays", a status, "as-udp", "hangs-up" or "silent".
    `sleeps` holds the seconds that it takes over a method, or before its first "picture". `srtp` encrypts the
    packets, as UniFi's ?enableSrtp does. With `base`, it tells the client which address to go on with.
    """

    def __init__(
        self,
        scene=numbered,
        fps=15,
        *,
        login=None,
        certificate=None,
        tcp="plays",
        sleeps=(),
        srtp=False,
        base=True,
        aspect="1:1",
        session_timeout=60,
    ):
        super().__init__(_Handler, certificate)
        self.url = self.url.replace("http", "rtsp") + "/stream"
        self.guard, self.tcp, self.sleeps, self.srtp, self.base = login, tcp, dict(sleeps), srtp, base
        self.session_timeout, self.viewers, self.transports, self.admitted = session_timeout, [], [], []
        self.film = Film(scene, fps, self._send)
        self._fps, self._aspect, self._size = fps, aspect, scene(0).shape[1::-1]

    def __enter__(self):
        # FFmpeg packs the video and sends it to this socket, from which it goes on to the viewers.
        self.udp = socket.socket(type=socket.SOCK_DGRAM)
        self.udp.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4_000_000)
        self.udp.bind(("127.0.0.1", 0))
        self.udp.setblocking(False)
        port = self.udp.getsockname()[1]
        address = f"{'s' * self.srtp}rtp://127.0.0.1:{port}?rtcpport={port}"
        keys = {"srtp_out_suite": _SUITE, "srtp_out_params": _KEY} if self.srtp else {}
        self._packer = av.open(address, "w", "rtp", options=keys | {"rtpflags": "skip_rtcp"})
        coding = {"preset": "ultrafast", "tune": "zerolatency", "g": "5", "threads": "1", "crf": "18"}
        coding["x264-params"] = f"sar={self._aspect.replace(':', '/')}"
        self._track = self._packer.add_stream("libx264", self._fps, coding)
        self._track.width, self._track.height = self._size
        self.film.start()
        return super().__enter__()

    def __exit__(self, *_):
        self.film.end()
        self.kill()
        self._packer.close()
        self.udp.close()

    def _send(self, picture):
        self._packer.mux(self._track.encode(av.VideoFrame.from_ndarray(picture, format="bgr24")))
        with suppress(BlockingIOError):
            while packet := self.udp.recv(2000):
                for viewer in list(self.viewers):
                    with suppress(OSError):
                        viewer(packet)

    def description(self):
        lines = ["v=0", "o=- 0 0 IN IP4 127.0.0.1", "s=camera", "c=IN IP4 127.0.0.1", "t=0 0"]
        lines += ["m=video 0 RTP/AVP 96", "a=rtpmap:96 H264/90000", "a=control:track"]
        lines += [f"a=crypto:1 {_SUITE} inline:{_KEY}"] * self.srtp
        return "".join(f"{line}\r\n" for line in lines)


class _Handler(StreamRequestHandler):
    disable_nagle_algorithm = True

    def handle(self):
        self.camera, self._writing, self._viewer = self.server.owner, threading.Lock(), None
        with socket.socket(type=socket.SOCK_DGRAM) as self._udp:
            self._udp.bind(("127.0.0.1", 0))
            try:
                while line := self.rfile.readline().decode():
                    self._serve(*line.split()[:2], parse_headers(self.rfile))
            finally:
                with suppress(ValueError):
                    self.camera.viewers.remove(self._viewer)

    def _serve(self, method, uri, headers):
        camera = self.camera
        status, more, body = self._answer(method, uri, headers)
        lines = [
            f"RTSP/1.0 {status} Status",
            f"CSeq: {headers['CSeq']}",
            f"Content-Length: {len(body)}",
            *more,
        ]
        self._write(("\r\n".join(lines) + "\r\n\r\n" + body).encode())
        if (method, status) == ("PLAY", 200) and self._viewer:
            time.sleep(camera.sleeps.get("picture", 0))
            camera.viewers.append(self._viewer)

    def _answer(self, method, uri, headers):
        camera = self.camera
        if camera.guard and not camera.guard.admits(method, uri, headers["Authorization"]):
            return 401, [f"WWW-Authenticate: {offer}" for offer in camera.guard.challenges()], ""
        if not re.fullmatch(re.escape(camera.url) + r"(\?\w+)?(/|/track)?", uri):
            return 404, [], ""
        camera.admitted.append(method)
        time.sleep(camera.sleeps.get(method, 0))
        if method == "DESCRIBE":
            return 200, [f"Content-Base: {uri}/"] * camera.base, camera.description()
        if method != "SETUP":
            return 200, [], ""
        asked = headers["Transport"]
        if "/TCP" not in asked:
            port = int(re.search(r"client_port=(\d+)", asked)[1])
            self._viewer = lambda packet: self._udp.sendto(packet, ("127.0.0.1", port))
            asked += f";server_port={self._udp.getsockname()[1]}"
        elif isinstance(camera.tcp, int):
            return camera.tcp, [], ""
        elif camera.tcp == "hangs-up":
            raise ConnectionAbortedError
        elif camera.tcp == "as-udp":
            asked = "RTP/AVP;unicast;client_port=0-1;server_port=6970-6971"
        elif camera.tcp == "plays":
            self._viewer = lambda packet: self._write(b"$\0" + len(packet).to_bytes(2) + packet)
        camera.transports.append("tcp" if "/TCP" in asked else "udp")
        return 200, [f"Session: 1;timeout={camera.session_timeout}", f"Transport: {asked}"], ""

    def _write(self, data):
        with self._writing:
            self.connection.sendall(data)
