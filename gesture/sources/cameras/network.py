"""RTSP and MJPEG cameras, decoded by PyAV.

A reader that is slower than the camera must skip frames, or its delay grows without end. So a thread takes
packets off the network as they come, and keeps only those that the newest frame depends on: the ones since
the last key frame. The reader decodes what is kept, and gets the last picture of it.
"""

import threading
from collections.abc import Generator
from contextlib import suppress
from copy import copy
from dataclasses import replace
from time import monotonic

import av
from av.video.reformatter import VideoReformatter

from gesture.errors import InputError, UnusableCamera
from gesture.sources.cameras import mjpeg, rtsp
from gesture.sources.cameras.connection import Patience, Video
from gesture.sources.frame import Frame, ReadOptions
from gesture.sources.pixels.arrays import to_frame
from gesture.sources.readers.ffmpeg import with_square_pixels
from gesture.urls import Url, camera_url

_WAKING = 20.0  # seconds for a first answer or packet; a restreamer starts its camera only when asked
_SILENCE = 5.0  # seconds without a packet, after which a camera has stalled
_UNDECODABLE = 30.0  # seconds of packets without a picture; key frames may be 10 s apart or more
_SHORT_BACKLOG = 8  # packets that are decoded even if a key frame follows: it may be only a recovery point
_LONGEST_BACKLOG = 1000  # packets, for a reader that has paused while no key frame comes


def camera_frames(text: str, options: ReadOptions) -> Generator[Frame, None, None]:
    """The newest frames, timed by their arrival. They are colour, even in a night mode's grey."""
    try:
        url = camera_url(text)
    except InputError as error:
        raise UnusableCamera(str(error)) from None
    options = replace(options, kind=options.kind or "colour")
    receiver, converter = _Receiver(url), VideoReformatter()
    index, began, undecodable = 0, None, 0.0
    try:
        while True:
            asked = monotonic()
            packets, arrived = receiver.take()
            if picture := _last_picture(receiver.decoder, packets):
                began = arrived if began is None else began
                pixels = converter.reformat(picture, format="bgr24", threads=1).to_ndarray()
                pixels = with_square_pixels(pixels, receiver.decoder.sample_aspect_ratio)
                yield replace(to_frame(pixels, options), index=index, time=arrived - began)
                index, undecodable = index + 1, 0.0
            elif (undecodable := undecodable + monotonic() - asked) > _UNDECODABLE:
                raise InputError(f"The camera at {url} sends video that can't be decoded.")
    finally:
        receiver.stop()


def _last_picture(decoder: av.VideoCodecContext, packets: list[av.Packet]) -> av.VideoFrame | None:
    last = None
    for packet in packets:
        with suppress(av.FFmpegError):  # damaged, or it refers to frames from before we joined
            for picture in decoder.decode(packet):
                last = picture
    return last


class _Receiver:
    """The thread that owns the connection."""

    decoder: av.VideoCodecContext  # there once `take` has returned

    def __init__(self, url: Url) -> None:
        self._url = url
        self._changed = threading.Condition()
        self._packets: list[av.Packet] = []
        self._arrived = 0.0
        self._failure: InputError | None = None
        self._stopped = False
        self._thread = threading.Thread(target=self._run, name="camera", daemon=True)
        self._thread.start()

    def take(self) -> tuple[list[av.Packet], float]:
        """Waits for packets, and gives them with the time at which the last arrived."""
        with self._changed:
            while not self._packets:
                if self._failure:
                    raise copy(self._failure)  # a traceback on the kept one would keep the decoder alive
                self._changed.wait(0.5)  # on Windows, Ctrl+C can't end a wait that has no limit
            packets, self._packets = self._packets, []
            return packets, self._arrived

    def stop(self) -> None:
        """The thread hangs up at its next packet. With a stalled camera, it is left to time out."""
        self._stopped = True
        self._thread.join(0.5)

    def _run(self) -> None:
        failure = InputError(f"The camera at {self._url} stopped sending.")
        opened = rtsp.opened if self._url.scheme.startswith("rtsp") else mjpeg.opened
        try:
            with opened(self._url, Patience(_WAKING, _SILENCE)) as video:
                self._receive(video)
        except InputError as error:
            failure = copy(error)
        finally:
            with self._changed:
                self._failure = failure
                self._changed.notify()

    def _receive(self, video: Video) -> None:
        self.decoder = video.decoder
        self.decoder.thread_count = 1  # each further thread holds back a frame
        short_backlog = 0 if self.decoder.codec.intra_only else _SHORT_BACKLOG
        for packet in video.packets:
            if self._stopped:
                return
            with self._changed:
                if len(self._packets) > (short_backlog if packet.is_keyframe else _LONGEST_BACKLOG):
                    self._packets.clear()
                self._packets.append(packet)
                self._arrived = monotonic()
                self._changed.notify()
