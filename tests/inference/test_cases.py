"""Answers found by brute force over each set of priors."""

import json

import pytest

import impreg
from tests.support import CASES

ALL = json.loads((CASES / "bounds.json").read_text())


def fit_of(case):
    sigma = case["sigma"]
    return impreg.fit_matrix(
        case["X"],
        case["z"],
        impreg.Prior(**case["prior"]),
        names=case["names"],
        sigma=impreg.InverseGamma(**sigma) if isinstance(sigma, dict) else sigma,
        weights=case.get("weights"),
    )


def assert_matches(found, expected):
    for name, value in expected.items():
        if isinstance(value, dict):
            assert_matches(found.loc[name], value)
        elif isinstance(value, str) and value != "inf":
            assert found[name] == value, name
        else:
            assert found[name] == pytest.approx(float(value), rel=1e-7, abs=1e-9), name


@pytest.mark.parametrize("case", ALL, ids=lambda case: case["name"])
def test_every_value(case):
    fit, level, threshold = fit_of(case), case["level"], case["threshold"]
    for method, expected in case["expected"].items():
        if method == "probability":
            assert fit.probability(**case[method]) == pytest.approx(tuple(expected), abs=1e-9)
        elif method == "joint_conflict":
            assert_matches(fit.joint_conflict(level), expected)
        elif method == "lincom":
            assert_matches(fit.lincom(case[method], level, threshold), expected)
        else:
            assert_matches(getattr(fit, method)(level, threshold), expected)
