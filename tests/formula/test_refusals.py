"""Bad formulas get one clear error, and no text gets any other exception."""

import contextlib
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from impreg import limits
from impreg.errors import ImpregError
from impreg.formula.functions.catalogue import FUNCTIONS
from tests.formula.generator import random_table
from tests.formula.support import Pieces, everything, frames_of, names, predicted

DATA = random_table(np.random.default_rng(0), 30).assign(
    one="only", none=np.nan, moment=lambda rows: rows.day + np.timedelta64(90, "m")
)
quiet = pytest.mark.filterwarnings("ignore::impreg.errors.ImpregWarning")


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        (None, "formula must be text"),
        ("~ x", "must have a response"),
        ("y ~ x ~ u", 'one "~"'),
        ("y = x", 'reads "y ~ x"'),
        ("y ~ x +", "missing at its end"),
        ("y ~ my x", "backticks"),
        ("y ~ `my x", "never closed"),
        ("y ~ data$x", "without its table"),
        ("y ~ xx", 'No column "xx"'),
        ("y ~ 0", "no coefficients"),
        ("y ~ 2 * x", "inside I()"),
        ("y ~ x^0.5", "I(x^0.5)"),
        ("y ~ I(1 < x < 2)", '"&"'),
        ("y ~ C(g)", "write factor(g)"),
        ("y ~ np.log(x)", "Write log()"),
        ("y ~ x + (1 | g)", "random effects"),
        ("y ~ (x | g)", "random effects"),
        ("y ~ x + (x || g)", "pass an lmer fit"),
        ("y ~ x:(0 + x | g / x)", "pass an lmer fit"),
        ("y ~ system('ls')", 'cannot call "system"'),
        ("y ~ I(__import__('os'))", "unexpected"),
        ("y ~ x - tan(u)", "allowed are: I, log,"),
        ("y ~ ns(x, knots = eval(1))", 'cannot call "eval"'),
        ("y ~ evil::log(x)", 'cannot call "evil::log"'),
        ("y ~ I(x - mean(x))", "scale(x, scale = FALSE)"),
        ("y ~ log()", "lacks an argument"),
        ("y ~ log(x, power = 2)", 'unknown argument "power"'),
        ("y ~ log(g)", '"log(g)" needs numbers, but got text'),
        ("y ~ I(day * 2)", "got dates"),
        ("y ~ I(day > '1/2/2024')", "2024-09-30"),
        ("y ~ I(moment - moment)", "no fixed unit"),
        ("y ~ I(f > 's')", "no meaning"),
        ("y ~ I(o > 'nope')", "not one of them"),
        ("y ~ I(g == low)", 'No column "low"'),
        ("y ~ I(2)", "is a constant"),
        ("y ~ ifelse(flag, f, 'none')", "as.character()"),
        ("g ~ x", "is the response and must hold numbers"),
        ("poly(y, 2) ~ x", "single column"),
        ("y ~ offset(g)", "is an offset"),
        ("y ~ one", 'only the level "only"'),
        ("y ~ g + none", "no row is complete"),
        ("y ~ relevel(f, 'nope')", 'no level "nope"'),
        ("y ~ relevel(f, s)", "text in quotes"),
        ("y ~ relevel(k, 2)", "relevel(factor("),
        ("y ~ factor(k, labels = c('a', 'b'))", "2 labels for 4 levels"),
        ("y ~ factor(k, c(1, 1))", "same level twice"),
        ("y ~ poly(gap, 2)", "no missing values"),
        ("y ~ poly(k, 4)", "more distinct values"),
        ("y ~ poly(x, u)", 'constant where it has "u"'),
        ("y ~ poly(x, 1e9)", "whole number from 1 to"),
        ("y ~ scale(0 * x)", "all the values are equal"),
        ("y ~ scale(x / 0)", "infinite"),
        ("y ~ ns(x, 1e9)", "whole number"),
        ("y ~ ns(x, knots = 100)", "between the boundary knots"),
        ("y ~ ns(k, knots = c(2, 4))", "below the upper boundary"),
        ("y ~ ns(pmax(x, 8), 2)", "so many values tie"),
    ],
)
def test_message(formula, message):
    with pytest.raises(ImpregError, match=re.escape(message)):
        everything(frames_of(formula, DATA))


@pytest.mark.parametrize(
    "formula",
    [
        "y ~ (.)^20",
        "y ~ " + "*".join(f"I(x + {each})" for each in range(40)),
        "y ~ " + "(" * 5000 + "x" + ")" * 5000,
        "y ~ " + "-" * 5000 + "x",
        "y ~ I(" + "x^" * 5000 + "x)",
        "y ~ x" + " + x" * limits.MAX_FORMULA_LENGTH,
        "y ~ ns(x, 100):ns(u, 100)",
    ],
    ids=range(7),
)
def test_past_a_limit(formula):
    with pytest.raises(ImpregError, match="limit"):
        frames_of(formula, DATA)


@pytest.mark.parametrize("rows", [500, 20_000])
@pytest.mark.parametrize("term", ["code", "factor(y)"])
def test_an_identifier_is_no_factor(term, rows):
    data = {"y": np.arange(rows), "code": [f"P{row}" for row in range(rows)]}
    for table in (data, Pieces(data, 300)):
        with pytest.raises(ImpregError, match="identifie"):
            frames_of(f"y ~ {term}", table)
    assert names("y ~ . - code", data) == ["(Intercept)"]


def test_a_long_formula_is_not_a_deep_one():
    columns = [f"x{place}" for place in range(2000)]
    data = dict.fromkeys(["y", *columns], np.arange(3.0))
    assert names("y ~ 0 + " + " + ".join(columns), data) == columns
    total = everything(frames_of(f"y ~ I({' + '.join(columns)})", Pieces(data, 2)))[:, 1]
    assert total.tolist() == [0, 2000, 4000]


def test_the_deepest_formula_fits_and_predicts():
    pairs = (limits.MAX_NESTING - 1) // 2
    formula = "y ~ " + "as.numeric(factor(" * pairs + "k" + "))" * pairs
    frames = frames_of(formula, Pieces(DATA, 30))
    assert predicted(frames, DATA)[:, 1].tolist() == DATA.k.tolist()


def result_or_refusal(formula):
    with contextlib.suppress(ImpregError):
        frames = frames_of(formula, DATA)
        rows = everything(frames)
        assert rows.shape == (len(DATA), len(frames.design.column_names()) + 3)
        return frames, rows
    return None


@quiet
@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.text() | st.text("xgy01.eL+-*/:^%in()~,=!<&|`'\\u \n"))
def test_any_text_gives_a_result_or_a_refusal(text):
    for formula in (text, f"y ~ {text}", f"y ~ I({text})"):
        result_or_refusal(formula)


LEAVES = [
    *("x", "k", "i", "g", "f", "o", "flag", "day", "moment", "gap", "none", "one", "x", "k"),
    *("0", "1", "2", "3L", "-1", "1e308", "1e-320", "Inf", "NaN", "NA", "NULL", "T", "FALSE"),
    *("'low'", "''", "'2024-10-01'", "c()", "c(2, 5)", "c('s', NA)", "1:3", "."),
]
SIGNS = ["+", "-", "*", "/", "^", "%%", "%/%", "%in%", ":", "==", "<", "&", "|"]


def nonsense(random, depth):
    chance = random.random()
    if depth == 0 or chance < 0.15:
        return random.choice(LEAVES)
    if chance < 0.22:
        return random.choice(["-", "!"]) + nonsense(random, depth - 1)
    if chance < 0.45:
        return f"({nonsense(random, depth - 1)} {random.choice(SIGNS)} {nonsense(random, 0)})"
    name = random.choice(list(FUNCTIONS))
    arguments = [nonsense(random, depth - 1) for _ in range(FUNCTIONS[name].required)]
    for parameter in FUNCTIONS[name].settings + FUNCTIONS[name].named:
        if random.random() < 0.3:
            arguments.append(f"{parameter} = {nonsense(random, 0)}")
    return f"{name}({', '.join(arguments + [nonsense(random, 0)] * (random.random() < 0.1))})"


@quiet
@pytest.mark.parametrize("seed", range(3))
def test_any_expression_is_refused_or_is_the_same_in_chunks_and_in_prediction(seed):
    random = np.random.default_rng(seed)
    accepted = 0
    for _ in range(600):
        formula = f"x ~ I({nonsense(random, random.integers(1, 4))})"
        if not (result := result_or_refusal(formula)):
            continue
        accepted += 1
        frames, rows = result
        kept = ~np.isnan(rows[:, -1])
        close = {"rtol": 1e-7, "atol": 1e-7, "err_msg": formula}
        np.testing.assert_allclose(everything(frames_of(formula, Pieces(DATA, 11))), rows, **close)
        np.testing.assert_allclose(predicted(frames, DATA[kept]), rows[kept, :-3], **close)
    assert accepted > 60
