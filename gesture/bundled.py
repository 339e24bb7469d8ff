"""Finds the page, models and samples, in a wheel and in a checkout."""

from pathlib import Path


def bundled(name: str) -> Path:
    """The path of `name`, given as it stands in the checkout, such as "models/depth.npz"."""
    package = Path(__file__).resolve().parent
    installed = package / "assets"
    return (installed if installed.is_dir() else package.parent) / name
