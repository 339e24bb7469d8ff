"""What each dependency costs on disk here, without bytecode: `python benchmarks/install_size.py`."""

import tomllib
from collections.abc import Iterable
from importlib.metadata import distribution
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

PROJECT = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text(encoding="utf-8"))["project"]


def names_in(requirements: Iterable[str]) -> set[str]:
    """The distributions that apply to this system."""
    parsed = map(Requirement, requirements)
    return {
        canonicalize_name(each.name)
        for each in parsed
        if not each.marker or each.marker.evaluate({"extra": ""})
    }


def with_dependencies(names: set[str]) -> set[str]:
    needed = names.union(*(names_in(distribution(name).requires or ()) for name in names))
    return names if needed == names else with_dependencies(needed)


def megabytes(names: set[str]) -> float:
    return sum(file.size or 0 for name in names for file in distribution(name).files or ()) / 1e6


def main() -> None:
    direct = names_in(PROJECT["dependencies"])
    everything = with_dependencies(direct)
    saved = {name: megabytes(everything - with_dependencies(direct - {name})) for name in sorted(direct)}
    print("| Dependency | MB saved without it |\n|---|---|")
    for name in sorted(saved, key=saved.get, reverse=True):
        print(f"| {name} | {saved[name]:.0f} |")
    print(f"\nAll {len(everything)} packages take {megabytes(everything):,.0f} MB.")


if __name__ == "__main__":
    main()
