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
from gesture.model.file import save_model, shipped_path
from gesture.render.folder import write_frames
from rebuild import colour
from rebuild.depth.classifier import build_depth_classifier

PARTS = ("networks", "depth", "colour", "samples")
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
    else:
        shutil.rmtree(bundled("samples"), ignore_errors=True)
        write_frames(bundled("samples"), **settings)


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
