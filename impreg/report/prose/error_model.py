"""Absorbed effects, robust errors and unequal spread, in words."""

import numpy as np
from scipy.special import chdtrc

from impreg.likelihood.provenance import ModelChecks, Provenance
from impreg.report.characters import harmless
from impreg.report.numbers import counted
from impreg.report.prose.sentences import series
from impreg.report.results.data_findings import DataFindings

_CLEAR_CHANCE = 0.001
_CLEAR_RATIO = 1.5
_PARTS = 4


def absorbed(provenance: Provenance) -> str:
    """Name and count the absorbed effects, if there are any."""
    effects = [
        f"{harmless(each.name)} ({counted(each.levels, 'level')})" for each in provenance.absorbed
    ]
    return f"Absorbed effects: {series(effects)}." if effects else ""


def robust_kind(provenance: Provenance) -> str:
    """Complete "standard errors are", for a fit whose errors are not the ordinary ones."""
    if provenance.vcov:
        return f"robust to unequal variances ({provenance.vcov})"
    clusters = [
        f"{harmless(each.name)} ({counted(each.levels, 'cluster')})" for each in provenance.clusters
    ]
    return f"clustered by {series(clusters)}"


def repair(provenance: Provenance) -> str:
    if not provenance.covariance_repaired:
        return ""
    return (
        "The two-way clustered covariance gave some combination a negative variance, which was "
        "set to zero. That is a sign of too few clusters."
    )


def robust_assumption(provenance: Provenance) -> str:
    """Complete "the results assume that"."""
    independent = "errors are independent"
    if provenance.clusters:
        independent = "errors of rows that share no cluster are independent"
    units = "clusters" if provenance.clusters else "rows"
    return (
        f"the model is linear, that the {independent}, and that there are enough {units} for the "
        "estimates to be normally distributed with their estimated covariance"
    )


def unequal_spread(findings: DataFindings) -> str:
    """Say so if the fit assumes one error variance, and the residuals clearly have several."""
    checks = findings.provenance.checks
    if checks is None or not findings.scales_with_sigma:
        return ""
    ratio, chance = _compare_spreads(
        checks, findings.inference.data.df / findings.inference.data.nobs
    )
    if ratio < _CLEAR_RATIO or chance > _CLEAR_CHANCE:
        return ""
    size = f"{findings.notation.rough(ratio, 2)} times" if ratio < 100 else "over 100 times"
    return (
        f"The residuals’ spread is clearly unequal: their sd is {size} as large for some fitted "
        "values as for others. The standard errors and intervals assume that it is constant. For "
        'ones that do not, fit again with vcov = "HC3", or with cluster if the rows come in groups.'
    )


def _compare_spreads(checks: ModelChecks, free_share: float) -> tuple[float, float]:
    """Give the ratio of the largest sd to the least, among quarters of the fitted values.

    With it comes the chance of variances so far apart under a common one. It is Bartlett's test,
    corrected for heavy tails and for the share of the residuals that the fit leaves free.
    """
    freedoms = np.array([each.rows - 1 for each in checks.bins])
    squares = freedoms * np.array([each.sd**2 for each in checks.bins])
    parts = min(_PARTS, len(freedoms))
    part = np.arange(len(freedoms)) * parts // len(freedoms)
    part_freedoms = np.bincount(part, freedoms)
    variances = np.bincount(part, squares) / part_freedoms
    if parts < 2 or not variances.any():
        return 1.0, 1.0
    relative = np.maximum(variances / (squares.sum() / freedoms.sum()), 1e-12)
    # Unequal variances make the tails look heavy, and that share of the kurtosis does not count.
    kurtosis = (3 + checks.excess_kurtosis) / np.average(relative**2, weights=part_freedoms)
    statistic = -2 * (part_freedoms @ np.log(relative)) / (max(kurtosis, 3) - 1)
    ratio = np.sqrt(relative.max() / relative.min())
    return float(ratio), float(chdtrc(parts - 1, statistic * free_share))
