"""Random formulas and tables against live lm. IMPREG_FORMULA_SEEDS=first:last runs others."""

import json
import os
import re
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from impreg.design.recipe import Recipe
from impreg.errors import ImpregError
from tests.formula.generator import FORGETFUL, random_formula, random_table
from tests.formula.support import Pieces, everything, frames_of, predicted
from tests.support import run_r

SEEDS = range(*map(int, os.environ.get("IMPREG_FORMULA_SEEDS", "0:200").split(":")))
pytestmark = pytest.mark.filterwarnings("ignore::impreg.errors.ImpregWarning")


def make_case(seed):
    random = np.random.default_rng(seed)
    data = random_table(random)
    # Stretched, so that splines extrapolate.
    new = data.dropna()[:8].assign(x=lambda rows: rows.x**2 / 4, u=lambda rows: rows.u * 3)
    return random_formula(random), data, new, "w" if random.random() < 0.3 else None


def as_lists(data):
    data = data.assign(day=data.day.astype(str)).astype(object)
    return data.where(data.notna(), None).to_dict("list")


@pytest.fixture(scope="module")
def answers(tmp_path_factory):
    cases = [
        {"formula": formula, "data": as_lists(data), "new": as_lists(new), "weighted": bool(w)}
        for formula, data, new, w in map(make_case, SEEDS)
    ]
    path = tmp_path_factory.mktemp("lm") / "cases.json"
    path.write_text(json.dumps(cases))
    script = Path(__file__).with_name("oracle.R").read_text()
    return dict(zip(SEEDS, json.loads(run_r(script, path)), strict=True))


def assert_same_columns(ours, theirs):
    theirs = np.array(theirs, dtype=float).reshape(ours.shape).copy()
    theirs[np.isnan(theirs).any(axis=1)] = np.nan
    sizes = np.nanmax(np.abs(theirs), axis=0, initial=1e-3)
    assert_allclose(ours / sizes, theirs / sizes, rtol=0, atol=1e-9)


def test_most_cases_are_ones_that_lm_accepts(answers):
    assert sum("error" in answer for answer in answers.values()) < len(answers) / 10


@pytest.mark.parametrize("seed", SEEDS)
def test_names_rows_and_numbers_are_lms(seed, answers):
    formula, data, new, weights = make_case(seed)
    answer = answers[seed]
    if "error" in answer or len(answer["names"]) > 5000:
        with pytest.raises(ImpregError):
            frames_of(formula, data, weights)
        return
    for table in (Pieces(data, 9), data):
        frames = frames_of(formula, table, weights)
        assert list(frames.design.column_names()) == answer["names"], formula
        rows = everything(frames)
        kept = np.flatnonzero(~np.isnan(rows[:, -1]))
        assert kept.tolist() == answer["rows"], formula
        assert_same_columns(rows[kept, :-3], answer["matrix"])
        assert_same_columns(rows[kept, -3:-2], answer["response"])
        assert_same_columns(rows[kept, -2:-1], answer["offset"] or np.zeros(len(kept)))

    few = kept[:3]
    assert_same_columns(predicted(frames, data.iloc[few]), rows[few, :-3])
    variables = [variable.name for variable in frames.design.variables]
    # R's predictions also go wrong when the response is on the right.
    sound = not re.search(r"~.*\by\b", formula) and not any(each in formula for each in FORGETFUL)
    if answer["new"] and sound:
        predvars = tuple(answer["predvars"][name] for name in variables)
        from_r = Recipe(predvars, frames.recipe.offsets, frames.recipe.kinds)
        for recipe in (frames.recipe, from_r):
            assert_same_columns(predicted(frames, new, recipe), answer["new"])
