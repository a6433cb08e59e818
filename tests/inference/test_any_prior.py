"""Whatever is passed as a prior, the answer is ordered finite bounds or an ImpregError."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

import impreg
from tests.fuzzing import anything, numbers, seeded

DATA = {"y": [1, 3, 2, 5, 4, 7], "x": [1, 2, 3, 4, 5, 6], "u": [0, 1, 1, 0, 5, 0]}

sizes = st.floats(-60, 60).map(lambda power: 10**power) | st.floats(0, 9)
signed = st.tuples(sizes, st.sampled_from([-1, 1])).map(np.prod)


def ranges(ends):
    return ends | st.lists(ends, min_size=2, max_size=2).map(sorted)


def named(values):
    return st.fixed_dictionaries({"x": values, "u": values})


well_formed = st.one_of(
    st.fixed_dictionaries({"mean": named(ranges(signed)), "n0": ranges(sizes)}),
    st.fixed_dictionaries(
        {"mean": named(ranges(signed)), "sd": named(ranges(sizes | st.just(np.inf)))}
    ),
    st.fixed_dictionaries(
        {
            "mean": named(ranges(signed)),
            "n0": ranges(sizes),
            "precision": st.tuples(sizes, sizes).map(np.diag),
        }
    ),
)
ill_formed = st.fixed_dictionaries(
    {"mean": anything | named(numbers)},
    optional=dict.fromkeys(("n0", "sd", "precision", "source"), anything),
)
sigmas = st.sampled_from([None, "residuals"]) | sizes | st.just(impreg.InverseGamma(1, 1))


@seeded
@given(well_formed | ill_formed, sigmas)
def test_any_prior(arguments, sigma):
    try:
        fit = impreg.fit("y ~ x + u", DATA, impreg.Prior(**arguments), sigma=sigma)
    except impreg.ImpregError as error:
        assert str(error)
        return
    table = fit.summary()
    chain = table[["ci_lower", "mean_lower", "mean_upper", "ci_upper"]].to_numpy()
    assert np.isfinite(chain).all()
    assert (np.diff(chain) >= -1e-9 * np.abs(chain).max(axis=1, keepdims=True)).all()
    assert not fit.prior_sensitivity().loc[list(fit.bounded), :"tipping_n0"].isna().any(axis=None)
    assert 0 <= fit.joint_conflict().p_strongest <= 1
    assert "x" in str(fit)
