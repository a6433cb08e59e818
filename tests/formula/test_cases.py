"""What lm gives on the recorded cases, and the faults that users of similar tools have met."""

import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from impreg.errors import ImpregError
from tests.formula.support import Pieces, X, Y, everything, frames_of, predicted
from tests.support import CASES

RECORDED = json.loads((CASES / "formulas.json").read_text())
DATA = pd.read_csv(CASES / "formulas.csv", parse_dates=["day"])


def solve(frames, estimable=slice(None)):
    """Coefficients and residuals, by plain least squares on the rows that count."""
    rows = everything(frames)
    rows = rows[rows[:, -1] > 0]
    roots = np.sqrt(rows[:, -1])
    columns = rows[:, :-3][:, estimable] * roots[:, None]
    response = (rows[:, -3] - rows[:, -2]) * roots
    norms = np.linalg.norm(columns, axis=0)
    coefficients = np.linalg.lstsq(columns / norms, response)[0] / norms
    return coefficients, response - columns @ coefficients


@pytest.mark.parametrize(
    "table", [DATA, Pieces(DATA, 7), CASES / "formulas.csv"], ids=["memory", "pieces", "file"]
)
@pytest.mark.parametrize("case", RECORDED, ids=lambda case: case["formula"])
def test_recorded_case(case, table):
    frames = frames_of(case["formula"], table, case["weights"])
    assert list(frames.design.column_names()) == list(case["coefficients"])
    expected = np.array(list(case["coefficients"].values()), dtype=float)
    estimable = ~np.isnan(expected)
    coefficients, residuals = solve(frames, estimable)
    assert_allclose(coefficients, expected[estimable], rtol=1e-9)
    assert len(residuals) == case["nobs"]
    sigma = np.sqrt(residuals @ residuals / (len(residuals) - len(coefficients)))
    assert sigma == pytest.approx(case["sigma"], rel=1e-9)
    offset = DATA.u[:4] if "offset(u)" in case["formula"] else 0
    predictions = predicted(frames, DATA[:4])[:, estimable] @ coefficients + offset
    assert_allclose(predictions, np.array(case["predict_rows_1_to_4"], dtype=float), rtol=1e-9)


@pytest.mark.parametrize(
    ("formula", "values", "expected"),
    [
        ("y ~ I(v^2)", X, [1.4745763, 0.1445334]),
        ("y ~ I(v^2)", np.arange(20, 80, 10, dtype=np.int8), [1.033909955, 0.001136442]),
        ("y ~ v", pd.Categorical(list("bcbcbc"), list("abc")), [2.333333, 2.666667]),
        (
            "y ~ v",
            pd.Categorical(["lo", "mid", "hi"] * 2, ["lo", "mid", "hi"], ordered=True),
            [3.6666667, 1.0606602, 0.2041241],
        ),
        ("y ~ scale(v)", [1, 2, None, 4, 5, 6], [4.0, 2.049532]),
    ],
)
def test_known_fault(formula, values, expected):
    assert_allclose(solve(frames_of(formula, {"y": Y, "v": values}))[0], expected, rtol=1e-6)


def test_a_row_of_weight_zero_does_not_count():
    coefficients, residuals = solve(frames_of("y ~ x", {"y": Y, "x": X}, [1, 1, 0, 1, 1, 1]))
    assert len(residuals) == 5
    assert_allclose(coefficients, [0.4418605, 0.9883721], rtol=1e-6)


def test_a_missing_row_stays_in_a_prediction():
    frames = frames_of("y ~ x", {"y": Y, "x": X})
    predictions = predicted(frames, {"x": [1, None, 3]}) @ solve(frames)[0]
    assert_allclose(predictions, [1.095238, np.nan, 3.152381], rtol=1e-6)


def test_an_unseen_level_is_named_with_its_column():
    frames = frames_of("y ~ arm", {"y": Y, "arm": list("ababab")})
    with pytest.raises(ImpregError, match='"arm" has the level "z"'):
        predicted(frames, {"arm": ["a", "z"]})
