"""As accurate as `lm`, on certified data and on large awkward data."""

import mpmath
import numpy as np
import pytest

import impreg
from tests.least_squares import nist
from tests.least_squares.reference import digits, live_lm

FLAT = impreg.Prior({"x1": 0}, 0)


def test_nist_is_never_a_digit_behind_lm_and_is_ahead_in_total(tmp_path):
    sets = [nist.read(name) for name in nist.SETS]
    theirs = live_lm(tmp_path, [each[:2] for each in sets], tol=1e-13)
    leads = {}
    for name, (x, z, *truth), lm in zip(nist.SETS, sets, theirs, strict=True):
        fit = impreg.fit_matrix(x, z, FLAT, sigma=None if truth[2] else 1, tol=1e-13)
        found = fit.summary().ls, fit.summary().ls_se, fit.sigma
        compared = range(3 if truth[2] else 1)
        scores = [(digits(found[i], truth[i]), digits(lm[i], truth[i])) for i in compared]
        print(f"{name:9}", *(f"{ours:5.1f} (lm {other:4.1f})" for ours, other in scores))
        leads[name] = [ours - other for ours, other in scores]
    assert {name: lead for name, lead in leads.items() if min(lead) < -1} == {}
    assert sum(lead[0] for lead in leads.values()) > 0
    assert sum(map(sum, leads.values())) > 0


def awkward(kind, rows=120_000):
    rng = np.random.default_rng(5)
    x, noise = rng.normal(size=(rows, 4)), 1.0
    x[:, 0] = 1
    if kind == "a column near 1e9":
        x[:, 1] = 1e9 + 500 * x[:, 1]
    elif kind == "drifting rows":
        x[:, 1] += np.linspace(0, 1e3, rows) ** 2
        x[:, 2] = np.sort(x[:, 2])
    elif kind.startswith("correlation"):
        correlation = float(kind.split()[1])
        x[:, 2] = correlation * x[:, 1] + np.sqrt(1 - correlation**2) * x[:, 2]
    elif kind == "R² of 1 − 1e-12":
        noise = 4e-6
    elif kind == "one huge row":
        x[77_777, 1:] *= 1e6
    return x, x @ [1, 2, -3, 0.5] + noise * rng.normal(size=rows)


def exact_fit(x, z):
    """From cross-products in whole numbers, which have no rounding at all."""
    columns = np.vectorize(int, otypes=[object])(np.column_stack([x, z]) * 2.0**100)
    with mpmath.workdps(100):
        sums, width = mpmath.matrix((columns.T @ columns).tolist()), x.shape[1]
        estimates = mpmath.lu_solve(sums[:width, :width], sums[:width, width])
        rss = (sums[width, width] - (sums[width, :width] * estimates)[0]) / 2**200
        return np.array(list(estimates), dtype=float), float(mpmath.sqrt(rss / (len(z) - width)))


@pytest.mark.parametrize(
    "kind",
    [
        "plain",
        "a column near 1e9",
        "drifting rows",
        "correlation 0.9999",
        "correlation 0.999999",
        "R² of 1 − 1e-12",
        "one huge row",
    ],
)
def test_large_inputs_keep_lms_accuracy(kind, tmp_path):
    x, z = awkward(kind)
    estimates, sigma = exact_fit(x, z)
    [(lm_estimates, _, lm_sigma)] = live_lm(tmp_path, [(x, z)])
    fit = impreg.fit_matrix(x, z, FLAT)
    assert digits(fit.summary().ls, estimates) >= digits(lm_estimates, estimates) - 1
    assert digits(fit.sigma, sigma) >= min(digits(lm_sigma, sigma), 14) - 1
