"""A web server that can be killed and started again, and a web hook on it."""

import json
import socket
import ssl
import subprocess
import threading
import time
import weakref
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

from servers.process import PATIENCE, free_port, program


def self_signed(folder, name="IP:127.0.0.1"):
    """A file with a key and a certificate."""
    path = folder / "server.pem"
    arguments = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=test"
    names = ["-addext", f"subjectAltName={name}", "-keyout", path, "-out", path]
    subprocess.run([program("openssl"), *arguments.split(), *names], check=True, capture_output=True)
    return path


class _Listener(ThreadingHTTPServer):
    def process_request(self, request, address):
        self.connections.add(request)
        super().process_request(request, address)

    def handle_error(self, *_):
        """Clients hang up on purpose."""


class WebServer:
    def __init__(self, handler, certificate=None):
        self.port, self._handler, self._certificate = free_port(), handler, certificate
        self.url = f"{'https' if certificate else 'http'}://127.0.0.1:{self.port}"

    def start(self):
        self._listener = listener = _Listener(("127.0.0.1", self.port), self._handler)
        listener.owner, listener.connections = self, weakref.WeakSet()
        if self._certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(self._certificate)
            listener.socket = context.wrap_socket(listener.socket, server_side=True)
        threading.Thread(target=listener.serve_forever, args=[0.02], daemon=True).start()

    def kill(self):
        self._listener.shutdown()
        self._listener.server_close()
        for connection in list(self._listener.connections):
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()


class Hook(WebServer):
    """Notes each post. /slow answers once `answer` is set, /drip never ends, and /404 answers so."""

    def __init__(self, certificate=None):
        super().__init__(_HookHandler, certificate)
        self.posts, self.answer = [], threading.Event()

    def labels(self, path=None):
        return [post.body["label"] for post in self.posts if path in (None, post.path)]

    def __exit__(self, *_):
        self.answer.set()
        self.kill()


class _HookHandler(BaseHTTPRequestHandler):
    def do_POST(self):
        hook, body = self.server.owner, self.rfile.read(int(self.headers["Content-Length"] or 0)).decode()
        body = json.loads(body) if self.headers["Content-Type"] == "application/json" else body
        got = SimpleNamespace(method=self.command, path=self.path, body=body, headers=self.headers)
        got.at = time.time()
        hook.posts.append(got)
        if self.path == "/slow":
            hook.answer.wait(PATIENCE)
        self.send_response_only(int(self.path[1:]) if self.path[1:].isdecimal() else 200)
        while self.path == "/drip" and not hook.answer.wait(0.05):
            self.flush_headers()
            self.wfile.write(b".")
        self.send_header("Location", "/elsewhere")
        self.end_headers()

    def do_GET(self):
        self.do_POST()
