"""Time svm against scikit-learn, and against scikit-learn-intelex if it is installed.

    python benchmarks/svm_speed.py DATA_DIR [fit] [small] [predict] [search] [large]

CPU time on one thread, Gaussian kernel, C = 10, on the HOG of MNIST. The contenders take turns, and the
best time of each counts. Needs Linux for the memory figure.
"""

import argparse
import resource
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import sklearn.svm
from sklearn.model_selection import GridSearchCV
from svm_data import hog_of, load_mnist
from threadpoolctl import threadpool_info, threadpool_limits

import svm

C = 10
PEERS = {"scikit-learn": sklearn.svm.SVC}
try:
    import sklearnex.svm

    PEERS["intelex"] = partial(sklearnex.svm.SVC, n_jobs=1)
except ImportError:
    pass
CLASSIFIERS = {"svm": svm.SVC, **PEERS}


def cpu_time(work: Callable[[], object], calls: int = 1) -> float:
    start = time.process_time()
    for _ in range(calls):
        work()
    return (time.process_time() - start) / calls


def race(title: str, contenders: dict[str, Callable[[], object]], turns: int, calls: int = 1) -> None:
    times = [[cpu_time(work, calls) for work in contenders.values()] for _ in range(turns)]
    report(title, dict(zip(contenders, np.min(times, axis=0), strict=True)))


def report(title: str, seconds: dict[str, float]) -> None:
    print(title)
    for name, value in seconds.items():
        print(f"  {name:<14}{value * 1000:>12,.2f} ms{value / seconds['svm']:>9.2f} × svm", flush=True)


def fitters(X: np.ndarray, y: np.ndarray) -> dict[str, Callable[[], object]]:
    return {name: partial(make(C=C).fit, X, y) for name, make in CLASSIFIERS.items()}


def fit(images: np.ndarray, y: np.ndarray) -> None:
    X, y = hog_of(images)[:4000], y[:4000]
    with_probabilities = partial(svm.SVC(C=C, probability=True).fit, X, y)
    race("Fit 4,000", fitters(X, y) | {"X @ X.T": lambda: X @ X.T, "+ probability": with_probabilities}, 3)


def small(images: np.ndarray, y: np.ndarray) -> None:
    race("Fit 150", fitters(hog_of(images)[:150], y[:150]), turns=5, calls=10)


def predict(images: np.ndarray, y: np.ndarray) -> None:
    X = hog_of(images)
    models = {name: make(C=C).fit(X[:4000], y[:4000]) for name, make in CLASSIFIERS.items()}
    race("Predict 1,000", {name: partial(model.predict, X[-1000:]) for name, model in models.items()}, 3)
    race("Predict one", {name: partial(model.predict, X[-1:]) for name, model in models.items()}, 5, 50)
    same = np.mean(models["svm"].predict(X[-2000:]) == models["scikit-learn"].predict(X[-2000:]))
    print(f"  labels equal to scikit-learn's: {same:.2%}")


def search(images: np.ndarray, y: np.ndarray) -> None:
    X, y = hog_of(images)[:1000], y[:1000]
    Cs, gammas = [0.1, 1, 10, 100, 1000], [0.003, 0.01, 0.03, 0.1]
    folds = svm.model_selection.stratified_folds(y, 5)
    ours = partial(svm.model_selection.grid_search, X, y, Cs, gammas, folds=folds)
    theirs = GridSearchCV(sklearn.svm.SVC(), {"C": Cs, "gamma": gammas}, cv=folds, refit=False)
    seconds = {
        "svm": min(cpu_time(ours) for _ in range(3)),
        "GridSearchCV": cpu_time(lambda: theirs.fit(X, y)),
    }
    report("Search 5 C × 4 gamma × 5 folds on 1,000", seconds)
    difference = ours().validation_error.ravel() - (1 - theirs.cv_results_["mean_test_score"])
    print(f"  largest difference in validation error: {np.abs(difference).max():.4f}")


def large(images: np.ndarray, y: np.ndarray) -> None:
    X, y = np.concatenate([hog_of(images), hog_of(images, -12), hog_of(images, 12)]), np.tile(y, 3)
    model = svm.SVC(C=C)
    seconds = {"svm": cpu_time(lambda: model.fit(X, y))}
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    pairs = [np.isin(y, (digit, digit + 5)) for digit in range(5)]  # every digit once
    for name, make in PEERS.items():
        times = [cpu_time(partial(make(C=C, gamma=model.gamma_).fit, X[pair], y[pair])) for pair in pairs]
        seconds[name] = 45 * float(np.mean(times))
    report("Fit 30,000 (peers extrapolated from 5 of the 45 pairs)", seconds)
    print(f"  peak memory of the process, data included: {peak:.2f} GB")


def main() -> None:
    cases = {
        case.__name__: case for case in (large, fit, small, predict, search)
    }  # large first, for its peak
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data_dir", type=Path)
    parser.add_argument("cases", nargs="*", help="default: all")
    arguments = parser.parse_args()
    if unknown := set(arguments.cases) - set(cases):
        parser.error(f"no case is called {', '.join(unknown)}")
    images, y = load_mnist(arguments.data_dir)
    with threadpool_limits(1):
        print("BLAS kernels:", {pool["architecture"] for pool in threadpool_info() if "architecture" in pool})
        svm.SVC(probability=True).fit(hog_of(images)[:200], y[:200])  # loads the compiled code
        for name, case in cases.items():
            if name in (arguments.cases or cases):
                case(images, y)


if __name__ == "__main__":
    main()
