"""Estimates and their covariance, from a table in a file."""

from dataclasses import dataclass, replace
from pathlib import Path

import msgspec
import numpy as np

from impreg.arrays import Floats
from impreg.data import Table, open_table, resolve_column, to_pandas
from impreg.errors import ImpregError
from impreg.likelihood.given_estimates import summarise_estimates
from impreg.likelihood.summary import DataSummary

_ROUNDING = 0.25  # of a variance, which allows for errors that were written with few digits


@dataclass(frozen=True)
class EstimatesSpecification:
    """This is what a table of estimates cannot say for itself."""

    nobs: object
    df: object = None
    link: object = None

    def summarise(self, path: Path) -> DataSummary:
        table = open_table(path)
        data = summarise_estimates(*_read(table, path), self.nobs, self.df, link=self.link)
        provenance = msgspec.structs.replace(data.provenance, file=table.record())
        return replace(data, provenance=provenance, inputs=(path.absolute(),))


def _read(table: Table, path: Path) -> tuple[dict[str, float], Floats]:
    """Read a row for each `term`, with its `estimate` and a covariance column for every term.

    A table of one row may give `se` instead. For several, that would hide their correlation.
    """

    def column(name: str) -> Floats:
        found = resolve_column(table, name)
        try:
            return to_pandas(table, [found])[found].to_numpy(dtype=float)
        except (TypeError, ValueError):
            raise ImpregError(f'The column "{found}" of "{path}" must hold numbers.') from None

    label = resolve_column(table, "term")
    terms = [str(term) for term in to_pandas(table, [label])[label]]
    if len(set(terms)) < len(terms) or not terms:
        raise ImpregError(f'"{path}" must have one row for each term.')
    estimates = dict(zip(terms, column("estimate").tolist(), strict=True))
    has_errors = "se" in map(str.casefold, table.names)
    has_covariances = set(terms) <= set(table.names)
    if has_errors and not has_covariances:
        if len(terms) > 1:
            raise ImpregError(
                "Standard errors alone hide how the estimates are correlated. Give a covariance "
                "column for each term, or keep only the row of the term that has the prior."
            )
        error = column("se").item()
        # A negative error keeps its sign, and so is refused like any negative variance.
        return estimates, np.array([[error * abs(error)]])
    cov = np.column_stack([column(term) for term in terms])
    if has_errors and (np.abs(np.diag(cov) - column("se") ** 2) > _ROUNDING * np.diag(cov)).any():
        raise ImpregError(
            f'In "{path}", the squares of "se" are not the diagonal of the terms\' columns. Those '
            "must hold covariances, and not correlations."
        )
    return estimates, cov
