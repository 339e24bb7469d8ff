"""Real servers on loopback, which a test can kill and start again."""

import os
import shutil
import socket
import subprocess
import time

import pytest

PATIENCE = 90  # seconds; a loaded machine is slow, and a passing test never waits this long


def wait_for(condition, what="the condition"):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    return result


def free_port(kind=socket.SOCK_STREAM):
    with socket.socket(type=kind) as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def program(name):
    path = shutil.which(name, path=os.pathsep.join([os.environ.get("PATH", ""), "/usr/sbin"]))
    return path or pytest.skip(f"needs {name} on PATH")


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Server:
    """A program that listens on `port`."""

    def __init__(self, command, port):
        self.command, self.port, self.process = list(map(str, command)), port, None

    def start(self):
        self.process = subprocess.Popen(self.command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        wait_for(lambda: self.process.poll() is not None or is_listening(self.port), self.command[0])
        assert self.process.poll() is None, f"{self.command} failed to start"

    def kill(self):
        self.process.kill()
        self.process.wait()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()
