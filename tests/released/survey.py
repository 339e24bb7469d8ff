"""What a program can see of the product, through its public interface alone.

The tests compare this with what a release showed. To record a release, put its models, scenes and workspace
into a new folder here, and run `python -m released.survey FOLDER` with that release.
A record is never renewed.
"""

import contextlib
import csv
import dataclasses
import inspect
import io
import json
import operator
import shutil
import sys
import tempfile
import typing
from pathlib import Path

import cv2
import numpy as np
import typer

import gesture
import svm
from gesture.cli import cli, main

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/interface.json"))
MODULES = (gesture, svm, svm.metrics, svm.model_selection)
_SAMPLES = np.random.default_rng(0).normal(size=(20, 2)) + 4 * (np.arange(20) % 2)[:, None]
_ESTIMATORS = {
    "SVC": lambda: svm.SVC(kernel="linear", probability=True),
    "OneVsRestSVC": lambda: svm.OneVsRestSVC(kernel="linear"),
    "SVR": lambda: svm.SVR(kernel="linear"),
    "LinearSVC": lambda: svm.LinearSVC(),
    "Standardized": lambda: svm.Standardized(svm.SVC(probability=True)),
}


def recorded(release, name):
    return json.loads((release / f"{name}.json").read_text(encoding="utf-8"))


def named(name):
    """The object of a dotted name, such as "svm.SVC.fit"."""
    package, _, rest = name.partition(".")
    return operator.attrgetter(rest)(sys.modules[package])


def parameters(function):
    """Each by name, in order, as its kind and its default."""
    return {
        each.name: [each.kind.name, None if each.default is each.empty else repr(each.default)]
        for each in inspect.signature(function).parameters.values()
        if each.name != "self"
    }


def fields(cls):
    if dataclasses.is_dataclass(cls):
        return [field.name for field in dataclasses.fields(cls)]
    return list(getattr(cls, "_fields", []))


def fitted(estimator):
    return _ESTIMATORS[estimator]().fit(_SAMPLES, np.arange(20) % 2)


def commands():
    """For each command, its arguments by position and its options by flag."""
    program = typer.main.get_command(cli)
    return {name: _options(command) for name, command in {"": program, **program.commands}.items()}


def _options(command):
    types = typing.get_type_hints(command.callback)
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    flags = {flag: each for each in command.params if each not in arguments for flag in each.opts}
    return {
        name: {
            "required": each.required,
            "values": 0 if getattr(each, "is_flag", False) else each.nargs,
            "choices": _choices(types.get(each.name)),
            "default": None if each.required else repr(each.default),
        }
        for name, each in (
            {f"argument {place}": each for place, each in enumerate(arguments, 1)} | flags
        ).items()
    }


def _choices(annotation):
    parts = typing.get_args(annotation)
    if typing.get_origin(annotation) is typing.Literal:
        return list(parts)
    return [choice for part in parts for choice in _choices(part)]


def run(*arguments):
    """The exit code and the output of a command."""
    with contextlib.redirect_stdout(io.StringIO()) as output:
        try:
            main(list(map(str, arguments)))
        except SystemExit as ended:
            return ended.code, output.getvalue()


def records(release, folder):
    """The fields of each kind of record, in order. `folder` is for scratch files."""
    model, scene = release / "digits.npz", release / "plain.png"
    for label in "15":
        (folder / "labelled" / label).mkdir(parents=True)
        shutil.copy(scene, folder / "labelled" / label)
    depth = cv2.imread(str(scene), cv2.IMREAD_UNCHANGED)
    video = cv2.VideoWriter(
        str(folder / "held.avi"), cv2.VideoWriter.fourcc(*"FFV1"), 10, depth.shape[::-1], False
    )
    for _ in range(12):
        video.write(depth)
    video.release()

    def printed(*arguments):
        code, output = run(*arguments, "--model", model)
        assert code == 0, arguments
        return output

    scores = json.loads(printed("evaluate", folder / "labelled", "--format", "json"))
    (held,) = gesture.Recognizer.load(model).watch([depth] * 12, fps=10)
    return {
        "classify jsonl": list(json.loads(printed("classify", scene, "--format", "jsonl"))),
        "classify csv": next(csv.reader(printed("classify", scene, "--format", "csv").splitlines())),
        "watch": list(json.loads(printed("watch", folder / "held.avi"))),
        "Recognizer.watch": fields(type(held)),
        "evaluate": list(scores),
        "evaluate kinds": list(scores["kinds"]["depth"]),
        **{f"evaluate {name}": list(scores[name][0]) for name in ("classes", "thresholds", "mistakes")},
        "SVC.to_arrays": list(fitted("SVC").to_arrays()),
    }


def answer(recognizer, path):
    """A name that ends in `.dark` or `.bright` before its suffix says how near things look."""
    near = Path(path.stem).suffix[1:] or None
    prediction = recognizer.predict(path, near=near)
    return {
        name: getattr(prediction, name) for name in ("status", "label", "probabilities", "box", "message")
    }


def unpacked_workspace(release, folder):
    shutil.unpack_archive(release / "workspace.zip", folder)
    return folder


def _python():
    names = [f"{module.__name__}.{name}" for module in MODULES for name in module.__all__]
    classes = {name: named(name) for name in names if inspect.isclass(named(name))}
    errors = {name: cls for name, cls in classes.items() if issubclass(cls, Exception)}
    members = [
        f"{name}.{member}"
        for name, cls in classes.items()
        for member in dir(cls)
        if name not in errors and not member.startswith("_") and not hasattr(tuple, member)
        if not (inspect.getdoc(getattr(cls, member)) or "").startswith("Private")
    ]
    unmade = {*errors, "gesture.Recognizer"}  # a Recognizer comes from `load` or `train`
    return {
        "names": names + members,
        "parameters": {
            name: parameters(named(name))
            for name in names + members
            if callable(named(name)) and name not in unmade
        },
        "fields": {
            name: fields(cls) for name, cls in classes.items() if name[4:] not in _ESTIMATORS and fields(cls)
        },
        "bases": {name: [base.__name__ for base in cls.__mro__[1:-2]] for name, cls in errors.items()},
        "fitted": {
            name: [each for each in dir(model) if each[0] != "_" and each[-1] == "_" and hasattr(model, each)]
            for name, model in ((name, fitted(name)) for name in _ESTIMATORS)
        },
    }


def _record(release, folder):
    workspace = unpacked_workspace(release, folder / "workspace")
    digits, taught = map(gesture.Recognizer.load, (release / "digits.npz", workspace / "models/mine.npz"))
    scenes = sorted(release.glob("scenes/*/*"))
    samples = sorted(path for path in workspace.glob("samples/**/*") if path.is_file())
    answers = {
        "digits": {path.relative_to(release / "scenes").as_posix(): answer(digits, path) for path in scenes},
        "taught": {path.relative_to(release / "scenes").as_posix(): answer(taught, path) for path in scenes},
        "workspace": {path.relative_to(workspace).as_posix(): answer(taught, path) for path in samples},
    }
    interface = _python() | {"commands": commands(), "records": records(release, folder)}
    for name, parts in {"answers": answers, "interface": interface}.items():
        with (release / f"{name}.json").open("x", encoding="utf-8") as file:
            json.dump(parts, file, ensure_ascii=False, indent=1)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        _record(Path(sys.argv[1]), Path(scratch))
