"""Draw the pictures of docs/svm.md: python benchmarks/svm_figures.py"""

import math
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from sklearn.datasets import make_blobs, make_moons

import svm

IMAGES = Path(__file__).parents[1] / "docs" / "images"
COLOURS = np.array(["#0072b2", "#d55e00"])


def draw(axes: plt.Axes, model: svm.SVC, X: np.ndarray, y: np.ndarray) -> None:
    model.fit(X, y)
    across, up = np.meshgrid(*np.linspace(X.min(axis=0) - 0.5, X.max(axis=0) + 0.5, 200).T)
    f = model.decision_function(np.column_stack([across.ravel(), up.ravel()])).reshape(up.shape)
    axes.contourf(across, up, f, [-1e9, -1, 1, 1e9], colors=[COLOURS[0], "white", COLOURS[1]], alpha=0.15)
    axes.contour(across, up, f, [-1, 0, 1], colors="black", linestyles=["--", "-", "--"], linewidths=0.8)
    axes.scatter(*X.T, c=COLOURS[y], s=12)
    axes.scatter(*model.support_vectors_.T, s=50, facecolors="none", edgecolors="black", linewidths=0.6)
    setting = f"gamma = {model.gamma}" if model.kernel == "rbf" else f"margin {model.margin_[0]:.2f}"
    axes.set_title(f"C = {model.C}, {setting}, {len(model.support_)} support vectors", fontsize=9)
    axes.set(xticks=[], yticks=[], aspect="equal")


def save(name: str, models: list[svm.SVC], X: np.ndarray, y: np.ndarray) -> None:
    rows = len(models) // 3
    figure, grid = plt.subplots(rows, 3, figsize=(10, 2.7 * rows), layout="constrained")
    for axes, model in zip(grid.flat, models, strict=True):
        draw(axes, model, X, y)
    figure.savefig(IMAGES / name, dpi=90)


if __name__ == "__main__":
    blobs = make_blobs(50, centers=[[-1.7, -0.5], [1.7, 0.5]], cluster_std=0.7, random_state=1)
    save("svm-margins.png", [svm.SVC(kernel="linear", C=C) for C in (0.03, 0.5, math.inf)], *blobs)
    moons = make_moons(100, noise=0.22, random_state=0)
    save("svm-gamma.png", [svm.SVC(C=C, gamma=gamma) for C in (1, 100) for gamma in (0.2, 2, 20)], *moons)
