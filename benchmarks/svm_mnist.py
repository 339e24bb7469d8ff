"""Test error on MNIST: 8,000 images to train, 2,000 to test, with fixed parameters.

python benchmarks/svm_mnist.py DATA_DIR
"""

import argparse
from pathlib import Path

from svm_data import hog_of, load_mnist

import svm

TRAINING = 8000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_dir", type=Path)
    images, y = load_mnist(parser.parse_args().data_dir)
    for name, X in {"pixels": images.reshape(len(images), -1), "HOG": hog_of(images)}.items():
        for model in (svm.SVC(kernel="linear", C=0.1), svm.LinearSVC(C=0.1), svm.SVC(C=10)):
            wrong = model.fit(X[:TRAINING], y[:TRAINING]).predict(X[TRAINING:]) != y[TRAINING:]
            low, high = svm.metrics.wilson_interval(wrong.sum(), len(wrong))
            print(f"{name:<8}{model!r:<32}{wrong.mean():>7.2%}  ({low:.1%} to {high:.1%})", flush=True)


if __name__ == "__main__":
    main()
