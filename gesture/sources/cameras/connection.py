"""A connection to a network camera, never through a proxy, and the words for how one fails."""

import os
import re
import socket
import ssl
from collections.abc import Iterator
from contextlib import suppress
from http.client import responses
from pathlib import Path
from typing import NamedTuple

import av

from gesture.errors import InputError, reason
from gesture.urls import Url

_PORTS = {"http": 80, "https": 443, "rtsp": 554, "rtsps": 322}
_CERTIFICATE = re.compile(r"-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----")


class Patience(NamedTuple):
    """In seconds."""

    waking: float  # for a camera's answer, and for its first picture
    silence: float  # for each later one


class Video(NamedTuple):
    """The packets end when the camera stops sending."""

    decoder: av.VideoCodecContext
    packets: Iterator[av.Packet]


def connect(url: Url, timeout: float) -> socket.socket:
    """Raises InputError. Nothing is sent to a camera whose certificate isn't trusted."""
    address = url.host, url.port or _PORTS[url.scheme]
    try:
        if url.scheme in ("http", "rtsp"):
            return socket.create_connection(address, timeout)
        with suppress(ssl.SSLCertVerificationError):
            return _with_tls(address, timeout, verified=True)
        # A camera's own certificate seldom names its address, so the very one that the user saved is enough.
        connection = _with_tls(address, timeout, verified=False)
    except OSError as error:
        raise unreachable(url, error) from None
    if connection.getpeercert(binary_form=True) in _saved_certificates():
        return connection
    connection.close()
    raise InputError(
        f"The camera at {url} has a certificate that isn't trusted. If it signs its own, save that with "
        f"python -c \"import ssl; open('camera.pem', 'w').write(ssl.get_server_certificate({address}))\" "
        "and name the file in SSL_CERT_FILE."
    )


def _with_tls(address: tuple[str, int], timeout: float, *, verified: bool) -> ssl.SSLSocket:
    context = ssl.create_default_context()
    context.set_ciphers("DEFAULT")  # OpenSSL's list has RSA key exchange, which is all that some cameras know
    if not verified:
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    return context.wrap_socket(socket.create_connection(address, timeout), server_hostname=address[0])


def _saved_certificates() -> list[bytes]:
    """From a PEM file, or a DER file, as a browser may export it."""
    try:
        saved = Path(os.environ["SSL_CERT_FILE"]).read_bytes()
        return [saved, *map(ssl.PEM_cert_to_DER_cert, _CERTIFICATE.findall(saved.decode("latin1")))]
    except (KeyError, OSError, ValueError):
        return []


def unreachable(url: Url, error: OSError) -> InputError:
    if isinstance(error, TimeoutError):
        return InputError(f"The camera at {url} doesn't answer.")
    if isinstance(error, ssl.SSLError):
        return InputError(
            f"The camera at {url} doesn't speak TLS 1.2 or later at that port. "
            f"Check the port, or try {url.scheme.removesuffix('s')}://."
        )
    return InputError(f"The camera at {url} can't be reached ({reason(error)}).")


def no_video(url: Url) -> InputError:
    return InputError(f"The camera at {url} answers, but no video arrives.")


def declined(url: Url, status: int) -> InputError:
    """The camera's own words are left out, since they may quote the URL."""
    if status == 404:
        return InputError(f"The camera at {url} has no stream at that path.")
    return InputError(f"The camera at {url} answers {status} {responses.get(status, '')}".rstrip() + ".")
