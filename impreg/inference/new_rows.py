"""A user's new rows, coded as the fit's own rows were."""

import os
from collections.abc import Mapping
from typing import Any

from impreg.data import ReadOptions, open_table, to_pandas
from impreg.data.opening import keeping_text
from impreg.design.model_frame import Frames
from impreg.errors import ImpregError, listing
from impreg.formula import prediction_frames
from impreg.formula.prediction import text_columns
from impreg.likelihood.summary import DataSummary
from impreg.matrices import check_same_order, matrix_rows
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
    options = ReadOptions.of(reading, beside=("interval", "level", "weights"))
    if summary.recipe is not None:
        if is_file:  # or else the code 1.10 would be read as 1.1, and F as FALSE
            options = keeping_text(options, as_path(data, "data"), text_columns(summary.recipe))
        return prediction_frames(summary.design, summary.recipe, open_table(data, options), weights)
    if is_file or reading:
        rows = open_table(data, options)
        data = to_pandas(rows, [name for name in summary.names if name in rows.names])
    return matrix_rows(summary.design, data, weights)
