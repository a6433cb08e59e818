"""Live objects to the newest schema, and back. No other file of this package knows both.

The design, recipe, provenance and cross-check have the same fields on both sides, so they are
converted by name. tests/storage/test_schemas.py fails when the two sides drift apart.
"""

import math
from typing import Any

import msgspec
import numpy as np

from impreg.design.recipe import Recipe
from impreg.design.structure import Design, check_design
from impreg.inference.cross_check import CrossCheck
from impreg.inference.evidence import Evidence
from impreg.inference.prior import Prior
from impreg.inference.provenance import Provenance
from impreg.inference.sigma import InverseGamma, Sigma
from impreg.inference.update import Update
from impreg.least_squares import LeastSquares
from impreg.storage import version_1, version_2
from impreg.storage.formats import Json


def saved_fit(fit: Update) -> Json:
    evidence = fit.evidence
    return {
        "prior": saved_prior(fit.prior),
        "sigma": msgspec.to_builtins(fit.given_sigma),
        "design": msgspec.to_builtins(evidence.design),
        "recipe": msgspec.to_builtins(evidence.recipe),
        "least_squares": _saved_least_squares(evidence.least_squares),
        "df": float(evidence.df) if math.isfinite(evidence.df) else None,
        "provenance": msgspec.to_builtins(evidence.provenance),
        "cross_check": msgspec.to_builtins(evidence.cross_check),
    }


def live_fit(saved: version_2.Fit) -> tuple[Evidence, Prior, Sigma]:
    """Raise ValueError if the parts do not fit together."""
    design = _by_name(saved.design, Design)
    check_design(design)
    evidence = Evidence(
        design=design,
        least_squares=_live_least_squares(saved.least_squares, len(design.column_names())),
        df=math.inf if saved.df is None else saved.df,
        provenance=_by_name(saved.provenance, Provenance),
        recipe=_by_name(saved.recipe, Recipe | None),
        cross_check=_by_name(saved.cross_check, CrossCheck | None),
    )
    return evidence, live_prior(saved.prior), _by_name(saved.sigma, float | InverseGamma | None)


def saved_prior(prior: Prior) -> Json:
    return {
        "mean": [(name, tuple(ends)) for name, ends in prior.mean.items()],
        "n0": None if prior.n0 is None else tuple(prior.n0),
        "sd": None if prior.sd is None else [(name, tuple(sd)) for name, sd in prior.sd.items()],
        "precision": None if prior.precision is None else prior.precision.tolist(),
        "source": prior.source,
    }


def live_prior(saved: version_2.Prior) -> Prior:
    sd = None if saved.sd is None else dict(saved.sd)
    return Prior(dict(saved.mean), saved.n0, sd=sd, precision=saved.precision, source=saved.source)


def _saved_least_squares(solved: LeastSquares) -> Json:
    return {
        "coefficients": solved.coefficients.tolist(),
        "root": [row[index:].tolist() for index, row in enumerate(solved.root)],
        "rss": solved.rss,
        "rows": solved.rows,
        "estimable": solved.estimable.tolist(),
        "dependencies": solved.dependencies.tolist(),
        "exact": solved.exact,
    }


def _live_least_squares(saved: version_1.LeastSquares, columns: int) -> LeastSquares:
    rank = len(saved.coefficients)
    shapes = len(saved.estimable), sum(saved.estimable), [len(row) for row in saved.root]
    if shapes != (columns, rank, list(range(rank, 0, -1))):
        raise ValueError("its least-squares results do not match its design")
    root = np.zeros((rank, rank))
    for index, row in enumerate(saved.root):
        root[index, index:] = row
    return LeastSquares(
        coefficients=np.array(saved.coefficients),
        root=root,
        rss=saved.rss,
        rows=saved.rows,
        estimable=np.array(saved.estimable, dtype=bool),
        dependencies=np.array(saved.dependencies, dtype=float).reshape(rank, columns - rank),
        exact=saved.exact,
    )


def _by_name(saved: object, live_type: Any) -> Any:
    return msgspec.convert(msgspec.to_builtins(saved), live_type)
