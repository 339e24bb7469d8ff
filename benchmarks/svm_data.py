"""MNIST as pixels and as HOG, for the SVM benchmarks. The HOG is cached in the temporary folder."""

import tempfile
from pathlib import Path

import numpy as np
from joblib import Memory
from skimage.feature import hog
from skimage.transform import resize, rotate

memory = Memory(Path(tempfile.gettempdir()) / "svm-benchmarks", verbose=0)


def load_mnist(data_dir: Path) -> tuple[np.ndarray, np.ndarray]:
    """Images (10000, 28, 28) from 0 to 1, and their labels."""
    with np.load(data_dir / "tables" / "mnist-10k.npz") as file:
        return file["images"].reshape(-1, 28, 28).astype(np.float32) / 255, file["labels"]


@memory.cache
def hog_of(images: np.ndarray, degrees: float = 0) -> np.ndarray:
    """1,764 values an image: 64 × 64 pixels, 9 bins, 8-pixel cells, blocks of 2 × 2."""
    features = np.empty((len(images), 1764), np.float32)
    for row, image in zip(features, images, strict=True):
        patch = resize(rotate(image, degrees), (64, 64))
        row[:] = hog(patch, orientations=9, pixels_per_cell=(8, 8), cells_per_block=(2, 2))
    return features
