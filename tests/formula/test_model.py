"""Rows, levels, weights and warnings of a fit's model frames."""

import importlib.util

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from impreg.errors import ImpregError, ImpregWarning
from tests.formula.generator import random_table
from tests.formula.support import Pieces, X, Y, column, everything, frames_of, matrix, names
from tests.support import require

DATA = {"y": Y, "x": X, "g": list("bbaacc")}


def test_plain_columns_and_codes_are_not_copied():
    data = {"y": np.array(Y), "x": np.array(X, np.int8), "g": pd.Categorical(DATA["g"])}
    frame = frames_of("y ~ x + g", data).head()
    assert np.shares_memory(frame.response, data["y"])
    assert np.shares_memory(frame.values[0], data["x"])
    assert np.shares_memory(frame.values[1], data["g"].codes)


def test_variables_in_memory_are_computed_once():
    frames = frames_of("y ~ log(x) + g", DATA)
    assert frames.reduce(lambda frame: frame.values[0], max) is frames.head().values[0]


@pytest.mark.parametrize(
    ("formula", "passes"),
    [
        ("y ~ x + log(x) + I(x > 2) + poly(x, 2, raw = TRUE)", 0),
        ("y ~ g + factor(x) + relevel(g, 'c')", 1),
        ("scale(y) ~ poly(x, 3) + ns(x, 2) + bs(x, 4)", 1),
        ("y ~ poly(scale(x), 2) + g", 3),
    ],
)
def test_learners_share_their_passes(formula, passes):
    table = Pieces(DATA, 2)
    frames_of(formula, table)
    assert table.passes == passes


@pytest.mark.parametrize("size", [10**6, 7000])
def test_a_level_counts_only_in_a_complete_row_however_late(size):
    codes = np.resize([-3.0, 2, np.nan], 50_000)
    response = np.ones(len(codes))
    codes[-2:], response[-1] = (10, 7), np.nan
    frames = frames_of("y ~ factor(k)", Pieces({"y": response, "k": codes}, size))
    assert frames.design.variables[0].levels == ("-3", "2", "10")
    assert_array_equal(np.nansum(everything(frames)[:, 1:3], axis=0), [(codes == 2).sum(), 1])


def test_integers_and_doubles_have_rs_labels():
    whole = np.array([100_000, 5] * 3)
    assert names("y ~ factor(k)", {"y": Y, "k": whole})[1] == "factor(k)100000"
    assert names("y ~ factor(k)", {"y": Y, "k": whole * 1.0})[1] == "factor(k)1e+05"
    assert names("y ~ factor(k, c(5, 1e5))", {"y": Y, "k": whole})[1].endswith(")1e+05")


def test_a_subtracted_variable_still_drops_its_missing_rows():
    rows = matrix("y ~ . - note", {"y": Y, "x": X, "note": ["a", None, "c", "d", "e", "f"]})
    assert np.isnan(rows[:, 1]).tolist() == [False, True, False, False, False, False]


def test_a_column_in_another_case_is_one_variable_with_the_dot():
    frames = frames_of("Y~.-G", DATA)
    assert frames.design.column_names() == ("(Intercept)", "x")
    assert (frames.formula, frames.columns) == ("Y ~ . - G", {"Y": "y", "G": "g", "x": "x"})


def test_a_column_comes_before_a_constant_of_its_name():
    assert_allclose(column("pi * t * T", t=[1, 2]), [np.pi, 2 * np.pi])
    assert_allclose(column("pi * T", T=[1, 2], pi=[3, 4]), [3, 8])


def test_membership_is_never_missing():
    assert column("g %in% 'a'", g=["a", None, "b"]).tolist() == [1, 0, 0]
    assert column("x %in% c(2, NA)", x=[1, None, 2]).tolist() == [0, 1, 1]


def test_the_largest_integers_do_not_overflow():
    assert_allclose(column("-(x * x)", x=np.array([2**63], np.uint64)), [-(2.0**126)])


@pytest.mark.parametrize("table", [DATA, Pieces(DATA, 2)], ids=["memory", "streamed"])
def test_nan_drops_its_row_with_one_warning(table):
    with pytest.warns(ImpregWarning, match=r'"log\(x - 2.5\)" is not a number') as caught:
        frames = frames_of("y ~ log(x - 2.5)", table)
        first, _ = everything(frames), everything(frames)
    assert len(caught) == 1
    assert np.isnan(first[:, 1]).tolist() == [True, True, False, False, False, False]


def test_a_nan_that_is_never_used_needs_no_warning():
    assert column("ifelse(x > 0, sqrt(x), 0)", x=[-1, 4]).tolist() == [0, 2]


@pytest.mark.parametrize(
    ("formula", "message", "expected"),
    [
        ("y ~ x**2", r"write I\(x\^2\)", ["x"]),
        ("y ~ y + x", "also on the right", ["x"]),
        ("y ~ x * offset(x)", "interaction with an offset", ["x"]),
        ("y ~ bs(x, 2)", "too small", ["bs(x, 2)1", "bs(x, 2)2", "bs(x, 2)3"]),
    ],
)
def test_a_likely_slip_means_what_it_does_in_r_and_warns(formula, message, expected):
    with pytest.warns(ImpregWarning, match=message):
        assert names(formula, DATA)[1:] == expected


def test_polynomials_splines_and_ordered_factors_are_marked():
    design = frames_of("y ~ poly(x, 1) + I(2 * ns(x, 2)) + ordered(g) + scale(x) + g", DATA).design
    assert [variable.basis for variable in design.variables] == [True, True, True, False, False]


def test_an_array_of_weights_follows_the_chunks():
    weights = [1, 2, 3, 4, 5, np.nan]
    frames = frames_of("y ~ factor(x)", Pieces(DATA, 4), weights)
    assert_array_equal(everything(frames)[:, -1], weights)
    assert "6" not in frames.design.variables[0].levels


@pytest.mark.parametrize("table", [DATA, Pieces(DATA, 4)], ids=["memory", "streamed"])
@pytest.mark.parametrize(
    ("weights", "message"),
    [
        ([1] * 5, "weights has 5 values"),
        ([1] * 7, "weights has 7 values"),
        (list("abcdef"), "must be numbers"),
        ("g", "is the weights and must hold numbers"),
        ("w", 'No column "w"'),
    ],
)
def test_bad_weights(table, weights, message):
    with pytest.raises(ImpregError, match=message):
        everything(frames_of("y ~ x", table, weights))


def test_dask_gives_the_frames_that_memory_does():
    require(importlib.util.find_spec("dask"), "Dask")
    import dask.dataframe

    data = random_table(np.random.default_rng(0), 200).sort_values("g")
    formula = "y ~ g + f + o + flag + factor(k) + poly(x, 2) + ns(gap, 3) + scale(day)"
    spread = dask.dataframe.from_pandas(data, npartitions=5, sort=False)
    weights = np.arange(200)
    assert_allclose(matrix(formula, spread, weights), matrix(formula, data, weights), atol=1e-12)
