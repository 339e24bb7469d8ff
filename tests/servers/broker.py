"""Mosquitto, and a client that notes all that passes through it."""

import getpass
import socket
import subprocess
import threading
import time
from contextlib import suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer
from types import SimpleNamespace

from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion
from servers.process import Server, free_port, program, wait_for


class Mosquitto(Server):
    """`messages` goes on across restarts. Retained messages don't."""

    def __init__(self, folder, login=(), certificate=None, more=()):
        port = free_port()
        settings = [*more, f"user {getpass.getuser()}", "set_tcp_nodelay true", f"listener {port} 127.0.0.1"]
        if certificate:
            settings += [f"certfile {certificate}", f"keyfile {certificate}"]
        if login:
            passwords = folder / "passwords"
            subprocess.run([program("mosquitto_passwd"), "-b", "-c", passwords, *login], check=True)
        settings.append(f"password_file {passwords}" if login else "allow_anonymous true")
        (folder / "mosquitto.conf").write_text("\n".join(settings) + "\n")
        super().__init__([program("mosquitto"), "-c", folder / "mosquitto.conf"], port)
        self.url = f"{'mqtts' if certificate else 'mqtt'}://127.0.0.1:{port}"
        self.messages, self._login, self._certificate = [], login, certificate

    def start(self):
        super().start()
        self._client = Client(CallbackAPIVersion.VERSION2, reconnect_on_failure=False)
        if self._login:
            self._client.username_pw_set(*self._login)
        if self._certificate:
            self._client.tls_set(str(self._certificate))
        self._client.on_message = self._note
        self._client.connect("127.0.0.1", self.port)
        self._client.loop_start()
        self.subscribe()

    def subscribe(self):
        """Each time, the broker sends all that it has retained."""
        subscribed = []
        self._client.on_subscribe = lambda *_: subscribed.append(True)
        self._client.subscribe("#")
        wait_for(lambda: subscribed, "the subscription")

    def kill(self):
        super().kill()
        self._client.loop_stop()

    def _note(self, _, __, message):
        self.messages.append(
            SimpleNamespace(topic=message.topic, text=message.payload.decode(), at=time.time())
        )

    def texts(self, topic):
        return [message.text for message in self.messages if message.topic == topic]


class OldBroker(ThreadingTCPServer):
    """Passes MQTT 3.1.1 on to `broker`. To version 5 it sends `refusal`, and hangs up."""

    daemon_threads = True

    def __init__(self, broker, refusal):
        super().__init__(("127.0.0.1", 0), _OnlyVersion4)
        self.url, self.broker, self.refusal = f"mqtt://127.0.0.1:{self.server_address[1]}", broker, refusal
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _OnlyVersion4(BaseRequestHandler):
    def handle(self):
        greeting = self.request.recv(4096)
        if b"MQTT\x04" not in greeting:
            self.request.sendall(self.server.refusal)
            return
        with socket.create_connection(("127.0.0.1", self.server.broker.port)) as upstream:
            upstream.sendall(greeting)
            threading.Thread(target=_relay, args=[upstream, self.request], daemon=True).start()
            _relay(self.request, upstream)


def _relay(source, sink):
    with suppress(OSError):
        while data := source.recv(4096):
            sink.sendall(data)
