"""Video files: colour, depth of 8 or 16 bits, or several tracks as Azure Kinect records them."""

from __future__ import annotations

from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from gesture.errors import InputError
from gesture.sources.frame import Frame, Kind, ReadOptions
from gesture.sources.limits import check_size
from gesture.sources.pixels.arrays import to_frame
from gesture.sources.readers.ffmpeg import is_deep_grey, opened, pixels_of
from gesture.sources.readers.unsupported import infrared_error
from gesture.sources.readers.vote import VOTE_EVERY, kind_by_vote

if TYPE_CHECKING:
    from av import VideoFrame, VideoStream
    from av.container import InputContainer

ASSUMED_RATE = 30.0  # frames/s, for a file that states none
_WHOLE = 0.9  # of the stated length, which many containers only estimate
_NO_VIDEO = "not a video, or cut off or damaged"
_COVER_ART = 0x400  # FFmpeg's AV_DISPOSITION_ATTACHED_PIC


def video_frames(path: Path, options: ReadOptions) -> Generator[Frame, None, None]:
    """Every frame, timed by the file's own clock from its first frame on."""
    from av.video.reformatter import VideoReformatter

    number, kind = _choose_track(path, options.kind)
    options, reformatter = replace(options, kind=kind), VideoReformatter()
    with opened(path, _NO_VIDEO) as container:
        track = container.streams.video[number]
        step = 1 / _rate(track)
        began, seconds = None, -step
        for index, frame in enumerate(_decoded(container, track)):
            began = frame.time if began is None else began
            stamp = -1 if frame.time is None or began is None else frame.time - began
            seconds = stamp if stamp > max(seconds, 0) else seconds + step
            pixels = pixels_of(frame, reformatter, track.sample_aspect_ratio)
            yield replace(to_frame(pixels, options), path=str(path), index=index, time=seconds)


def _choose_track(path: Path, asked: Kind | None) -> tuple[int, Kind]:
    """The first track of the kind that is asked for, or else the first."""
    with opened(path, _NO_VIDEO) as container:
        tracks = {n: t for n, t in enumerate(container.streams.video) if not _is_cover_art(t)}
        if not tracks:
            raise InputError("holds no video track, or is cut off or damaged")
        stated = {number: _stated_kind(track) for number, track in tracks.items() if not _is_infrared(track)}
    if not stated:
        if asked is None:
            raise infrared_error()
        return min(tracks), asked
    first = min(stated)
    if asked is None:
        return first, stated[first] or _kind_by_vote(path, first)
    if len(stated) > 1:
        for number in sorted(stated, key=lambda number: stated[number] is None):
            with suppress(InputError):  # a painted copy of the depth, say
                if (stated[number] or _kind_by_vote(path, number)) == asked:
                    return number, asked
    return first, asked


def _title(track: VideoStream) -> str:
    return " ".join(track.metadata.get(key, "") for key in ("title", "handler_name")).lower()


def _is_cover_art(track: VideoStream) -> bool:
    return bool(track.disposition.value & _COVER_ART)


def _is_infrared(track: VideoStream) -> bool:
    return not {"ir", "infrared"}.isdisjoint(_title(track).split()) and _stated_kind(track) == "depth"


def _stated_kind(track: VideoStream) -> Kind | None:
    form = track.codec_context and track.codec_context.format
    return "depth" if form and is_deep_grey(form) else None


def _kind_by_vote(path: Path, number: int) -> Kind:
    from av.video.reformatter import VideoReformatter

    def early(frames: Iterator[VideoFrame]) -> Iterator[VideoFrame]:
        with suppress(InputError):  # damage is reported after the frames that come before it
            yield from islice(frames, 0, None, VOTE_EVERY)

    reformatter = VideoReformatter()
    with (
        opened(path, _NO_VIDEO) as container,
        closing(_decoded(container, container.streams.video[number])) as frames,
    ):
        return kind_by_vote((pixels_of(frame, reformatter) for frame in early(frames)), to_frame)


def _decoded(container: InputContainer, track: VideoStream) -> Generator[VideoFrame, None, None]:
    """All frames that can be decoded, and then an InputError if any are missing."""
    import av

    count = damaged = 0
    reached = 0.0  # by any track, since sound may go on after the picture ends
    if track.codec_context is not None:
        if track.width and track.height:
            check_size(track.width, track.height)
        track.thread_type = "AUTO"
        with suppress(av.FFmpegError):  # where it ends too early is told below
            for packet in container.demux():
                if (
                    stamp := packet.dts if packet.pts is None else packet.pts
                ) is not None and packet.time_base:
                    reached = max(reached, float((stamp + (packet.duration or 0)) * packet.time_base))
                if packet.stream is not track:
                    continue
                try:
                    frames = track.decode(packet)
                except av.FFmpegError:
                    damaged += count > 0  # a stream that was joined midway begins with such packets
                    continue
                count += len(frames)
                yield from frames
    if count == 0:
        raise InputError("no frame of the video can be decoded: it is damaged, or its codec is not supported")
    start = (container.start_time or 0) / av.time_base
    length = _stated_length(container, track, start)
    if reached - start + 1 / _rate(track) < _WHOLE * length:
        stated = track.frames or round(length * _rate(track))
        raise InputError(f"the video is cut off or damaged after {count} of its {stated} frames")
    if damaged:
        raise InputError(f"the video is damaged: {damaged} of its {count + damaged} frames can't be decoded")


def _stated_length(container: InputContainer, track: VideoStream, start: float) -> float:
    """In seconds, or 0 for a format that states none. FFmpeg then guesses it from the file's size."""
    import av

    family = container.format.name.partition(",")[0]
    duration = (container.duration or 0) / av.time_base
    if family == "avi":
        return track.frames * float(track.time_base or 0)
    if family == "mov":
        return duration
    if family in ("matroska", "asf", "flv"):  # these may state the time of the end, rather than a length
        return duration - start if duration > start else duration
    return 0


def _rate(track: VideoStream) -> float:
    rate = float(track.average_rate or track.guessed_rate or 0)
    return rate if 0 < rate < 1000 else ASSUMED_RATE
