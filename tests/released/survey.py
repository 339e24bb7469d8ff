"""What a program can see of the product, through its public interface alone.

The tests compare this with what a release showed. To record a release, put its models, scenes, workspace and
`streams.json` into a new folder here, and run `python -m released.survey FOLDER` with that release.
A record is never renewed.
"""

import contextlib
import csv
import dataclasses
import inspect
import io
import json
import operator
import re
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
_FPS, _SHOT_SECONDS = 10, 1.5
# Each turns a scene by degrees, scales it and shifts it by pixels, as another search might place its hand.
_NUDGES = [(0, 1, 1), (0, 1, -2), (3, 1, 0), (-3, 1, 0), (0, 0.96, 0), (0, 1.04, 0)]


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


def answer(recognizer, path, pixels=None):
    """A name that ends in `.dark` or `.bright` before its suffix says how near things look."""
    near = Path(path.stem).suffix[1:] or None
    prediction = recognizer.predict(path if pixels is None else pixels, near=near)
    return {
        name: getattr(prediction, name) for name in ("status", "label", "probabilities", "box", "message")
    }


def entries(recognizer, release, stream, nudge=(0, 1, 0)):
    """The label of each entry in a stream of `streams.json`, and the number of the shot in which it comes.

    A shot shows some scenes side by side, while they drift to and fro by a few pixels.
    """
    degrees, scale, shift = nudge
    frames = []
    for shot in stream["shots"]:
        still = np.hstack([_pixels(release / "scenes" / name) for name in shot])
        drift = np.rint(4 * np.sin(np.linspace(0, 2 * np.pi, round(_FPS * _SHOT_SECONDS))))
        frames += [_nudged(still, degrees, scale, shift + pixels) for pixels in drift]
    held = recognizer.watch(frames, fps=_FPS, **stream["options"])
    return [[entry.label, int(entry.time // _SHOT_SECONDS)] for entry in held]


def models(release, workspace):
    return {
        "digits": gesture.Recognizer.load(release / "digits.npz"),
        "taught": gesture.Recognizer.load(workspace / "models/mine.npz"),
    }


def _pixels(path):
    if path.suffix == ".npy":
        return np.load(path)
    return cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_UNCHANGED)


def _nudged(pixels, degrees, scale, shift):
    height, width = pixels.shape[:2]
    matrix = cv2.getRotationMatrix2D((width / 2, height / 2), degrees, scale)
    matrix[:, 2] += shift
    blend = cv2.INTER_LINEAR if pixels.ndim == 3 else cv2.INTER_NEAREST  # a blend of depths is no surface
    return cv2.warpAffine(pixels, matrix, (width, height), flags=blend, borderMode=cv2.BORDER_REPLICATE)


def _answer_with_leeway(recognizer, path):
    """`sway` is the most that a nudge moves a probability. In a close call, that can change the label."""
    exact = answer(recognizer, path)
    nudged = [answer(recognizer, path, _nudged(_pixels(path), *nudge)) for nudge in _NUDGES]
    assert all(bool(each["box"]) == bool(exact["box"]) for each in nudged), f"{path} is found by luck"
    probabilities = exact["probabilities"]
    moves = [
        abs(each["probabilities"][name] - probabilities[name]) for each in nudged for name in probabilities
    ]
    sway = round(max(moves, default=0), 3)
    best = max((value for name, value in probabilities.items() if name != "other"), default=0)
    return exact | {"sway": sway, "close_call": bool(probabilities) and abs(best - 0.5) < sway + 0.1}


def _steady_entries(recognizer, release, stream):
    exact = entries(recognizer, release, stream)
    for nudge in _NUDGES:
        assert entries(recognizer, release, stream, nudge) == exact, f"{stream} has a close call"
    return exact


def unpacked_workspace(release, folder):
    shutil.unpack_archive(release / "workspace.zip", folder)
    return folder


def _python():
    names = [f"{module.__name__}.{name}" for module in MODULES for name in module.__all__]
    classes = {name: named(name) for name in names if inspect.isclass(named(name))}
    errors = {name: cls for name, cls in classes.items() if issubclass(cls, Exception)}
    manual = (Path(gesture.__file__).parents[1] / "docs/python.md").read_text(encoding="utf-8")
    members = [
        f"{name}.{member}"
        for name, cls in classes.items()
        for member in dir(cls)
        if name not in errors and not member.startswith("_") and not hasattr(tuple, member)
        if name != "gesture.Recognizer" or re.search(rf"\.{member}\b", manual)  # The rest are private.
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
    stored = models(release, workspace)
    scenes = sorted(release.glob("scenes/*/*"))
    samples = sorted(path for path in workspace.glob("samples/**/[!.]*") if path.is_file())

    def answers_of(model, paths, root):
        return {path.relative_to(root).as_posix(): _answer_with_leeway(stored[model], path) for path in paths}

    answers = {
        **{model: answers_of(model, scenes, release / "scenes") for model in stored},
        "workspace": answers_of("taught", samples, workspace),
        "streams": {
            name: _steady_entries(stored[stream["model"]], release, stream)
            for name, stream in recorded(release, "streams").items()
        },
    }
    interface = _python() | {"commands": commands(), "records": records(release, folder)}
    for name, parts in {"answers": answers, "interface": interface}.items():
        with (release / f"{name}.json").open("x", encoding="utf-8") as file:
            json.dump(parts, file, ensure_ascii=False, indent=1)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        _record(Path(sys.argv[1]), Path(scratch))
