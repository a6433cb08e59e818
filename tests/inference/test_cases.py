"""Answers found by brute force over each set of priors."""

import json

import pytest

import impreg
from tests.support import CASES

CONJUGATE = json.loads((CASES / "bounds.json").read_text())
BY_SD = json.loads((CASES / "sd-bounds.json").read_text().replace('"inf"', "Infinity"))
WITHOUT_UNITS = ("prob_lower", "prob_upper")


def fit_of(case, **changes):
    sigma = changes.pop("sigma", case["sigma"])
    return impreg.fit_matrix(
        case["X"],
        case["z"],
        impreg.Prior(**case["prior"], **changes),
        names=case["names"],
        sigma=impreg.InverseGamma(**sigma) if isinstance(sigma, dict) else sigma,
        weights=case.get("weights"),
    )


def assert_matches(found, expected, is_searched):
    for name, value in expected.items():
        if isinstance(value, dict):
            assert_matches(found.loc[name], value, is_searched)
        elif isinstance(value, str) and value != "inf":
            assert found[name] == value, name
        elif is_searched:
            unit = 1 if name in WITHOUT_UNITS else expected["sd_lower"]
            assert found[name] == pytest.approx(float(value), abs=1e-5 * unit), name
        else:
            assert found[name] == pytest.approx(float(value), rel=1e-7, abs=1e-9), name


def assert_every_value(fit, case, is_searched=False):
    level, threshold = case["level"], case["threshold"]
    for method, expected in case["expected"].items():
        if method == "probability":
            found = fit.probability(**case[method])
            assert found == pytest.approx(tuple(expected), abs=1e-5 if is_searched else 1e-9)
        elif method == "joint_conflict":
            assert_matches(fit.joint_conflict(level), expected, is_searched)
        elif method == "lincom":
            assert_matches(fit.lincom(case[method], level, threshold), expected, is_searched)
        else:
            assert_matches(getattr(fit, method)(level, threshold), expected, is_searched)


@pytest.mark.parametrize("case", CONJUGATE, ids=lambda case: case["name"])
def test_the_conjugate_model(case):
    changes = {}
    if "sd" in case["prior"]:
        changes = {"vary": "together", "sigma": case["sigma"] or "residuals"}
    assert_every_value(fit_of(case, **changes), case)


@pytest.mark.parametrize("case", BY_SD, ids=lambda case: case["name"])
def test_priors_by_sd(case):
    is_searched = not isinstance(case["sigma"], float | str)
    assert_every_value(fit_of(case), case, is_searched)
