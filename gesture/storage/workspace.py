"""Where the Teach page keeps a user's samples and models. Every later release must open this layout:

    samples/<label>/<take>/<file>         an ordinary labelled folder; a file's name says how it is read
    samples/<label>/<take>/.person        whose hand it is, where that is known
    samples/<label>/<take>/.test          marks a take of a test split, which is never learnt from
    samples/<label>/.id                   tells it from others that have had its name, in the trash too
    models/<name>.npz
    trash/<when>/<label>/<take>/<file>    what one deletion removed,
    trash/<when>/<name>.npz               which may be a model
    picked-model.txt                      the name that a new tab starts with

The folders are the only record, and each take or model moves in one rename, so a kill leaves none half done.
"""

import os
import shutil
import uuid
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

from filelock import FileLock
from platformdirs import user_data_path

from gesture.errors import InputError, ModelError
from gesture.model.file import load_model
from gesture.model.prediction import NONE, OTHER
from gesture.sources import walk, write_frame
from gesture.sources.datasets.folders import is_litter
from gesture.sources.datasets.labels import folded
from gesture.sources.frame import Frame
from gesture.sources.readers.reading_mark import reading_mark
from gesture.storage.names import MAX_LENGTH, checked_name
from gesture.writing.atomic import replacing, write_whole
from gesture.writing.scratch import LockedFolder

CORRECTIONS = "corrections"
_PERSON, _ID, _TEST = ".person", ".id", ".test"
_NO_HAND = "_no-hand"  # in the name of a frame in which none was found when it was added
_NAME_COUNT = count()


@dataclass(frozen=True)
class Take:
    """The frames of one recording or upload. Its folder is made when the first one is added."""

    label: str
    folder: Path

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def files(self) -> list[Path]:
        return list(walk([self.folder])) if self.folder.is_dir() else []

    @property
    def person(self) -> str | None:
        return _text_of(self.folder / _PERSON)

    @property
    def is_test(self) -> bool:
        return os.path.exists(self.folder / _TEST)  # noqa: PTH110 (never raises)


@dataclass(frozen=True)
class NewTake:
    label: str
    frames: Iterable[Frame]
    person: str | None = None
    is_test: bool = False


@dataclass(frozen=True)
class Deleted:
    """What one deletion put in the trash."""

    folder: Path
    files: list[Path]

    @property
    def label(self) -> str:
        """For a model, its file's name."""
        return self.files[0].relative_to(self.folder).parts[0]

    @property
    def is_model(self) -> bool:
        return self.files[0].parent == self.folder

    @property
    def gesture_id(self) -> str | None:
        return _text_of(self.folder / self.label / _ID)


def came_without_hand(file: Path) -> bool:
    return _NO_HAND in file.stem


class Workspace:
    """Keeps nothing in memory, so tabs and processes can share one folder."""

    def __init__(self, root: Path | None = None) -> None:
        self.root = Path(root or user_data_path("hand-gesture-svm", appauthor=False)).expanduser().resolve()
        self.samples = self.root / "samples"
        self._trash = self.root / "trash"
        self._models = self.root / "models"
        self._picked = self.root / "picked-model.txt"

    def labels(self) -> list[str]:
        """The labels that have samples."""
        return [folder.name for folder in _folders(self.samples) if any(walk([folder]))]

    def takes(self, label: str) -> list[Take]:
        takes = (Take(label, folder) for folder in _folders(self._inside(self.samples / label)))
        return [take for take in takes if take.files]

    def checked_label(self, text: str) -> str:
        """The label that `text` stands for. Some systems can't keep "Fist" and "fist" apart, so none does."""
        return self._spelling(checked_name(text))

    def new_take(self, label: str) -> Take:
        label = self.checked_label(label)
        return Take(label, self.samples / label / _unique_name())

    def add_frame(self, take: Take, frame: Frame) -> Path:
        """Stores the frame without loss, after those that the take has."""
        with self._drafts() as drafts:
            draft = write_frame(frame, drafts / (_unique_name() + reading_mark(frame)))
            take.folder.mkdir(parents=True, exist_ok=True)
            return draft.rename(take.folder / draft.name)

    def add_takes(
        self, new: Sequence[NewTake], has_hand: Callable[[Frame], bool] = lambda _: True
    ) -> list[Take]:
        """Stores all the takes or, if one fails, none. A take without frames leaves no folder."""
        labels = {label: self.checked_label(label) for label in {one.label for one in new}}
        takes = [Take(labels[one.label], self.samples / labels[one.label] / _unique_name()) for one in new]
        with self._drafts() as drafts:
            for take, one in zip(takes, new, strict=True):
                draft = drafts / take.name
                for frame in one.frames:
                    draft.mkdir(exist_ok=True)
                    marks = ("" if has_hand(frame) else _NO_HAND) + reading_mark(frame)
                    write_frame(frame, draft / (_unique_name() + marks))
                if one.person and draft.exists():
                    (draft / _PERSON).write_text(one.person, encoding="utf-8", errors="replace")
                if one.is_test and draft.exists():
                    (draft / _TEST).touch()
            for take in takes:
                if (draft := drafts / take.name).exists():
                    take.folder.parent.mkdir(parents=True, exist_ok=True)
                    draft.rename(take.folder)
        return takes

    def add_correction(self, label: str, frame: Frame) -> Path:
        """Corrections share one take, since neighbours in a batch are often near-duplicates."""
        label = self.checked_label(label)
        return self.add_frame(Take(label, self.samples / label / CORRECTIONS), frame)

    def rename_label(self, label: str, text: str) -> str:
        """Its own takes in the trash follow, so that restoring one doesn't bring the old name back."""
        folder, name = _existing(self._inside(self.samples / label)), checked_name(text)
        if (usual := self._spelling(name)) != label or usual in (OTHER, NONE):
            name = usual
        if name == label:
            return name
        if name in self.labels():
            raise InputError(f'there is already a gesture called "{name}"')
        with self.writing():
            if (emptied := self.samples / name).exists() and not emptied.samefile(folder):
                self.delete(emptied)  # deleting a gesture's last take leaves its folder
            folder.rename(self.samples / name)
            self._relabel_trash(_text_of(self.samples / name / _ID), name)
        return name

    def delete(self, path: Path) -> Deleted:
        """Moves a model, a file, a take's folder or a label's folder to the trash."""
        is_model = path.parent == self._models and path.suffix == ".npz"
        place = Path(path.name) if is_model else self._inside(path).relative_to(self.samples)
        folder = self._trash / _unique_name()
        destination = folder / place
        _existing(path)
        with self.writing():
            destination.parent.mkdir(parents=True)
            gesture = self.samples / place.parts[0]
            is_part = len(place.parts) > 1
            if not is_model and not _text_of(gesture / _ID):
                write_whole(gesture / _ID, uuid.uuid4().hex.encode())
            if is_part:
                shutil.copyfile(gesture / _ID, folder / gesture.name / _ID)
            path.rename(destination)
            if is_part and not any(walk([gesture])):
                (gesture / _ID).unlink()  # the gesture is gone, and the next of this name is another
        return _deleted(folder)

    def trash(self) -> list[Deleted]:
        """The latest deletion first."""
        deletions = map(_deleted, reversed(_folders(self._trash)))
        return [deleted for deleted in deletions if deleted.files]

    def restored_label(self, deleted: Deleted) -> str:
        """The label that frames come back under: their own, with a number if another gesture has it now."""
        label = self._spelling(deleted.label)
        is_own = deleted.gesture_id and deleted.gesture_id == _text_of(self.samples / label / _ID)
        if is_own or label in (OTHER, NONE) or label not in self.labels():
            return label
        taken = set(map(folded, self.labels()))
        numbered = (label[: MAX_LENGTH - len(ending)] + ending for ending in map("-{}".format, count(2)))
        return next(name for name in numbered if folded(name) not in taken)

    def restore(self, deleted: Deleted, merge: bool = False) -> None:
        """Puts the files back beside any that have taken their names.

        Frames join another gesture that has their label by now only with `merge`.
        """
        if deleted.is_model:
            self.keep_model(_existing(deleted.files[0]), deleted.files[0].stem)
            return
        if not (deleted := _deleted(deleted.folder)).files:
            return  # another tab, or the first click of two, has restored it
        gesture = self.samples / (self._spelling(deleted.label) if merge else self.restored_label(deleted))
        identity = deleted.gesture_id
        with self.writing():
            if identity and gesture.name not in self.labels():
                write_whole(gesture / _ID, identity.encode())
            for file in _files(deleted.folder):
                if file.name != _ID:
                    destination = gesture.joinpath(*file.relative_to(deleted.folder).parts[1:])
                    destination.parent.mkdir(parents=True, exist_ok=True)
                    file.rename(_vacant(destination))
            if not merge:
                self._relabel_trash(identity, gesture.name)

    def models(self) -> list[Path]:
        """The latest first."""
        ages = {}
        for path in self._models.glob("[!.]*.npz"):
            with suppress(FileNotFoundError):  # another tab has just moved it
                ages[path] = -path.stat().st_mtime_ns
        return sorted(ages, key=lambda path: (ages[path], path))

    def keep_model(self, file: Path, name: str) -> Path:
        """Moves `file` among the models. It gets a number if, by now, the name is taken."""
        with self._naming():
            return file.rename(_vacant(self._models / f"{name}.npz"))

    def add_model(self, name: str, content: bytes) -> Path:
        """Keeps an uploaded model, once. Raises ModelError if it can't be used."""
        for path in self.models():
            if path.stat().st_size == len(content) and path.read_bytes() == content:
                return path
        # Numbers, tags and a browser's " (1)" can take a name that the app gave past the limit.
        stem = name.strip().removesuffix(".npz")
        stem = checked_name(stem[:MAX_LENGTH].rstrip(". ") if len(stem) > MAX_LENGTH else stem)
        with self._drafts() as drafts:
            draft = drafts / f"{stem}.npz"
            with replacing(draft) as file:
                file.write(content)
            try:
                load_model(draft)
            except ModelError as error:
                raise ModelError(str(error).replace(str(draft), name)) from error
            return self.keep_model(draft, stem)

    def rename_model(self, path: Path, text: str) -> Path:
        renamed = self._models / f"{checked_model_name(text)}.npz"
        with self._naming():
            if path not in (models := self.models()):
                raise InputError(f"{path.name} is already gone")
            if any(folded(other.name) == folded(renamed.name) for other in models if other != path):
                raise InputError(f'there is already a model called "{renamed.stem}"')
            path.rename(renamed)
        if self.picked_model() == path.name:
            self.remember_model(renamed.name)
        return renamed

    def picked_model(self) -> str | None:
        return _text_of(self._picked)

    def remember_model(self, name: str) -> None:
        """In a workspace that can't be written, a model can still be picked."""
        with suppress(OSError), replacing(self._picked) as file:
            file.write(name.encode(errors="replace"))

    def _relabel_trash(self, identity: str | None, label: str) -> None:
        for deleted in self.trash():
            if identity and deleted.gesture_id == identity:
                (deleted.folder / deleted.label).rename(deleted.folder / label)

    def _spelling(self, name: str) -> str:
        return next((label for label in (OTHER, NONE, *self.labels()) if folded(label) == folded(name)), name)

    def _inside(self, path: Path) -> Path:
        if ".." in path.parts or self.samples not in path.parents:
            raise InputError(f"{path} is not among the samples in {self.samples}")
        return path

    @contextmanager
    def _drafts(self) -> Iterator[Path]:
        """A hidden folder on the same disk, from which finished files can be renamed into place."""
        with self.writing():
            folder = LockedFolder(self.root, ".draft-")
            try:
                yield folder.path
            finally:
                folder.remove()

    @contextmanager
    def _naming(self) -> Iterator[None]:
        """Renaming replaces a file silently, so nobody may take a name between the check and the rename."""
        with self.writing(), FileLock(self.root / ".lock"):
            self._models.mkdir(exist_ok=True)
            yield

    @contextmanager
    def writing(self) -> Iterator[None]:
        try:
            self.root.mkdir(parents=True, exist_ok=True)
            yield
        except OSError as error:
            raise InputError(f"can't write to the workspace {self.root}: {error.strerror}") from error


def checked_model_name(text: str) -> str:
    return checked_name(text.strip().removesuffix(".npz"))


def _unique_name() -> str:
    """Sorts by time. The count keeps the order within one tick of a coarse clock."""
    return f"{datetime.now(UTC):%Y-%m-%d_%H-%M-%S_%f}{next(_NAME_COUNT) % 10_000:04}"


def _vacant(path: Path) -> Path:
    numbered = (path.with_stem(f"{path.stem}-{number}") for number in count(2))
    return next(free for free in numbered if not free.exists()) if path.exists() else path


def _existing(path: Path) -> Path:
    if not path.exists():
        raise InputError(f"{path.name} is already gone")
    return path


def _text_of(file: Path) -> str | None:
    try:
        return file.read_text(encoding="utf-8", errors="replace").strip() or None
    except OSError:
        return None


def _deleted(folder: Path) -> Deleted:
    return Deleted(folder, [file for file in _files(folder) if not is_litter(file.name)])


def _folders(parent: Path) -> list[Path]:
    return sorted(path for path in parent.glob("[!.]*") if path.is_dir())


def _files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file())
