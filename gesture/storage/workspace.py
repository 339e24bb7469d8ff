"""Where the Teach page keeps a user's samples and models. Every later release must open this layout:

    samples/<label>/<take>/<file>         an ordinary labelled folder
    trash/<when>/<label>/<take>/<file>    what one deletion removed
    models/<name>.npz

The folders are the only record, and each change is one rename, so a kill leaves nothing half done.
"""

import tempfile
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

from platformdirs import user_data_path

from gesture.errors import InputError, ModelError
from gesture.model.file import load_model
from gesture.model.prediction import NONE, OTHER
from gesture.sources import walk, write_frame
from gesture.sources.frame import Frame
from gesture.storage.atomic import replacing
from gesture.storage.names import checked_name

CORRECTIONS = "corrections"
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


@dataclass(frozen=True)
class Deleted:
    """What one deletion put in the trash."""

    folder: Path
    files: list[Path]

    @property
    def label(self) -> str:
        return self.files[0].relative_to(self.folder).parts[0]


class Workspace:
    """Keeps nothing in memory, so tabs and processes can share one folder."""

    def __init__(self, root: Path | None = None) -> None:
        self.root = Path(root or user_data_path("hand-gesture-svm", appauthor=False)).expanduser().resolve()
        self.samples = self.root / "samples"
        self._trash = self.root / "trash"
        self._models = self.root / "models"

    def labels(self) -> list[str]:
        """The labels that have samples."""
        return [folder.name for folder in _folders(self.samples) if any(walk([folder]))]

    def takes(self, label: str) -> list[Take]:
        takes = (Take(label, folder) for folder in _folders(self._inside(self.samples / label)))
        return [take for take in takes if take.files]

    def checked_label(self, text: str) -> str:
        """The label that `text` stands for. Some systems can't keep "Fist" and "fist" apart, so none does."""
        name = checked_name(text)
        known = (OTHER, NONE, *self.labels())
        return next((label for label in known if _folded(label) == _folded(name)), name)

    def new_take(self, label: str) -> Take:
        label = self.checked_label(label)
        return Take(label, self.samples / label / _unique_name())

    def add_frame(self, take: Take, frame: Frame) -> Path:
        """Stores the frame without loss, after those that the take has."""
        with self._drafts() as drafts:
            draft = write_frame(frame, drafts / _unique_name())
            take.folder.mkdir(parents=True, exist_ok=True)
            return draft.rename(take.folder / draft.name)

    def add_take(self, label: str, frames: Iterable[Frame]) -> Take:
        """Stores all the frames or, if one fails, none."""
        take = self.new_take(label)
        with self._drafts() as drafts:
            draft = drafts / take.name
            draft.mkdir()
            for frame in frames:
                write_frame(frame, draft / _unique_name())
            take.folder.parent.mkdir(parents=True, exist_ok=True)
            draft.rename(take.folder)
        return take

    def add_correction(self, label: str, frame: Frame) -> Path:
        """Corrections share one take, since neighbours in a batch are often near-duplicates."""
        label = self.checked_label(label)
        return self.add_frame(Take(label, self.samples / label / CORRECTIONS), frame)

    def delete(self, path: Path) -> Deleted:
        """Moves a file, a take's folder or a label's folder to the trash."""
        path = self._inside(path)
        folder = self._trash / _unique_name()
        destination = folder / path.relative_to(self.samples)
        if not path.exists():
            raise InputError(f"{path.name} is already gone")
        with self._writing():
            destination.parent.mkdir(parents=True)
            path.rename(destination)
        return Deleted(folder, _files(folder))

    def trash(self) -> list[Deleted]:
        """The latest deletion first."""
        deletions = (Deleted(folder, _files(folder)) for folder in reversed(_folders(self._trash)))
        return [deleted for deleted in deletions if deleted.files]

    def restore(self, deleted: Deleted) -> None:
        """Puts the files back where they were, beside any that have taken their names."""
        with self._writing():
            for file in _files(deleted.folder):
                destination = self.samples / file.relative_to(deleted.folder)
                destination.parent.mkdir(parents=True, exist_ok=True)
                file.rename(_vacant(destination))

    def models(self) -> list[Path]:
        """The latest first."""
        return sorted(self._models.glob("*.npz"), key=lambda path: (-path.stat().st_mtime_ns, path))

    def new_model_path(self, name: str) -> Path:
        """Where to save a model of this name. It gets a number if the name is taken."""
        return _vacant(self._models / f"{checked_name(name.removesuffix('.npz'))}.npz")

    def add_model(self, name: str, content: bytes) -> Path:
        """Keeps an uploaded model, once. Raises ModelError if it can't be used."""
        for path in self.models():
            if path.stat().st_size == len(content) and path.read_bytes() == content:
                return path
        path = self.new_model_path(name)
        with self._drafts() as drafts:
            draft = drafts / path.name
            draft.write_bytes(content)
            try:
                load_model(draft)
            except ModelError as error:
                raise ModelError(str(error).replace(str(draft), name)) from error
            with replacing(path) as file:
                file.write(content)
        return path

    def _inside(self, path: Path) -> Path:
        if ".." in path.parts or self.samples not in path.parents:
            raise InputError(f"{path} is not among the samples in {self.samples}")
        return path

    @contextmanager
    def _drafts(self) -> Iterator[Path]:
        """A hidden folder on the same disk, from which finished files can be renamed into place."""
        with self._writing(), tempfile.TemporaryDirectory(prefix=".draft-", dir=self.root) as folder:
            yield Path(folder)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            self.root.mkdir(parents=True, exist_ok=True)
            yield
        except OSError as error:
            raise InputError(f"can't write to the workspace {self.root}: {error.strerror}") from error


def _unique_name() -> str:
    """Sorts by time. The count keeps the order within one tick of a coarse clock."""
    return f"{datetime.now(UTC):%Y-%m-%d_%H-%M-%S_%f}{next(_NAME_COUNT) % 10_000:04}"


def _vacant(path: Path) -> Path:
    numbered = (path.with_stem(f"{path.stem}-{number}") for number in count(2))
    return next(free for free in numbered if not free.exists()) if path.exists() else path


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def _folders(parent: Path) -> list[Path]:
    return sorted(path for path in parent.glob("[!.]*") if path.is_dir())


def _files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file())
