"""Live objects to the newest schema, and back. No other file of this package knows both.

The design, recipe, provenance and cross-check have the same fields on both sides, so they are
converted by name. tests/storage/test_schemas.py fails when the two sides drift apart.
"""

import math
from typing import Any

import msgspec
import numpy as np

from impreg.arrays import Floats
from impreg.design.recipe import Recipe
from impreg.design.structure import Design, check_design
from impreg.inference.core import Inference
from impreg.least_squares import Estimates, LeastSquares
from impreg.likelihood.cross_check import CrossCheck
from impreg.likelihood.provenance import Provenance
from impreg.likelihood.summary import DataSummary
from impreg.posterior.profile.curve import Profile
from impreg.priors.prior import Prior
from impreg.priors.sigma import Sigma
from impreg.storage import version_1, version_2
from impreg.storage.formats import Json


def saved_fit(inference: Inference) -> Json:
    data = inference.data
    return {
        "prior": None if inference.stated_prior is None else saved_prior(inference.stated_prior),
        "sigma": msgspec.to_builtins(inference.given_sigma),
        "design": msgspec.to_builtins(data.design),
        "recipe": msgspec.to_builtins(data.recipe),
        "least_squares": _saved_estimates(data.least_squares or data.estimates),
        "df": float(data.df) if math.isfinite(data.df) else None,
        "provenance": msgspec.to_builtins(data.provenance),
        "cross_check": msgspec.to_builtins(data.cross_check),
        "robust_root": _saved_root(data.estimates.root) if data.provenance.is_robust else None,
        "profiles": [_saved_profile(profile) for profile in data.profiles],
        "coefficient_df": None if data.coefficient_df is None else data.coefficient_df.tolist(),
    }


def live_fit(saved: version_2.Fit) -> tuple[DataSummary, Prior | None, Sigma]:
    """Raise ValueError if the parts do not fit together."""
    design = _by_name(saved.design, Design)
    check_design(design)
    estimates = _live_estimates(saved.least_squares, len(design.column_names()))
    least_squares = None
    if saved.provenance.producer != "estimates":
        rss, exact = saved.least_squares.rss, saved.least_squares.exact
        estimates = least_squares = LeastSquares(**vars(estimates), rss=rss, exact=exact)
    provenance = _by_name(saved.provenance, Provenance)
    if provenance.is_robust:
        if least_squares is None or least_squares.exact or saved.robust_root is None:
            raise ValueError("its robust errors lack their least-squares results")
        root = _live_root(saved.robust_root, len(estimates.root))
        estimates = Estimates(
            estimates.coefficients,
            root,
            estimates.rows,
            estimates.estimable,
            estimates.dependencies,
        )
        if not provenance.residual_df(estimates.rows, len(root)):
            raise ValueError("its absorbed effects do not match its rows")
    own_df = saved.coefficient_df
    data = DataSummary(
        design=design,
        estimates=estimates,
        df=math.inf if saved.df is None else saved.df,
        provenance=provenance,
        least_squares=least_squares,
        recipe=_by_name(saved.recipe, Recipe | None),
        cross_check=_by_name(saved.cross_check, CrossCheck | None),
        profiles=tuple(_live_profile(each, len(estimates.root)) for each in saved.profiles),
        coefficient_df=None if own_df is None else np.reshape(own_df, len(estimates.root)),
    )
    prior = None if saved.prior is None else live_prior(saved.prior)
    return data, prior, _by_name(saved.sigma, Sigma)


def saved_prior(prior: Prior) -> Json:
    sds = [
        (name, tuple("inf" if end == math.inf else end for end in ends))
        for name, ends in (prior.sd or {}).items()
    ]
    return {
        "mean": [(name, tuple(ends)) for name, ends in prior.mean.items()],
        "n0": None if prior.n0 is None else tuple(prior.n0),
        "sd": sds or None,
        "vary": prior.vary,
        "precision": None if prior.precision is None else prior.precision.tolist(),
        "source": prior.source,
        "study_weight": prior.study_weight,
    }


def live_prior(saved: version_2.Prior) -> Prior:
    sds = {name: (float(lower), float(upper)) for name, (lower, upper) in saved.sd or ()}
    return Prior(
        dict(saved.mean),
        saved.n0,
        sd=sds or None,
        vary=saved.vary,
        precision=saved.precision,
        source=saved.source,
        study_weight=saved.study_weight,
    )


def _saved_estimates(solved: Estimates) -> Json:
    return {
        "coefficients": solved.coefficients.tolist(),
        "root": _saved_root(solved.root),
        "rss": solved.rss if isinstance(solved, LeastSquares) else 0.0,
        "rows": solved.rows,
        "estimable": solved.estimable.tolist(),
        "dependencies": solved.dependencies.tolist(),
        "exact": isinstance(solved, LeastSquares) and solved.exact,
    }


def _live_estimates(saved: version_1.LeastSquares, columns: int) -> Estimates:
    rank = len(saved.coefficients)
    if (len(saved.estimable), sum(saved.estimable)) != (columns, rank):
        raise ValueError("its least-squares results do not match its design")
    return Estimates(
        coefficients=np.array(saved.coefficients),
        root=_live_root(saved.root, rank),
        rows=saved.rows,
        estimable=np.array(saved.estimable, dtype=bool),
        dependencies=np.array(saved.dependencies, dtype=float).reshape(rank, columns - rank),
    )


def _saved_profile(profile: Profile) -> Json:
    saved = {name: getattr(profile, name) for name in version_2.Profile.__struct_fields__}
    if profile.covariances is not None:
        saved["covariances"] = profile.covariances[:, *np.triu_indices(len(profile.weights))]
    return {name: None if part is None else part.tolist() for name, part in saved.items()}


def _live_profile(saved: version_2.Profile, rank: int) -> Profile:
    """Each reshaping raises ValueError if a part has the wrong size."""
    weights, count = np.reshape(saved.weights, rank), len(saved.values)
    values, heights, slopes = np.array([saved.values, saved.heights, saved.slopes])
    if not (weights.any() and (np.diff(values) > 0).all()):
        raise ValueError("a profile likelihood is out of order")
    escapes = np.reshape(saved.escapes, (len(saved.escapes), rank)) if saved.escapes else None
    if saved.coefficients is None or saved.covariances is None:
        return Profile(weights, values, heights, slopes, escapes=escapes)
    rows, columns = np.triu_indices(rank)
    covariances = np.empty((count, rank, rank))
    covariances[:, rows, columns] = covariances[:, columns, rows] = saved.covariances
    coefficients = np.reshape(saved.coefficients, (count, rank))
    return Profile(weights, values, heights, slopes, coefficients, covariances, escapes)


def _saved_root(root: Floats) -> list[list[float]]:
    return [row[index:].tolist() for index, row in enumerate(root)]


def _live_root(saved: list[list[float]], rank: int) -> Floats:
    if [len(row) for row in saved] != list(range(rank, 0, -1)):
        raise ValueError("its least-squares results do not match its design")
    root = np.zeros((rank, rank))
    for index, row in enumerate(saved):
        root[index, index:] = row
    return root


def _by_name(saved: object, live_type: Any) -> Any:
    return msgspec.convert(msgspec.to_builtins(saved), live_type)
