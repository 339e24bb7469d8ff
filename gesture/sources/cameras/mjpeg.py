"""MJPEG cameras, over HTTP or HTTPS.

Firmware gets every detail of a multipart reply wrong: where the boundary stands, its dashes, and a part's
type and length. So none of that is read, and pictures are found by JPEG's own markers.
"""

import re
import socket
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from http.client import HTTPConnection, HTTPException, HTTPResponse
from itertools import chain, islice
from time import monotonic
from urllib.parse import urljoin

import av

from gesture.errors import UnusableCamera
from gesture.sources.cameras.connection import Patience, Video, connect, declined, no_video, unreachable
from gesture.sources.cameras.login import Login, refused
from gesture.urls import CAMERA_PASSWORD_VARIABLE, Url, parse_url

_MOST_REDIRECTS = 8
_FIRST_WITHIN = 16_384  # bytes before the first picture begins; a part's headers need a few hundred
_LARGEST = 64_000_000  # bytes of a picture
_START = b"\xff\xd8\xff"
_MARKER = re.compile(rb"\xff[\xc0-\xcf\xd8-\xfe]")  # but for restart markers, which lie within coded data


@contextmanager
def opened(url: Url, patience: Patience) -> Iterator[Video]:
    with ExitStack() as stack:
        try:
            connection, reply = _followed(url, patience, stack)
        except OSError as error:
            raise unreachable(url, error) from None
        except HTTPException:
            raise UnusableCamera(
                f"The camera at {url} doesn't speak HTTP at that port. Check the port, or try rtsp://."
            ) from None
        limit = _Limit(connection, patience.waking)
        try:
            pictures = _pictures(url, reply, limit)
        except OSError:
            raise no_video(url) from None
        decoder = av.CodecContext.create("mjpeg", "r")
        yield Video(decoder, _packets(pictures, limit, patience.silence))  # type: ignore[arg-type]


def _followed(url: Url, patience: Patience, stack: ExitStack) -> tuple[socket.socket, HTTPResponse]:
    """The reply at the end of all redirects."""
    asked = url
    for _ in range(_MOST_REDIRECTS):
        login = Login(asked)
        connection, reply = _get(asked, login, patience, stack)
        if reply.status == 401:
            login.challenged(reply.headers.get_all("WWW-Authenticate", []))
            connection, reply = _get(asked, login, patience, stack)
        if reply.status in (401, 403):
            raise refused(url)
        if reply.status < 300:
            return connection, reply
        if reply.status >= 400 or "Location" not in reply.headers:
            raise declined(url, reply.status)
        asked = _redirected(asked, reply.headers["Location"])
    raise UnusableCamera(f"The camera at {url} redirects in a circle. Use the address of its stream.")


def _get(url: Url, login: Login, patience: Patience, stack: ExitStack) -> tuple[socket.socket, HTTPResponse]:
    stack.close()  # small cameras serve one connection at a time
    target = "/" + url.target.removeprefix("/")
    headers = {"Host": url.address, "User-Agent": "hand-gesture-svm", "Accept": "*/*", "Connection": "close"}
    if answer := login.answer("GET", target):
        headers["Authorization"] = answer
    client = HTTPConnection(url.address)
    client.sock = connection = stack.enter_context(connect(url, patience.waking))
    client.request("GET", target, headers=headers)
    # `getresponse` would close the socket that we still set time limits on.
    reply = stack.enter_context(HTTPResponse(connection))
    reply.begin()
    return connection, reply


def _redirected(url: Url, location: str) -> Url:
    """The login goes along only on the same host, and never out of TLS."""
    try:
        whole = urljoin(f"{url.scheme}://{url.address}{url.target}", location)
        new = parse_url(whole, ("http", "https"), CAMERA_PASSWORD_VARIABLE)
    except ValueError:
        raise UnusableCamera(f"The camera at {url} redirects to an address that is no HTTP URL.") from None
    if new.host == url.host and new.scheme in (url.scheme, "https"):
        return replace(new, user=url.user, password=url.password)
    return replace(new, user=None, password=None)


class _Limit:
    """A time limit for the next picture. A socket's own would start anew with each byte that trickles in."""

    def __init__(self, connection: socket.socket, seconds: float) -> None:
        self._connection = connection
        self.renew(seconds)

    def renew(self, seconds: float) -> None:
        self._end = monotonic() + seconds

    def chunks(self, reply: HTTPResponse) -> Iterator[bytes]:
        while (left := self._end - monotonic()) > 0:
            self._connection.settimeout(left)
            try:
                chunk = reply.read1(65_536)
            except HTTPException:  # it was cut off within a chunk
                return
            if not chunk:
                return
            yield chunk
        raise TimeoutError


def _pictures(url: Url, reply: HTTPResponse, limit: _Limit) -> Iterator[bytes]:
    """Reads far enough to know that this is a stream of them, or else names what it is."""
    camera, use = f"The camera at {url}", "Use the address of its MJPEG or RTSP stream"
    if multipart := reply.headers.get_content_maintype() == "multipart":
        reply.length = None  # a stream has none, whatever it states
    is_file = reply.length is not None
    chunks, head = limit.chunks(reply), b""
    for chunk in chunks:
        head += chunk
        if _START in head or len(head) > _FIRST_WITHIN or _is_page(head):
            break
    if _is_page(head):
        raise UnusableCamera(f"{camera} sends HTML, and no video. {use}, not of its web page.")
    pictures = jpegs(chain([head], chunks))
    if multipart or head.lstrip().startswith(b"--"):
        return chain(list(islice(pictures, 1)), pictures)
    if _START not in head[: len(_START) if is_file else _FIRST_WITHIN]:
        raise UnusableCamera(f"{camera} sends no MJPEG. {use}.")
    if len(first := list(islice(pictures, 2))) < 2:
        raise UnusableCamera(f"{camera} gives a single picture. {use}.")
    return chain(first, pictures)


def _is_page(head: bytes) -> bool:
    return head.removeprefix(b"\xef\xbb\xbf").lstrip().startswith(b"<")


def _packets(pictures: Iterable[bytes], limit: _Limit, silence: float) -> Iterator[av.Packet]:
    with suppress(OSError):
        for picture in pictures:
            packet = av.Packet(picture)
            packet.is_keyframe = True
            yield packet
            limit.renew(silence)


def jpegs(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Each JPEG in a stream of bytes, as soon as it ends. One that lacks its end is ended by the next."""
    data, at = bytearray(), 0  # `at` is where to look for the next marker, and 0 between pictures
    for chunk in chunks:
        if len(data) > _LARGEST:
            data, at = bytearray(), 0
        data += chunk
        while True:
            if not at:
                if (start := data.find(_START)) < 0:
                    del data[:-2]
                    break
                del data[:start]
                at = 2
            marker = _MARKER.search(data, at)
            if marker is None:
                at = max(at, len(data) - 1)
                break
            code, after = data[marker.end() - 1], marker.end()
            if code in b"\xd8\xd9":
                end = after if code == 0xD9 else marker.start()
                yield bytes(data[:end])
                del data[:end]
                at = 0
            elif len(data) < after + 2:
                at = marker.start()
                break
            else:  # a segment is skipped whole, since it may hold a thumbnail with markers of its own
                at = after + int.from_bytes(data[after : after + 2])
