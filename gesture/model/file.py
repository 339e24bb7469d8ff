"""Models as `.npz` files. docs/model-format.md defines the format; every later release must read it."""

import io
import json
import math
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import asdict
from os import PathLike, fspath
from pathlib import Path
from typing import Any, get_args

import numpy as np

from gesture.bundled import bundled
from gesture.errors import ModelError
from gesture.hands import FINDERS
from gesture.model.classifier import DIRECTION_COLUMNS, Classifier, Projection
from gesture.model.directions import Directions
from gesture.model.novelty import OUTLINE_LENGTH, NoveltyDetector
from gesture.model.seen import REPORT_KEY
from gesture.remedies import MAKE_MODEL
from gesture.sources.frame import Kind
from gesture.urls import refuse_url
from gesture.writing.atomic import replacing
from svm import SVC

FORMAT_VERSION = 2
KINDS: tuple[Kind, ...] = get_args(Kind)
MAX_BYTES = 256 * 2**20  # of the file, and of its arrays once unpacked
HOG_LENGTH = 1764
SIGNS = "signs"
SIGNS_PATH = bundled(f"models/{SIGNS}.npz")
_DAMAGE = (
    ValueError,
    OverflowError,
    KeyError,
    TypeError,
    EOFError,
    RuntimeError,
    zipfile.BadZipFile,
    zlib.error,
)

Arrays = dict[str, np.ndarray]


def shipped_path(kind: Kind) -> Path:
    return bundled(f"models/{kind}.npz")


def model_file(name: str | PathLike[str], folder: Path = Path()) -> Path:
    """The file that `name` means, from `folder`. "signs" is shipped, unless a file is so named."""
    path = folder / name
    return SIGNS_PATH if fspath(name) == SIGNS and not path.is_file() else path


def model_bytes(classifiers: Mapping[Kind, Classifier]) -> bytes:
    """The content of the model's file, which names nobody."""
    # A release that knows no directions would pass over them, and give other answers.
    version = FORMAT_VERSION if any(classifier.directions for classifier in classifiers.values()) else 1
    arrays: Arrays = {"format_version": np.array(version)}
    for kind, classifier in sorted(classifiers.items()):
        arrays |= {f"{kind}.{name}": array for name, array in _to_arrays(classifier).items()}
    if sum(array.nbytes for array in arrays.values()) > MAX_BYTES:
        raise ModelError(f"the model is over the limit of {MAX_BYTES >> 20} MB; train it on fewer frames")
    np.savez_compressed(content := io.BytesIO(), allow_pickle=False, **arrays)
    return content.getvalue()


def save_model(path: Path, classifiers: Mapping[Kind, Classifier]) -> None:
    """Writes the whole file or, if interrupted, leaves `path` as it was."""
    content = model_bytes(classifiers)
    try:
        with replacing(path) as file:
            file.write(content)
    except OSError as error:
        raise ModelError(f"can't write {path}: {error.strerror}") from error


def load_model(path: Path) -> dict[Kind, Classifier]:
    refuse_url(path, ModelError)
    try:
        arrays = _read_arrays(path)
        if "format_version" not in arrays:
            raise ModelError(f"{path} is not a gesture model; {MAKE_MODEL}")
        _refuse_newer(path, "format", int(arrays["format_version"].item()), FORMAT_VERSION)
        classifiers = {}
        for kind in KINDS:
            if own := _under(f"{kind}.", arrays):
                newest = max(version for its_kind, version in FINDERS if its_kind == kind)
                _refuse_newer(path, f"{kind} patch", int(own["patch_version"].item()), newest)
                classifiers[kind] = _from_arrays(own)
        if not classifiers:
            raise ValueError("it has no classifier")
    except OSError as error:
        raise ModelError(f"can't read the model {path}: {error.strerror or error}") from error
    except _DAMAGE as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else error
        raise ModelError(f"{path} is damaged, or not a gesture model: {cause}") from error
    return classifiers


def _refuse_newer(path: Path, what: str, version: int, newest: int) -> None:
    if version > newest:
        raise ModelError(
            f"{path} was made by a newer release ({what} version {version}, and this one reads up to "
            f"{newest}); upgrade hand-gesture-svm"
        )
    if version < 1:
        raise ValueError(f"there is no {what} version {version}")


def _read_arrays(path: Path) -> Arrays:
    too_large = ModelError(f"{path} is too large for a model: the limit is {MAX_BYTES >> 20} MB, unpacked")
    if path.stat().st_size > MAX_BYTES:
        raise too_large
    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
            raise too_large
        # Reading checks each member's name and checksum, so a damaged index can't hide an array.
        members = archive.namelist()
        return {name.removesuffix(".npy"): _read_array(archive, name) for name in members}


def _read_array(archive: zipfile.ZipFile, name: str) -> np.ndarray:
    with archive.open(name) as file:
        # NumPy allocates what the header claims before it reads any data.
        np.lib.format.read_magic(file)
        shape, _, dtype = np.lib.format.read_array_header_1_0(file)
        if math.prod(shape) * max(dtype.itemsize, 1) > archive.getinfo(name).file_size:
            raise ValueError(f"{name} is cut short")
        file.seek(0)
        return np.lib.format.read_array(file, allow_pickle=False)


def _under(prefix: str, arrays: Arrays) -> Arrays:
    return {name.removeprefix(prefix): array for name, array in arrays.items() if name.startswith(prefix)}


def _to_arrays(classifier: Classifier) -> Arrays:
    arrays = {f"svm.{name}": array for name, array in classifier.svm.to_arrays().items()}
    arrays["svm.support_vectors"] = arrays["svm.support_vectors"].astype(np.float16)
    arrays["patch_version"] = np.array(classifier.patch_version)
    options = {"hanging": sorted(classifier.hanging), "takes_doubtful": classifier.takes_doubtful}
    if not (classifier.novelty or any(options.values())):
        options = {}  # A shipped classifier that is carried over keeps its bytes.
    arrays["validation"] = np.array(json.dumps(_without_names(classifier.validation) | options))
    if directions := {label: asdict(own) for label, own in sorted(classifier.directions.items())}:
        arrays["directions"] = np.array(json.dumps(directions))
    if classifier.direction_weight:
        arrays["direction_weight"] = np.array(float(classifier.direction_weight))
    for label, detector in sorted(classifier.novelty.items()):
        prefix = f"familiar.{classifier.labels.index(label)}"
        arrays |= {
            f"{prefix}.outlines": detector.outlines,
            f"{prefix}.reach": np.array(float(detector.radius)),
        }
    if classifier.projection is not None:
        arrays["projection.mean"] = classifier.projection.mean.astype(np.float16)
        arrays["projection.basis"] = classifier.projection.basis.astype(np.float16)
    return arrays


def _without_names(validation: dict[str, Any]) -> dict[str, Any]:
    """Models get passed around, so the people in the report are numbered instead."""
    report = validation.get(REPORT_KEY)
    if not isinstance(report, dict) or not isinstance(report.get("people"), list):
        return validation
    scores = [one for one in report["people"] if isinstance(one, dict)]
    numbered = [one | {"person": f"person {number}"} for number, one in enumerate(scores, 1)]
    return validation | {REPORT_KEY: report | {"people": numbered}}


def _from_arrays(arrays: Arrays) -> Classifier:
    svm = SVC.from_arrays(_under("svm.", arrays))
    if svm.kernel != "rbf" or not svm.probability or svm.classes_.dtype.kind != "U":
        raise ValueError("its SVM must have the rbf kernel, probabilities, and text for labels")
    _numbers(arrays, "svm.support_vectors", *svm.support_vectors_.shape)
    validation = json.loads(arrays["validation"].item())
    if not isinstance(validation, dict):
        raise ValueError("validation must be a JSON object")
    direction_weight = _positive(arrays, "direction_weight") if "direction_weight" in arrays else 0.0
    width = svm.n_features_in_ - (DIRECTION_COLUMNS if direction_weight else 0)
    projection = None
    if _under("projection.", arrays):
        mean = _numbers(arrays, "projection.mean", HOG_LENGTH)
        projection = Projection(mean, _numbers(arrays, "projection.basis", width, HOG_LENGTH))
    elif width != HOG_LENGTH:
        raise ValueError(f"its SVM takes {width} HOG values, not {HOG_LENGTH}")
    novelty = {
        label: _novelty_detector(own)
        for index, label in enumerate(svm.classes_.tolist())
        if (own := _under(f"familiar.{index}.", arrays))
    }
    patch_version = int(arrays["patch_version"].item())
    noted = validation.pop("hanging", None)
    # Where training has not noted which gestures point down, any taught one may.
    hanging = frozenset(map(str, noted if isinstance(noted, list) else novelty))
    doubtful = bool(validation.pop("takes_doubtful", False))
    directions = _directions(arrays, svm.classes_.tolist()) if "directions" in arrays else {}
    return Classifier(
        svm, patch_version, validation, projection, direction_weight, novelty, hanging, doubtful, directions
    )


def _directions(arrays: Arrays, classes: list[str]) -> dict[str, Directions]:
    directions = {}
    for label, stored in dict(json.loads(arrays["directions"].item())).items():
        degrees, (least, most) = tuple(map(int, stored["degrees"])), map(float, stored["facing"])
        own = Directions(
            degrees, (least, most), bool(stored["binding"]), bool(stored["shows"]), stored["shape_of"]
        )
        if not degrees or max(map(abs, degrees)) > 180 or (own.shape_of or label) not in classes:
            raise ValueError(f"the directions of {label!r} need angles within 180°, and a class of the SVM")
        directions[label] = own
    return directions


def _novelty_detector(arrays: Arrays) -> NoveltyDetector:
    outlines = arrays["outlines"]
    if outlines.dtype != np.uint8 or outlines.shape[1:] != (OUTLINE_LENGTH,) or not len(outlines):
        raise ValueError(f"outlines must be rows of {OUTLINE_LENGTH} bytes")
    return NoveltyDetector(outlines, _positive(arrays, "reach"))


def _positive(arrays: Arrays, name: str) -> float:
    if (value := _numbers(arrays, name).item()) <= 0:
        raise ValueError(f"{name} must be above 0")
    return value


def _numbers(arrays: Arrays, name: str, *shape: int) -> np.ndarray:
    array = arrays[name]
    if (
        array.shape != shape
        or array.dtype.kind != "f"
        or not (np.abs(array) <= np.finfo(np.float16).max).all()
    ):
        raise ValueError(f"{name} must be finite numbers of shape {shape}")
    return array
