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
from svm.model_selection import cross_validate, grid_search, stratified_folds

data = gesture.load_dataset(sys.argv[1:] or None)
print(data)

# A third is set aside: what is chosen by a score can't be judged by the same score.
learn, test = stratified_folds(data.labels, 3, groups=data.groups)[0]
X, y, truth = data.features[learn], data.labels[learn], data.labels[test]
folds = stratified_folds(y, 5, groups=data.groups[learn])
labels = np.unique(y)

figure, plots = plt.subplot_mosaic(
    "ppp;kgm;crr", figsize=(12, 9), height_ratios=(2, 3, 3), layout="constrained"
)
plots["p"].imshow(np.hstack([np.hstack(data.patches[data.labels == each][:2]) for each in labels]), "gray")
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

search = grid_search(X, y, Cs=[0.1, 1, 10, 100, 1000], gammas=[1e-4, 1e-3, 0.01, 0.1, 1], folds=folds)
figure.colorbar(plots["g"].imshow(100 * search.validation_error, "viridis_r"), label="validation error, %")
plots["g"].set(title="The Gaussian kernel", xlabel="gamma", ylabel="C")
plots["g"].set_xticks(range(5), [f"{gamma:g}" for gamma in search.gammas])
plots["g"].set_yticks(range(5), [f"{C:g}" for C in search.Cs])
best = {"C": search.best_C, "gamma": search.best_gamma}
print("Best:", best)

compare(plots["m"], "Many classes", {"one-vs-one": SVC(**best), "one-vs-rest": OneVsRestSVC(**best)})

model = SVC(**best, probability=True).fit(X, y, groups=data.groups[learn])
predicted = model.predict(data.features[test])
result = f"Test: {np.sum(predicted == truth)} of {len(truth)} right"
print(result)
matrix = metrics.confusion_matrix(truth, predicted, labels)
plots["c"].imshow(matrix, "Blues", vmax=2 * matrix.max())
for (row, column), count in np.ndenumerate(matrix):
    plots["c"].text(column, row, count, ha="center", va="center")
plots["c"].set(title=result, xlabel="predicted", ylabel="true")
plots["c"].set_xticks(range(len(labels)), labels)
plots["c"].set_yticks(range(len(labels)), labels)

for label, scores in zip(labels, model.predict_proba(data.features[test]).T, strict=True):
    curve, area = metrics.roc_curve(truth, scores, label), metrics.roc_auc(truth, scores, label)
    plots["r"].plot(curve.false_positive_rate, curve.true_positive_rate, label=f"{label}: area {area:.3f}")
plots["r"].set(title="ROC, each against the rest", xlabel="false positive rate", ylabel="true positive rate")
plots["r"].legend()

figure.savefig("experiment.png", dpi=90)
