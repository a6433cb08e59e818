"""New rows are coded as the fit's rows were."""

import datetime as dt

import msgspec
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import impreg
from impreg.data import open_table
from impreg.design.recipe import Recipe
from impreg.errors import ImpregError
from impreg.formula import prediction_frames
from tests.formula.support import X, Y, everything, frames_of, matrix, predicted

DATA = {
    "y": Y,
    "x": X,
    "dose": [1, 2, 100_000] * 2,
    "code": ["01", "02", "10"] * 2,
    "flag": [True, False] * 3,
    "grade": pd.Categorical(["lo", "hi"] * 3, ["lo", "hi"], ordered=True),
    "day": [dt.date(2024, 1, day) for day in X],
    "T": X,
}


@pytest.mark.parametrize(
    ("term", "new"),
    [
        ("factor(dose)", {"dose": ["1", "2.0", "1e5"]}),
        ("factor(dose)", {"dose": [1.0, 2.0, 1e5]}),
        ("code", {"code": [1, 2, 10]}),
        ("relevel(code, '10')", {"code": [1, 2, 10]}),
        ("code", {"code": pd.Categorical(["01", "02", "10"], ["unused", "10", "02", "01"])}),
        ("flag", {"flag": ["TRUE", "false", "True"]}),
        ("flag", {"flag": [1, 0, 1]}),
        ("grade + as.numeric(grade) + I(grade > 'lo')", {"grade": ["lo", "hi", "lo"]}),
        ("day", {"day": ["2024-01-01", "2024-01-02", "2024-01-03"]}),
        ("day", {"day": pd.date_range("2024-01-01", periods=3, tz="UTC")}),
        ("I(scale(x)^2) + poly(log(x), 2)", {"X": [1, 2, 3]}),
    ],
)
def test_values_whose_meaning_is_plain(term, new):
    assert_allclose(predicted(frames_of(f"y ~ {term}", DATA), new), matrix(f"y ~ {term}", DATA)[:3])


@pytest.mark.parametrize(
    ("term", "new", "message"),
    [
        ("x", {"x": ["1", "2"]}, '"x" held numbers in the fit, but here it holds text'),
        ("x", {"x": [True]}, "holds TRUE and FALSE"),
        ("I(x == 2)", {"x": ["two"]}, "held numbers"),
        ("day", {"day": [3]}, "held dates"),
        ("factor(dose)", {"dose": [3]}, r'"factor\(dose\)" has the level "3"'),
        ("flag", {"flag": [2]}, 'level "2"'),
        ("as.numeric(grade)", {"grade": ["top"]}, '"grade" has the level "top"'),
        ("I(T * x)", {"x": [1]}, 'No column "T"'),
    ],
)
def test_values_that_are_refused(term, new, message):
    with pytest.raises(ImpregError, match=message):
        predicted(frames_of(f"y ~ {term}", DATA), new)


@pytest.mark.parametrize("name", ["x", "code", "flag", "grade", "day"])
def test_a_column_with_nothing_in_it_has_any_type(name):
    rows = predicted(frames_of(f"y ~ {name}", DATA), {name: [None, None]})
    assert len(rows) == 2
    assert np.isnan(rows).all()


def test_offsets_and_weights_are_needed_but_not_the_response_or_what_was_subtracted():
    fitted = frames_of("y ~ offset(x) + offset(2 * x) - code", DATA)
    table = open_table({"x": [1, 2], "w": [5, 7]})
    rows = everything(prediction_frames(fitted.design, fitted.recipe, table, "w"))
    assert_array_equal(rows, [[1, 0, 3, 5], [1, 0, 6, 7]])


def test_a_saved_recipe_gives_the_same_bits():
    formula = "y ~ scale(x / 7) + poly(x / 3, 2) + ns(sqrt(x), 2) + I(x * 0.12345678901234567)"
    frames = frames_of(formula, DATA)
    recipe = msgspec.json.decode(msgspec.json.encode(frames.recipe), type=Recipe)
    assert_array_equal(predicted(frames, DATA, recipe), matrix(formula, DATA))


def test_a_recipe_may_be_spelled_as_r_spells_it():
    frames = frames_of("y ~ bs(x, knots = 3)", DATA)
    text = "bs(x, degree = 3L, knots = c(`50%` = 3), Boundary.knots = c(1L, 6L), intercept = FALSE)"
    assert_array_equal(predicted(frames, DATA, Recipe((text,))), predicted(frames, DATA))


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        (("system('ls')",), 'cannot call "system"'),
        (("I(scale(x)^2)",), "did not keep"),
        (("poly(x, 2, raw = TRUE)",), "does not give the fit's 1 column"),
        (("code",), "holds text"),
        (("x", "x"), "does not match"),
    ],
)
def test_a_recipe_is_not_trusted(variables, message):
    with pytest.raises(ImpregError, match=message):
        predicted(frames_of("y ~ x", DATA), DATA, Recipe(variables))


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
@pytest.mark.parametrize("levels", [("1.10", "1.1"), ("F", "M"), ("01JAN2024", "never")])
def test_what_was_text_in_the_fit_is_text_in_a_file_of_new_rows(tmp_path, levels, suffix):
    rows = {"said": ["yes", "yes", "yes", "no", "no", "no"], "code": levels * 3}
    fit = impreg.fit('I(said == "yes") ~ code', rows, impreg.Prior({"(Intercept)": 0}, 0))
    new, path = pd.DataFrame({"code": [levels[0]] * 2}), tmp_path / f"new{suffix}"
    (new.to_csv if suffix == ".csv" else new.to_excel)(path, index=False)
    assert_allclose(fit.predict(path).mean_lower, 2 / 3)


@pytest.mark.parametrize("term", ["code", "factor(code)", "relevel(code, '2')"])
def test_a_number_that_several_levels_spell_is_refused(term):
    fitted = frames_of(f"y ~ {term}", {"y": Y, "code": ["1.1", "1.10", "2"] * 2})
    assert len(predicted(fitted, {"code": [2]})) == 1
    with pytest.raises(ImpregError, match=r'any of the levels "1\.1", "1\.10"'):
        predicted(fitted, {"code": [2, 1.10]})
