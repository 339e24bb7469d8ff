"""RTSP cameras, through FFmpeg."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from time import monotonic

import av
from av.container import InputContainer

from gesture.errors import InputError, UnusableCamera
from gesture.sources.cameras.connection import Patience, Video, declined, no_video, unreachable
from gesture.sources.cameras.login import refused
from gesture.sources.cameras.relay import Relay
from gesture.urls import Url

_OPTIONS = {
    "analyzeduration": "100000",  # FFmpeg would study a stream for seconds
    "fpsprobesize": "0",
    "allowed_media_types": "video",
    "buffer_size": "4000000",  # over UDP, what a key frame's burst doesn't find room for is lost
    "protocol_whitelist": "tcp,rtp,udp",  # a redirect to rtsps:// would trust any certificate
}
_TCP_ONLY = {"rtsp_transport": "tcp"}
_UDP_FIRST = {"rtsp_transport": "udp+tcp"}
_TCP_FIRST = _UDP_FIRST | {"rtsp_flags": "prefer_tcp"}


class _Silent(Exception):
    """The camera agreed to play, and sent nothing."""


@contextmanager
def opened(url: Url, patience: Patience) -> Iterator[Video]:
    began = monotonic()
    try:
        container, packets = _by_any_route(url, patience)
    except _Silent:
        raise no_video(url) from None
    except av.FFmpegError as error:
        # A time-out looks like a broken answer, and PyAV's own message holds the whole URL.
        raise _why_not_opened(url, error, waited=monotonic() - began >= patience.waking) from None
    with container:
        yield Video(container.streams.video[0].codec_context, packets)


def _by_any_route(url: Url, patience: Patience) -> tuple[InputContainer, Iterator[av.Packet]]:
    """TCP comes first: over UDP, lost packets smear the picture, and firewalls stop it."""
    if url.scheme == "rtsps":
        return _relayed(url, patience)
    began = monotonic()
    try:
        return _play(url, url.revealed(), _TCP_FIRST, patience)
    except av.HTTPUnauthorizedError:
        if url.user is None:
            raise
        return _relayed(url, patience)
    except (av.HTTPForbiddenError, av.HTTPNotFoundError, OSError):
        raise
    except av.FFmpegError:
        # FFmpeg goes on to UDP only after status 461. Cameras also give others, answer amiss, or hang up.
        if monotonic() - began >= patience.waking:
            raise
    except _Silent:
        pass
    return _play(url, url.revealed(), _UDP_FIRST, patience)


def _relayed(url: Url, patience: Patience) -> tuple[InputContainer, Iterator[av.Packet]]:
    relay = Relay(url, patience.waking)
    try:
        return _play(url, relay.address, _TCP_ONLY, patience)
    except av.FFmpegError:
        if relay.failure:
            raise relay.failure from None
        raise


def _play(
    url: Url, address: str, transport: dict[str, str], patience: Patience
) -> tuple[InputContainer, Iterator[av.Packet]]:
    options = _OPTIONS | transport
    container = av.open(address, container_options=options, timeout=patience, metadata_errors="replace")
    if not container.streams.video or container.streams.video[0].codec_context is None:
        container.close()
        raise UnusableCamera(f"The camera at {url} sends no video in a format that can be decoded.")
    packets = _packets(container)
    if (first := next(packets, None)) is None:
        container.close()
        raise _Silent
    return container, chain([first], packets)


def _packets(container: InputContainer) -> Iterator[av.Packet]:
    with suppress(av.FFmpegError):
        for packet in container.demux(video=0):
            if not packet.size:
                return
            yield packet


def _why_not_opened(url: Url, error: av.FFmpegError, *, waited: bool) -> InputError:
    if isinstance(error, av.HTTPUnauthorizedError | av.HTTPForbiddenError):
        return refused(url)
    if isinstance(error, av.HTTPNotFoundError):
        return declined(url, 404)
    if isinstance(error, av.HTTPError):
        return InputError(f"The camera at {url} declines to play. Check the path, and close other viewers.")
    if waited:
        return unreachable(url, TimeoutError())
    if isinstance(error, OSError):
        return unreachable(url, OSError(error.errno, error.strerror))
    return InputError(
        f"The camera at {url} gives no RTSP stream. Use the port of its stream, not of its web page."
    )
