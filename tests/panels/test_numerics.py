"""Absorbed effects against dummies, exact arithmetic and brute force."""

import mpmath
import numpy as np
import pandas as pd
import pytest

import impreg
from impreg import limits
from tests.panels.tables import FLAT, panel, quiet_fit


def dummies(table, effects):
    return np.hstack([pd.get_dummies(table[name]).to_numpy(float) for name in effects])


def without_singletons(table, effects):
    while True:
        alone = np.any([table.groupby(name)[name].transform("size") == 1 for name in effects], 0)
        if not alone.any():
            return table
        table = table[~alone]


def by_dummies(table, effects):
    """Give the slopes of x and z, their HC0 errors, and their HC3 errors, all with weights w."""
    root = np.sqrt(table.w.to_numpy())[:, None]
    left, values, _ = np.linalg.svd(dummies(table, effects) * root, full_matrices=False)
    basis = left[:, values > 1e-9 * values[0]]
    columns = table[["x", "z", "y"]].to_numpy() * root
    columns -= basis @ (basis.T @ columns)
    inverse = np.linalg.pinv(columns[:, :2])
    slopes = inverse @ columns[:, 2]
    residuals = columns[:, 2] - columns[:, :2] @ slopes
    freedom = 1 - (basis**2).sum(axis=1) - (columns[:, :2] * inverse.T).sum(axis=1)
    with np.errstate(all="ignore"):
        errors = [np.linalg.norm(inverse * residuals / each, axis=1) for each in (1, freedom)]
    return slopes, *errors


@pytest.mark.parametrize("seed", range(12))
def test_sparse_random_panels_are_their_dummies(seed):
    rng = np.random.default_rng(seed)
    effects = ["a", "b", "c", "d"][: 2 + seed % 3]
    table = pd.DataFrame(rng.normal(size=(700, 3)), columns=["x", "z", "y"])
    table["w"] = 10 ** rng.uniform(-3, 3, 700)
    part = rng.integers(0, 1 + seed % 4, 700)  # the parts share no level
    for name, levels in zip(effects, (260, 200 - 15 * seed, 30, 8), strict=False):
        table[name] = 1000 * part + rng.integers(0, levels // (1 + seed % 4), 700)
    fit = quiet_fit(f"y ~ x + z | {' + '.join(effects)}", table, weights="w", vcov="HC0")
    kept = without_singletons(table, effects)
    assert fit.nobs == len(kept) < len(table)
    assert fit.absorbed == kept[effects].nunique().to_dict()
    slopes, errors, _ = by_dummies(kept, effects)
    np.testing.assert_allclose(fit.summary()[["ls", "ls_se"]].T, [slopes, errors], 1e-8)


@pytest.mark.parametrize("effects", [["unit", "island"], ["state", "unit", "year", "kind"]])
def test_leverages_allow_for_redundant_levels(effects):
    table = without_singletons(panel(1500, 100), effects)
    fit = quiet_fit(f"y ~ x + z | {' + '.join(effects)}", table, weights="w", vcov="HC3")
    np.testing.assert_allclose(fit.summary().ls_se, by_dummies(table, effects)[2], 1e-9)


def test_a_large_nested_effect_changes_no_estimate():
    table = panel(200_000, 9000).assign(w=0.1, region=lambda rows: rows.unit % 3)
    found, expected = (
        quiet_fit(f"y ~ x + z | {effects}", table, weights="w", vcov="HC0").summary()
        for effects in ("unit + region + year + state + firm", "unit + year + firm")
    )
    np.testing.assert_allclose(found[["ls", "ls_se"]], expected[["ls", "ls_se"]], 1e-9)


def chain(links):
    """Each worker links one firm to the next, which is the worst case for an iteration."""
    rng = np.random.default_rng(0)
    worker = np.repeat(np.arange(links), 4)
    firm = worker + np.tile([0, 0, 1, 1], links)
    x = rng.normal(size=len(firm)) + firm / 10
    return pd.DataFrame({"x": x, "y": 2 * x + firm + rng.normal(size=len(x))}).assign(
        worker=worker, firm=firm, cell=worker + firm
    )


def test_a_long_chain_converges():
    table = chain(3000)
    # A chain has no cycle, so its two effects span the same as one for each pair of levels.
    found, expected = (
        quiet_fit(f"y ~ x | {effects}", table, vcov="HC1").summary()[["ls", "ls_se"]]
        for effects in ("worker + firm", "cell")
    )
    np.testing.assert_allclose(found, expected, 1e-9)


def test_an_iteration_that_does_not_converge_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_ITERATIONS", 20)
    with pytest.raises(impreg.ImpregError, match="did not converge in 20 iterations"):
        impreg.fit("y ~ x | worker + firm", chain(300), FLAT)


def test_singletons_are_followed_along_a_chain():
    table = chain(200)
    tail = pd.DataFrame({"worker": 200 + np.arange(300) // 2, "firm": 200 + np.arange(1, 301) // 2})
    fit = quiet_fit("y ~ x | worker + firm", pd.concat([table, tail.assign(x=1.0, y=2.0)]))
    assert (fit.nobs, fit.absorbed) == (800, {"worker": 200, "firm": 201})


@pytest.mark.parametrize("rows", [240, 60_000])
@pytest.mark.parametrize(("offset", "spread"), [(1e6, 0), (0, 1e6), (1e3, 1e3)])
def test_large_offsets_cost_no_more_digits_than_they_hold(rows, offset, spread):
    """The shifts are exact in binary and the effects absorb them, so the answer must not move."""
    table = panel(rows, rows // 8)
    table[["x", "z", "y"]] = np.round(table[["x", "z", "y"]] * 2**20) / 2**20
    shift = offset + spread * (table.unit % 7 + table.year % 3) / 4
    shifted = table.assign(x=table.x + shift, y=table.y - 3 * shift)
    found, expected = (
        quiet_fit("y ~ x + z | unit + year", each, weights="w", cluster="state").summary()
        for each in (shifted, table)
    )
    np.testing.assert_allclose(found[["ls", "ls_se"]], expected[["ls", "ls_se"]], 2e-9)


def test_robust_errors_survive_an_ill_conditioned_design():
    rng = np.random.default_rng(3)
    x = 1000.0 + rng.integers(0, 100, 60)
    y = np.sin(x) + rng.normal(size=60)
    found = quiet_fit("y ~ x + I(x^2) + I(x^3)", {"x": x, "y": y}, vcov="HC0").summary().ls_se
    with mpmath.workdps(60):
        design = mpmath.matrix([[each**power for power in range(4)] for each in x])
        inverse = (design.T * design) ** -1 * design.T
        scores = inverse * mpmath.diag(mpmath.matrix(y) - design * inverse * mpmath.matrix(y))
        expected = [float(mpmath.norm(scores[row, :])) for row in range(4)]
    np.testing.assert_allclose(found, expected, 1e-8)


@pytest.mark.parametrize("rows", [900, 40_000])
def test_what_the_effects_explain_is_aliased(rows):
    table = panel(rows, rows // 6).assign(age=lambda rows: rows.year - 1950 - rows.unit % 30 / 7)
    formula = "y ~ fixed + x + age + z | unit + year + firm"
    with pytest.warns(impreg.ImpregWarning, match='absorbed effects.*"fixed", "age"'):
        found = impreg.fit(formula, table, FLAT, cluster="unit").summary().dropna(subset="ls")
    expected = quiet_fit("y ~ x + z | unit + year + firm", table, cluster="unit").summary()
    np.testing.assert_allclose(found[["ls", "ls_se"]], expected[["ls", "ls_se"]], 1e-8)


@pytest.mark.parametrize(
    "prior",
    [
        impreg.Prior({"x": (0, 0.5), "z": 0}, n0=(50, 400)),
        impreg.Prior({"x": (0, 0.5)}, sd={"x": (0.05, 0.2)}),
    ],
)
def test_the_posterior_is_that_under_dummies(prior):
    table = without_singletons(panel(), ["unit", "year"])
    absorbed = impreg.fit("y ~ x + z | unit + year", table, prior).summary()
    listed = impreg.fit("y ~ x + z + factor(unit) + factor(year)", table, prior).summary()
    pd.testing.assert_frame_equal(absorbed, listed.loc[["x", "z"]], rtol=1e-6)


@pytest.mark.parametrize("heavy", [1e9, 1e12, 1e13])
def test_light_rows_still_link_the_levels_of_heavy_ones(heavy):
    """Each firm has one heavy row, which its effect fits, so the light rows settle the slopes."""
    rng = np.random.default_rng(1)
    table = pd.DataFrame(rng.normal(size=(400, 3)), columns=["x", "z", "y"])
    table = table.assign(unit=np.arange(400) // 4, firm=rng.integers(0, 10, 400), w=1.0)
    table.loc[::40, ["firm", "w"]] = [[firm, heavy] for firm in range(10)]
    found = quiet_fit("y ~ x + z | unit + firm", table, weights="w").summary().ls
    np.testing.assert_allclose(found, by_dummies(table, ["unit", "firm"])[0], 1e-7)


@pytest.mark.parametrize(("small", "large"), [(1, 1), (1e-8, 1), (1e-7, 1e6)])
def test_the_repair_keeps_its_digits_whatever_the_units(small, large):
    table = panel(300, 40)
    table = table.assign(z=table.z * small, w=table.w * large, y=table.y * large)
    formula = "y ~ 0 + x + w + z + fixed + half"
    with pytest.warns(impreg.ImpregWarning, match="negative variance"):
        found = impreg.fit(formula, table, cluster=["year", "kind"]).breakdown().ls_se
    columns = table[["x", "w", "z", "fixed", "half"]].to_numpy()
    with mpmath.workdps(60):
        design, y = mpmath.matrix(columns.tolist()), mpmath.matrix(table.y.tolist())
        inverse = (design.T * design) ** -1 * design.T
        scores = np.array(inverse.T.tolist()) * np.array((y - design * (inverse * y)).tolist())
        covariance = mpmath.zeros(5)
        for names, sign in [(["year"], 1), (["kind"], 1), (["year", "kind"], -1)]:
            for rows in table.groupby(names).indices.values():
                total = mpmath.matrix(scores[rows].sum(axis=0).tolist())
                covariance += sign * total * total.T
        values, vectors = mpmath.eigsy(covariance * 3 / 2 * 299 / 295)
        root = vectors * mpmath.diag([mpmath.sqrt(max(each, 1e-16)) for each in values])
        expected = [float(mpmath.norm(root[row, :])) for row in range(5)]
    np.testing.assert_allclose(found, expected, 1e-8)
