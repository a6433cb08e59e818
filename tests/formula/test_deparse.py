"""Parsing and deparsing, against live R."""

import json

import numpy as np
import pytest

from impreg.formula.syntax.deparse import as_character, deparse
from impreg.formula.syntax.nodes import Constant
from impreg.formula.syntax.parser import parse
from tests.formula.support import column
from tests.support import run_r

ATOMS = [
    *("x", "Solar.R", ".a", "`my x`", "`x`", "`if`", "`2a`", "`_a`", r"`a\`b`", "年齢", "é", "आयु"),
    *("1", "1.0", ".5", "5.", "1e5", "1E-4", "1e15", "100000L", "0x1F", "0.0001234", "123456.7e10"),
    *("0.1234567890123456789", "TRUE", "T", "NA", "NA_real_", "Inf", "NULL", "1e999"),
    *("'a'", '"it\'s"', "'say \"x\"'", r"'\\'", r"'\t\n'", r"'\u00e9'", r"'\x41\101'", "''"),
]
SIGNS = ["+", "-", "*", "/", "^", "**", "%%", "%/%", "&", "|", ">"]


def expression(random, atoms, signs, depth):
    def inner():
        return expression(random, atoms, signs, depth - 1)

    chance = random.random()
    if depth == 0:
        return random.choice(atoms)
    if chance < 0.2:
        return random.choice(["-", "+", "!"]) + inner()
    if chance < 0.3:
        return random.choice(["({})", "abs( {} )", "log(base=2,abs({}))"]).format(inner())
    sign = random.choice(signs)
    return f"({inner()} {sign}{inner()})" if sign == ">" else f"{inner()}{sign}{inner()}"


def from_r(function, values, tmp_path):
    path = tmp_path / "values.json"
    path.write_text(json.dumps(values))
    script = f"""
    results <- lapply(jsonlite::fromJSON(commandArgs(TRUE)), {function})
    cat(jsonlite::toJSON(results, digits = I(17), na = "null"))
    """
    return json.loads(run_r(script, path))


def test_labels_are_rs(tmp_path):
    random = np.random.default_rng(1)
    signs = [*SIGNS, "%in%", ":"]
    texts = [f"f({expression(random, ATOMS, signs, depth)})" for depth in [0, 1, 2, 3] * 150]
    expected = from_r("function(text) labels(terms(reformulate(text)))", texts, tmp_path)
    assert [[deparse(parse(text, 1000, 50))] for text in texts] == expected


def test_precedence_and_missing_values_are_rs(tmp_path):
    random = np.random.default_rng(2)
    texts = [f"({expression(random, ['a', 'b', '2'], SIGNS, 2)}) + 0 * z" for _ in range(600)]
    data = {"a": [3, -2, 0, np.nan, np.nan, 1], "b": [2, 4, np.nan, 0, 1, -1], "z": [0] * 6}
    data_in_r = "list(a = c(3, -2, 0, NA, NA, 1), b = c(2, 4, NA, 0, 1, -1), z = rep(0, 6))"
    expected = from_r(f"function(text) eval(str2lang(text), {data_in_r})", texts, tmp_path)
    for text, values in zip(texts, expected, strict=True):
        ours = column(text, **data)
        ours[np.isinf(ours)] = np.nan  # JSON has neither
        np.testing.assert_allclose(ours, np.array(values, dtype=float), atol=1e-12, err_msg=text)


def test_numbers_are_labelled_as_r_labels_them(tmp_path):
    random = np.random.default_rng(3)
    numbers = [
        float(f"{random.normal():.{random.integers(0, 13)}f}e{random.integers(-20, 20)}")
        for _ in range(2000)
    ] + [0.1 + 0.2, 1 / 3, 1e5, 100001.0, 1e15 + 2, -0.0]
    texts = [number.hex() for number in numbers]
    expected = from_r("function(text) as.character(as.numeric(text))", texts, tmp_path)
    assert [[as_character(number)] for number in numbers] == expected


@pytest.mark.parametrize("value", [0.1 + 0.2, 1 / 3, 5e-324, 1e15 + 2, 7, 'a"\\\n\x01\u2028'])
def test_an_exact_constant_reads_back(value):
    again = parse(deparse(Constant(value), exact=True), 100, 5).value
    assert (again, type(again)) == (value, type(value))
