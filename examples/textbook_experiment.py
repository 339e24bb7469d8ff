"""From the 150 bundled depth frames through HOG to a tuned SVM, with a picture of each step.

    python textbook_experiment.py [LABELLED_FOLDER]

It needs matplotlib, and writes experiment.png. Frames of one take or person stay in one fold, so a folder of
your own needs at least eight of those.
"""

import sys

import matplotlib.pyplot as plt
import numpy as np

import gesture
from svm import SVC, OneVsRestSVC, metrics
from svm.model_selection import cross_validate, grid_search, learning_curve, stratified_folds

data = gesture.load_dataset(sys.argv[1:] or None)
print(data)

X, y, labels = data.features, data.labels, np.unique(data.labels)
folds = stratified_folds(y, 5, groups=data.groups)

figure, plots = plt.subplot_mosaic(
    "ppp;kgm;crr", figsize=(12, 9), height_ratios=(2, 3, 3), layout="constrained"
)
plots["p"].imshow(np.hstack([np.hstack(data.patches[y == each][:2]) for each in labels]), "gray")
plots["p"].set(title=f"Patches. HOG makes {X.shape[1]:,} values of each", xticks=[], yticks=[])


def compare(plot, title, models):
    errors = [
        100 * cross_validate(each, X, y, folds=folds).validation_error.mean() for each in models.values()
    ]
    plot.bar_label(plot.bar(list(models), errors), fmt="%.1f")
    plot.set(title=title, ylabel="validation error, %", ylim=(0, 1.15 * max(errors) + 1))
    print(f"{title}:", ", ".join(f"{name} {error:.1f}%" for name, error in zip(models, errors, strict=True)))


kernels = {name: SVC(kernel=name, C=10) for name in ("linear", "poly", "rbf", "sigmoid")}
compare(plots["k"], "Kernels", kernels)

grid = {"Cs": [0.1, 1, 10, 100, 1000], "gammas": [1e-4, 1e-3, 0.01, 0.1, 1]}
search = grid_search(X, y, **grid, folds=folds)
figure.colorbar(plots["g"].imshow(100 * search.validation_error, "viridis_r"), label="validation error, %")
plots["g"].set(title="The Gaussian kernel", xlabel="gamma", ylabel="C")
plots["g"].set_xticks(range(5), [f"{gamma:g}" for gamma in search.gammas])
plots["g"].set_yticks(range(5), [f"{C:g}" for C in search.Cs])
best = {"C": search.best_C, "gamma": search.best_gamma}
print("Best:", best)

compare(plots["m"], "Many classes", {"one-vs-one": SVC(**best), "one-vs-rest": OneVsRestSVC(**best)})

# What is chosen by a score can't be judged by the same score. So each fold in turn is the test, for an SVM
# whose C and gamma were chosen without it. That tests every hand once.
predicted, probabilities = y.copy(), np.zeros((len(y), len(labels)))
for learn, test in folds:
    inner = grid_search(X[learn], y[learn], **grid, groups=data.groups[learn])
    model = SVC(C=inner.best_C, gamma=inner.best_gamma, probability=True)
    model.fit(X[learn], y[learn], groups=data.groups[learn])
    predicted[test] = model.predict(X[test])
    probabilities[np.ix_(test, labels.searchsorted(model.classes_))] = model.predict_proba(X[test])
result = f"Test: {np.sum(predicted == y)} of {len(y)} right"
print(result)

growth = learning_curve(SVC(**best), X, y, [0.25, 0.5, 1], folds=folds)
steps = zip(growth.sizes, growth.validation_error, strict=True)
print("Error by hands learnt:", ", ".join(f"{error:.1%} with {size:.0f}" for size, error in steps))
if not sys.argv[1:]:
    shipped = gesture.evaluate()
    print(
        f"The shipped model gets {shipped.correct} of {shipped.total}. It is a Gaussian SVM on HOG too, but "
        f"learnt from tens of thousands of other rendered hands, and each SVM here from {len(learn)}."
    )

matrix = metrics.confusion_matrix(y, predicted, labels)
plots["c"].imshow(matrix, "Blues", vmax=2 * matrix.max())
for (row, column), count in np.ndenumerate(matrix):
    plots["c"].text(column, row, count, ha="center", va="center")
plots["c"].set(title=result, xlabel="predicted", ylabel="true")
plots["c"].set_xticks(range(len(labels)), labels)
plots["c"].set_yticks(range(len(labels)), labels)

for label, scores in zip(labels, probabilities.T, strict=True):
    curve, area = metrics.roc_curve(y, scores, label), metrics.roc_auc(y, scores, label)
    plots["r"].plot(curve.false_positive_rate, curve.true_positive_rate, label=f"{label}: area {area:.3f}")
plots["r"].set(title="ROC, each against the rest", xlabel="false positive rate", ylabel="true positive rate")
plots["r"].legend()

figure.savefig("experiment.png", dpi=90)
