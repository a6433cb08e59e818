"""The object that users hold."""

import os
import sys
from typing import TYPE_CHECKING, Any

from impreg import storage
from impreg.data import ReadOptions, open_table, to_pandas
from impreg.design.model_frame import Frames
from impreg.errors import ImpregError
from impreg.formula import prediction_frames
from impreg.inference import Inference
from impreg.inference.labelled import table
from impreg.matrices import check_same_order, matrix_rows
from impreg.output import REPORT_SUFFIXES, PathLike, as_path, write_files

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure


class Fit(Inference):
    """Exact bounds on the posterior over a set of priors. It is immutable, and holds no rows.

    Make one with `fit`, `fit_matrix`, `from_estimates` or `load`.
    """

    def predict(
        self,
        data: Any,
        interval: str = "confidence",
        level: float = 0.95,
        weights: Any = None,
        **reading: Any,
    ) -> "pd.DataFrame":
        """For each row: bounds on the posterior mean, and the credible interval.

        `interval="prediction"` is for a new observation, whose `weights` default to 1. A row with
        a missing value gives a missing result. `data` and `reading` are as in `fit`; a fit that
        has no formula takes a matrix, or a table with a column for each coefficient.
        """
        columns = self.predict_frames(self._new_rows(data, weights, reading), interval, level)
        pandas = sys.modules.get("pandas")
        return table(columns, data.index if pandas and isinstance(data, pandas.DataFrame) else None)

    def plot(self, kind: str = "bounds", **options: Any) -> "Figure":
        """A figure of the report: "bounds", "strength", "distribution", "region" or "residuals"."""
        from impreg.report.figures.plot import plot

        return plot(self, kind, **options)

    def save(self, path: PathLike) -> None:
        """Write the fit as versioned JSON, which `impreg.load` reads."""
        if as_path(path).suffix.lower() in REPORT_SUFFIXES:
            raise ImpregError(f'save writes JSON. For the report "{path}", use write_report.')
        write_files({as_path(path): storage.dumps(self)}, self.evidence.inputs)

    def write_report(self, path: PathLike, **options: Any) -> None:
        """Write a `.pdf` or `.html` report, which carries this fit.

        The options, all described in docs/reports.md, include `title`, `question`, `level`,
        `threshold`, `labels`, `lincoms`, `scenarios`, `notes` and `paper`.
        """
        from impreg.report.writers.render import write_report

        write_report(self, path, **options)

    def __repr__(self) -> str:
        from impreg.report.writers.text import brief

        return brief(self)

    def _repr_html_(self) -> str:
        from impreg.report.writers.notebook import notebook_html

        return notebook_html(self)

    def _new_rows(self, data: Any, weights: Any, reading: dict[str, Any]) -> Frames:
        design, recipe, provenance = (
            self.evidence.design,
            self.evidence.recipe,
            self.evidence.provenance,
        )
        check_same_order(data, weights=weights)
        is_file = isinstance(data, str | os.PathLike)
        if is_file:  # or else a code such as -99 would be predicted from as a number
            reading = {"missing": provenance.read_options.missing, **reading}
        options = ReadOptions.of(reading, beside=("interval", "level", "weights"))
        if recipe is not None:
            return prediction_frames(design, recipe, open_table(data, options), weights)
        if is_file or reading:
            rows = open_table(data, options)
            data = to_pandas(rows, [name for name in self.names if name in rows.names])
        return matrix_rows(design, data, weights)
