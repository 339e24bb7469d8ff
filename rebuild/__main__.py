"""`python -m rebuild [PART...]` rebuilds the named parts, or all but the networks.

Stored models depend on the networks of their patch version, so new networks need a new version.
"""

import argparse
import shutil
import sys
import time
import tomllib
from pathlib import Path
from typing import Any

from gesture.bundled import bundled
from gesture.hands.depth.network import FOLDER
from gesture.model.classifier import Classifier
from gesture.model.file import SIGNS_PATH, load_model, save_model, shipped_path
from gesture.render.folder import write_frames
from gesture.sources.frame import Kind
from rebuild import colour
from rebuild.depth.classifier import build_depth_classifier, build_depth_signs

PARTS = ("networks", "depth", "colour", "depth-signs", "colour-signs", "samples")
_CHECKPOINTS = Path("build/checkpoints")


def rebuild(part: str, seed: int, settings: dict[str, Any]) -> None:
    if part == "networks":
        from rebuild.depth.networks import build_networks  # only this part needs PyTorch

        build_networks(FOLDER, _CHECKPOINTS, seed, **settings)
        shutil.rmtree(_CHECKPOINTS)
    elif part == "depth":
        save_model(shipped_path("depth"), {"depth": build_depth_classifier(seed, **settings)})
    elif part == "colour":
        save_model(shipped_path("colour"), {"colour": colour.build(seed, **settings)})
    elif part == "depth-signs":
        _save_signs("depth", build_depth_signs(seed, **settings))
    elif part == "colour-signs":
        _save_signs("colour", colour.build_signs(seed, **settings))
    else:
        shutil.rmtree(bundled("samples"), ignore_errors=True)
        write_frames(bundled("samples"), **settings)


def _save_signs(kind: Kind, classifier: Classifier) -> None:
    others = load_model(SIGNS_PATH) if SIGNS_PATH.exists() else {}
    save_model(SIGNS_PATH, others | {kind: classifier})


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m rebuild", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parts = parser.parse_args().parts or PARTS[1:]
    if unknown := set(parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    settings = tomllib.loads(bundled("models/settings.toml").read_text(encoding="utf-8"))
    for part in (part for part in PARTS if part in parts):
        began = time.monotonic()
        rebuild(part, settings["seed"], settings[part])
        print(f"Rebuilt {part} in {time.monotonic() - began:.0f} s", file=sys.stderr)


if __name__ == "__main__":
    main()
