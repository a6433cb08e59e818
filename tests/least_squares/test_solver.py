"""Every way of summing the rows gives the answer of a plain dense solve."""

import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import reduce

import numpy as np
import pandas as pd
import pytest
from threadpoolctl import threadpool_info

import impreg
from impreg.design.columns import design_matrix
from impreg.design.model_frame import ModelFrame, SingleFrame
from impreg.design.rows import take_rows
from impreg.design.structure import Contrasts, Design, FactorVariable, NumericVariable, Part, Term
from impreg.fitted import inference_of
from impreg.least_squares import solve_least_squares, solver


@dataclass
class Pieces:
    frames: list

    @property
    def design(self):
        return self.frames[0].design

    def head(self):
        return self.frames[0]

    def reduce(self, work, merge):
        return reduce(merge, map(work, self.frames))


def random_frame(rows, intercept=True, weighted=True, seed=0):
    rng = np.random.default_rng(seed)
    mixed = Contrasts(tuple("abcdefghi"), tuple(map(tuple, rng.normal(size=(10, 9)))))
    variables = (
        FactorVariable("g", tuple(map(str, range(12)))),
        NumericVariable("x"),
        FactorVariable("h", tuple(map(str, range(10))), mixed),
        FactorVariable("a", ("p", "q", "r")),
    )
    parts = [(Part(0, not intercept),), (Part(1),), (Part(2),), (Part(3),), (Part(1), Part(3))]
    terms = tuple(Term(str(index), each) for index, each in enumerate(parts))
    design = Design("y", "(Intercept)" if intercept else None, variables, terms)
    g, h, a = (rng.integers(0, levels, rows, dtype=np.int8) for levels in (12, 10, 3))
    g, x = np.sort(g), rng.normal(5, 2, rows)
    y = 3 * x + g + rng.normal(size=rows)
    if not weighted:
        return ModelFrame(design, rows, (g, x, h, a), y)
    weights = rng.integers(0, 4, rows).astype(float)
    for values in (x, y, weights, h, a):
        values[rng.integers(0, rows, rows // 50)] = np.nan if values.dtype == float else -1
    return ModelFrame(
        design, rows, (g, x, h, a), y, weights, rng.normal(size=rows), rng.random(rows) < 0.01
    )


def assert_solves(frames, frame):
    x, z = design_matrix(frame), frame.response - (0 if frame.offset is None else frame.offset)
    weights = np.ones(frame.rows) if frame.weights is None else frame.weights
    complete = ~np.isnan(x.sum(axis=1) + z + weights)
    used = complete & (weights > 0)
    x, z = x[used] * np.sqrt(weights[used, None]), z[used] * np.sqrt(weights[used])
    solved, counts = solve_least_squares(frames, 1e-7)
    expected, rss = np.linalg.lstsq(x, z)[:2]
    np.testing.assert_allclose(solved.coefficients, expected, rtol=1e-9, atol=1e-11)
    np.testing.assert_allclose(solved.root @ solved.root.T, np.linalg.inv(x.T @ x), 1e-7, 1e-12)
    assert solved.rss == pytest.approx(rss[0], rel=1e-12)
    assert (counts.used, counts.missing) == (used.sum(), (~complete).sum())
    assert counts.zero_weight == (complete & ~used).sum()


@pytest.mark.parametrize("rows", [200, 70_000])
@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("weighted", [True, False])
@pytest.mark.parametrize("householder_only", [True, False])
def test_agrees_with_a_dense_solve(rows, intercept, weighted, householder_only, monkeypatch):
    if householder_only:
        monkeypatch.setattr(solver, "trusted_triangle", lambda *_: None)
    elif rows > 200:
        monkeypatch.setattr(solver, "_reduce_by_householder", None)  # these data are well behaved
    frame = random_frame(rows, intercept, weighted)
    assert_solves(SingleFrame(frame), frame)


@pytest.mark.parametrize("cuts", [[0, 0, 5, 3000], [1, 2999, 3000, 3000], [4000]])
def test_pieces_merge_to_the_whole(cuts):
    frame = random_frame(6000)
    pieces = [take_rows(frame, part) for part in np.split(np.arange(6000), cuts)]
    assert_solves(Pieces(pieces), frame)


def test_bits_depend_on_neither_cores_nor_other_threads(monkeypatch):
    frames = SingleFrame(random_frame(600_000))
    threads = [pool["num_threads"] for pool in threadpool_info()]
    with ThreadPoolExecutor(3) as pool:
        results = list(pool.map(lambda _: solve_least_squares(frames, 1e-7)[0], range(3)))
    monkeypatch.setattr(os, "cpu_count", lambda: 1)
    alone = solve_least_squares(frames, 1e-7)[0]
    for result in results:
        assert result.root.tobytes() == alone.root.tobytes()
        assert (result.coefficients.tobytes(), result.rss) == (
            alone.coefficients.tobytes(),
            alone.rss,
        )
    assert [pool["num_threads"] for pool in threadpool_info()] == threads


def nested_table(rows, wobble):
    """`u` is a mix of other columns but for `wobble`, and each region is a group of levels of g."""
    rng = np.random.default_rng(1)
    g, x, v = rng.integers(0, 30, rows), rng.normal(50, 1, rows), rng.normal(size=rows)
    u = 3 * x - (g == 4) + wobble * rng.normal(size=rows)
    y = np.where(rng.random(rows) < 0.01, np.nan, x + v + g % 3 + rng.normal(size=rows))
    return {"y": y, "g": g, "region": g // 10, "x": x, "u": u, "v": v, "w": rng.random(rows)}


@pytest.mark.filterwarnings("ignore::impreg.ImpregWarning")
@pytest.mark.parametrize(
    ("wobble", "aliased", "needs_householder"), [(0, 3, False), (1e-6, 3, True), (1e-4, 2, True)]
)
def test_collinear_columns_match_householder(wobble, aliased, needs_householder, monkeypatch):
    def fit():
        formula, prior = "y ~ factor(region) + factor(g) + x + u + v", impreg.Prior({"v": 0}, 9)
        return impreg.fit(formula, nested_table(40_000, wobble), prior, weights="w")

    calls, triangulate = [], solver.triangulate_by_level
    monkeypatch.setattr(
        solver, "triangulate_by_level", lambda *args: calls.append(1) or triangulate(*args)
    )
    found = fit()
    assert (len(found.aliased), bool(calls)) == (aliased, needs_householder)
    monkeypatch.setattr(solver, "trusted_triangle", lambda *_: None)
    expected = fit()
    pd.testing.assert_frame_equal(found.summary(), expected.summary(), rtol=1e-8)
    involved = [
        inference_of(each).data.least_squares.dependencies != 0 for each in (found, expected)
    ]
    assert np.array_equal(*involved)
