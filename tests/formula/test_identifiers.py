"""Long numbers that name groups are kept apart, or refused."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from impreg.errors import ImpregError
from tests.formula.support import Pieces, Y, frames_of, matrix, names, predicted

LONG = [10**17 + 2, 10**17 + 1, 5] * 2


@pytest.mark.parametrize("function", ["factor", "as.factor", "as.character"])
@pytest.mark.parametrize("size", [2, 6])
def test_long_integers_are_different_levels(function, size):
    data = {"y": Y, "id": np.array(LONG)}
    frames = frames_of(f"y ~ 0 + {function}(id)", Pieces(data, size))
    (variable,) = frames.design.variables
    assert set(variable.levels) == set(map(str, LONG))
    expected = np.array([[str(each) == level for level in variable.levels] for each in LONG])
    assert_array_equal(predicted(frames, data), expected)
    if function != "as.character":
        assert_array_equal(predicted(frames, {"id": list(map(str, LONG))}), expected)


def test_long_integers_sort_by_value_and_keep_rs_label_where_it_is_exact():
    ids = np.array([2**64 - 1, 10**17 + 1, 10**17] * 2, dtype=np.uint64)
    (variable,) = frames_of("y ~ factor(id)", {"y": Y, "id": ids}).design.variables
    assert variable.levels == ("1e+17", "100000000000000001", "18446744073709551615")


def test_sixteen_digits_fit_in_a_double():
    data = {"y": Y, "id": [1e15 + 2, 1e15 + 1, np.nan] * 2}
    assert names("y ~ factor(id)", data)[1:] == ["factor(id)1000000000000002"]
    assert_array_equal(matrix("y ~ factor(id)", data)[:3, 1], [1, 0, np.nan])


def test_fractions_that_print_alike_are_one_level_as_in_r():
    data = {"y": Y, "dose": [0.3, 0.1 + 0.2, 1] * 2}
    assert names("y ~ 0 + factor(dose)", data) == ["factor(dose)0.3", "factor(dose)1"]


def test_numbers_that_have_lost_digits_are_refused():
    with pytest.raises(ImpregError, match="may have lost their last digits"):
        frames_of("y ~ factor(id)", {"y": Y, "id": np.array(LONG, dtype=float)})


@pytest.mark.parametrize("holder", ["list", "nullable", "file"])
def test_no_reader_merges_long_integers_silently(holder, tmp_path):
    data = {"y": Y, "id": LONG}
    if holder != "list":
        data = pd.DataFrame({"y": Y, "id": pd.array([*LONG[:5], None], dtype="Int64")})
    if holder == "file":
        data.to_csv(tmp_path / "ids.csv", index=False)
        data = tmp_path / "ids.csv"
    with pytest.raises(ImpregError, match="Give identifiers as text"):
        frames_of("y ~ factor(id)", data)
