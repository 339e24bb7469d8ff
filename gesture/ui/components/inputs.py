"""How the Batch and Evaluate pages take files: uploaded, zipped, or from a folder on this machine."""

import os
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import TypeVar

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from gesture.bundled import bundled
from gesture.errors import InputError
from gesture.evaluation import SAMPLES_TITLE
from gesture.evaluation.phrases import count as counted
from gesture.sources import extract_zip
from gesture.sources.frame import Kind, Near, ReadOptions
from gesture.sources.limits import MAX_ZIP_BYTES, check_bytes
from gesture.ui import session

SAMPLES, FILES, FOLDER, ZIP, LOCAL = "Samples", "Files or zip", "Folder", "Zip", "Local path"
MOST_UPLOADED_MB = 500
_KINDS: list[Kind] = ["depth", "colour"]
_NEARS: list[Near] = ["dark", "bright"]

Value = TypeVar("Value")


@dataclass(frozen=True)
class Selection:
    title: str
    root: Path
    uploads: tempfile.TemporaryDirectory[str] | None = None  # removed when nothing refers to it any more

    @property
    def is_local(self) -> bool:
        return self.uploads is None and not self.is_samples

    @property
    def is_samples(self) -> bool:
        return self.root == bundled("samples")


def choose_files(page: str, ways: Sequence[str], hint: str) -> tuple[Selection | None, ReadOptions]:
    """The files to work on, once there are any, and how to read them."""
    offered = [way for way in ways if way != LOCAL or session.is_loopback()]
    with st.container(horizontal=True, vertical_alignment="center"):
        way = st.segmented_control(
            "Frames from",
            offered,
            default=offered[0],
            required=True,
            key=f"{page}-way",
            label_visibility="collapsed",
            persist_state="session",
        )
        options = ReadOptions() if way == SAMPLES else _read_options(page)
    if way == SAMPLES:
        return Selection(SAMPLES_TITLE, bundled("samples")), options
    return (_local(page, hint) if way == LOCAL else _uploaded(page, str(way), hint)), options


def _read_options(page: str) -> ReadOptions:
    def choice(label: str, values: list[Value]) -> Value | None:
        return st.selectbox(
            label, values, None, key=f"{page}-{label}", placeholder="automatic", persist_state="session"
        )

    def side(label: str) -> int | None:
        return st.number_input(
            label, 1, value=None, key=f"{page}-{label}", placeholder="automatic", persist_state="session"
        )

    with st.popover("How frames are read", type="tertiary", icon=":material/tune:"):
        kind = choice("Kind of frame", _KINDS)
        near = choice("In depth frames, near is", _NEARS)
        width, height = side("Width of a headerless file"), side("Height of a headerless file")
    return ReadOptions(kind, near, (width, height) if width and height else None)


def _local(page: str, hint: str) -> Selection | None:
    typed = st.text_input(f"Path on this machine. {hint}", key=f"{page}-path", persist_state="session")
    # Windows' "Copy as path" adds the quotes.
    text = typed.strip().strip('"')
    if not text:
        return None
    path = os.path.expanduser(text)  # noqa: PTH111 (Path.expanduser raises for a user that doesn't exist)
    if not os.path.exists(path):  # noqa: PTH110 (Path.exists raises for a name that is too long)
        raise InputError(f"{text}: no such file or folder")
    return Selection(text, Path(path))


def _uploaded(page: str, way: str, hint: str) -> Selection | None:
    """The selection outlives the uploader, which is emptied by a visit to another page."""
    kept = f"{page}-{way}-selection"
    uploads = st.file_uploader(
        f"{hint} Up to {MOST_UPLOADED_MB} MB in all.",
        type="zip" if way == ZIP else None,
        accept_multiple_files="directory" if way == FOLDER else True,
        key=f"{page}-{way}-uploads",
        on_change=lambda: st.session_state.pop(kept, None),
        max_upload_size=MOST_UPLOADED_MB,
    )
    if uploads and kept not in st.session_state:
        st.session_state[kept] = store_uploads(uploads)
    return st.session_state.get(kept)


def store_uploads(uploads: Sequence[UploadedFile]) -> Selection:
    """Writes uploads to a temporary folder under their own names, by which sidecar files are found."""
    megabytes = sum(upload.size for upload in uploads) / 2**20
    if megabytes > MOST_UPLOADED_MB:
        raise InputError(
            f"these files hold {megabytes:,.0f} MB, and the page takes {MOST_UPLOADED_MB} MB; "
            "give their local path instead, or use the command line"
        )
    folder = tempfile.TemporaryDirectory(prefix="gesture-uploads-")
    root = Path(folder.name).resolve()
    for upload in uploads:
        try:
            _store(upload, root)
        except OSError as error:
            raise InputError(f"{upload.name}: can't be stored: {error.strerror}") from error
        except InputError as error:
            raise InputError(f"{upload.name}: {error}") from error
    tops = {upload.name.partition("/")[0] for upload in uploads}
    title = tops.pop() if len(tops) == 1 else counted(len(uploads), "uploaded file")
    return Selection(title, root, folder)


def _store(upload: UploadedFile, root: Path) -> None:
    path = (root / upload.name).resolve()
    if root not in path.parents:
        raise InputError("the name leads out of the upload's folder")
    if path.exists():
        numbered = (path.with_stem(f"{path.stem} ({number})") for number in count(2))
        path = next(free for free in numbered if not free.exists())
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix.lower() == ".zip":
        path.mkdir()
        extract_zip(upload, path)
        unpacked = sum(file.stat().st_size for file in root.rglob("*") if file.is_file())
        check_bytes(unpacked, MAX_ZIP_BYTES, "unpacked uploads")
    else:
        path.write_bytes(upload.getbuffer())
