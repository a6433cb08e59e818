"""A user's new rows, coded as the fit's own rows were."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

from impreg.data import ReadOptions, open_table, to_pandas
from impreg.data.memory.vectors import belongs_to
from impreg.data.opening import keeping_text
from impreg.design.model_frame import Frames
from impreg.errors import ImpregError, listing
from impreg.formula import prediction_frames
from impreg.formula.prediction import text_columns
from impreg.likelihood.models.summarising import INTERCEPTS
from impreg.likelihood.summary import DataSummary
from impreg.matrices import check_same_order, column_labels, matrix_rows
from impreg.output import as_path


def check_predictable(summary: DataSummary) -> None:
    model = summary.provenance.model
    if model and model.unpredicted:
        raise ImpregError(
            f"The model has {model.unpredicted}, which predictions from its coefficients would "
            "leave out. For a combination of the coefficients, use lincom."
        )
    if absorbed := summary.provenance.absorbed:
        raise ImpregError(
            f"A prediction would need the absorbed effects of {listing(e.name for e in absorbed)}, "
            "which a fit does not keep. For a difference within a group, use lincom. To predict, "
            "fit them as factors, as in + factor(g)."
        )


def new_rows(summary: DataSummary, data: Any, weights: Any, reading: Mapping[str, Any]) -> Frames:
    check_predictable(summary)
    check_same_order(data, weights=weights)
    is_file = isinstance(data, str | os.PathLike)
    if is_file:  # or else a code such as -99 would be predicted from as a number
        reading = {"missing": summary.provenance.read_options.missing, **reading}
    options = ReadOptions.of(reading, beside=("interval", "level", "weights", "type"))
    if summary.recipe is not None and not holds_the_columns(summary, column_labels(data) or ()):
        if is_file:  # or else the code 1.10 would be read as 1.1, and F as FALSE
            options = keeping_text(options, as_path(data, "data"), text_columns(summary.recipe))
        return prediction_frames(summary.design, summary.recipe, open_table(data, options), weights)
    if is_file or reading:
        rows = open_table(data, options)
        needed = [name for name in rows.names if summary.new_columns or name in summary.names]
        data = to_pandas(rows, needed)
    labels = column_labels(data)
    if summary.provenance.model and labels and not holds_the_columns(summary, labels):
        data = _model_columns(summary, _as_pandas(data))
    return matrix_rows(summary.design, data, weights)


def holds_the_columns(summary: DataSummary, labels: Sequence[str]) -> bool:
    """Tell whether a table gives another package's model all its columns, ready made."""
    if summary.provenance.model is None or (summary.recipe and summary.recipe.offsets):
        return False
    return set(summary.names) <= set(labels)


def _as_pandas(data: Any) -> Any:
    if belongs_to(data, "pandas", "DataFrame"):
        return data
    rows = open_table(data)
    return to_pandas(rows, rows.names)


def _model_columns(summary: DataSummary, table: Any) -> Any:
    """Code rows by the model's formula. A saved fit has lost that, and can only add a constant."""
    if summary.new_columns is not None:
        return summary.new_columns(table)
    constants = (name for name in summary.names if name in INTERCEPTS and name not in table)
    return table.assign(**dict.fromkeys(constants, 1.0))
