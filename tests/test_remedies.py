"""Each front words a remedy in its own way, wherever the message was made."""

import ast
import json
import re
from pathlib import Path

import numpy as np
import pytest

import gesture
from gesture import remedies
from gesture.cli import main
from gesture.training.job import TrainingJob

PACKAGE = Path(gesture.__file__).parent


@pytest.fixture
def headerless(tmp_path):
    """Its name is a remedy too, and stays as it is."""
    path = tmp_path / "1" / "try --jobs 1.raw"
    path.parent.mkdir()
    path.write_bytes(bytes(5000))
    return path


def test_python_names_its_keywords(headerless):
    assert gesture.Recognizer.load().predict(headerless).message.endswith(": give size=(width, height)")
    np.savez(arrays := headerless.with_name("arrays.npz"), [1])
    with pytest.raises(gesture.ModelError, match=r"make one with `gesture\.train`"):
        gesture.Recognizer.load(arrays)


def test_a_command_names_its_flags_from_a_worker_too(headerless, capfd):
    headerless.with_name("b.raw").write_bytes(bytes(5000))
    with pytest.raises(SystemExit):
        main(["classify", str(headerless.parent), "--format", "jsonl", "--jobs", "2"])
    messages = [json.loads(line)["message"] for line in capfd.readouterr().out.splitlines()]
    assert [message.rpartition(": ")[2] for message in messages] == ["give --size WxH"] * 2


def test_a_page_names_its_controls_from_a_training_too(headerless, tmp_path):
    with remedies.worded_for("page"):
        (skipped,) = TrainingJob(tmp_path, tmp_path / "model.npz").wait().skipped
    assert "try --jobs 1_metadata.csv" in skipped.reason
    assert skipped.reason.endswith(": give its width and height under “How frames are read”")


def test_no_shared_message_names_a_flag_or_fixes_its_wording_at_import():
    names = {name for name, value in vars(remedies).items() if isinstance(value, remedies.Remedy)}
    flag = re.compile(r"--(size|kind|near|layout|jobs|min-confidence)\b|\b(classify|watch|evaluate) it\b")
    faults, uses = [], 0
    for file in PACKAGE.rglob("*.py"):
        if file.parent.name == "cli" or file.name in ("remedies.py", "controls.py"):  # they show commands
            continue
        nodes = list(ast.walk(ast.parse(file.read_bytes())))
        docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
        functions = [node for node in nodes if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)]
        called_later = {inner for function in functions for inner in ast.walk(function)}
        for node in nodes:
            if isinstance(node, ast.Constant) and node not in docstrings and flag.search(str(node.value)):
                faults.append((file.name, node.value))
            elif isinstance(node, ast.Name) and node.id in names:
                uses += 1
                faults += [(file.name, node.id)] * (node not in called_later)
    assert (faults, uses >= len(names)) == ([], True)
