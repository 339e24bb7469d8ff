"""A confusion matrix from bare counts, as the Teach page has them."""

from collections.abc import Sequence

from gesture.evaluation.markup import part
from gesture.evaluation.matrix import matrix_of_counts
from gesture.ui.components.report_parts import show_part


def show_matrix(
    labels: Sequence[str], counts: Sequence[Sequence[int]], *, key: str, columns: Sequence[str] | None = None
) -> None:
    """Rows are the truth, in the order of `labels`. So are the columns, unless `columns` names them."""
    show_part(part("matrix", matrix_of_counts(labels, counts, columns or labels)), key)
