"""Zip archives of frames."""

import lzma
import shutil
import zipfile
import zlib
from pathlib import Path, PureWindowsPath
from typing import IO

from gesture.errors import InputError
from gesture.sources.datasets.folders import is_litter
from gesture.sources.limits import MAX_ZIP_BYTES, MAX_ZIP_FILES, check_bytes

_ENCRYPTED = 0x1


def extract_zip(file: str | Path | IO[bytes], folder: Path, room: int = MAX_ZIP_BYTES) -> int:
    """Unpack plain files into `folder`, after checking the whole listing. Nothing is overwritten.

    `room` is what earlier archives of the run have left of the limit. Returns the bytes unpacked.
    """
    try:
        # Archivers on macOS and Linux write UTF-8 names without saying so.
        try:
            archive = zipfile.ZipFile(file, metadata_encoding="utf-8")
        except UnicodeDecodeError:
            archive = zipfile.ZipFile(file)
        with archive:
            members = _checked_members(archive)
            size = sum(member.file_size for member, _ in members)
            check_bytes(size + max(MAX_ZIP_BYTES - room, 0), MAX_ZIP_BYTES, "unpacked archives")
            for member, parts in members:
                target = folder.joinpath(*parts)
                target.parent.mkdir(parents=True, exist_ok=True)
                # zipfile stops at the size that the listing states, so the limit holds.
                with archive.open(member) as source, target.open("xb") as copy:
                    shutil.copyfileobj(source, copy)
        return size
    except (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, UnicodeDecodeError) as error:
        raise InputError("not a zip archive, or cut off or damaged") from error
    except NotImplementedError as error:
        raise InputError("the archive's compression is not supported: zip it again with Deflate") from error
    except FileExistsError as error:
        raise InputError(f"the name {Path(error.filename).name} is taken twice") from error
    except OSError as error:
        raise InputError(f"the archive can't be unpacked: {error.strerror or error}") from error


def _checked_members(archive: zipfile.ZipFile) -> list[tuple[zipfile.ZipInfo, tuple[str, ...]]]:
    members = []
    for member in archive.infolist():
        name = PureWindowsPath(member.filename)  # knows both slashes, and drives
        if name.anchor or ".." in name.parts or any(PureWindowsPath(part).drive for part in name.parts):
            raise InputError(f"the archive holds a path that leads out of it: {member.filename}")
        if name.parts and not member.filename.endswith(("/", "\\")) and not any(map(is_litter, name.parts)):
            members.append((member, name.parts))
    if len(members) > MAX_ZIP_FILES:
        raise InputError(f"{len(members):,} files is past the limit of {MAX_ZIP_FILES:,} for an archive")
    if any(member.flag_bits & _ENCRYPTED for member, _ in members):
        raise InputError("the archive has a password: unpack it yourself, and give the folder")
    return members
