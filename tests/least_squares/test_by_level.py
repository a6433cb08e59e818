"""Beside a factor with many levels, the safe way writes no dummies and loses no digits."""

import signal
import threading
import time

import numpy as np
import pandas as pd
import pytest

from impreg.data import open_table
from impreg.design.columns import ColumnMaker, design_matrix
from impreg.design.rows import take_rows
from impreg.formula import model_frames
from impreg.least_squares import row_blocks, solve_least_squares, solver
from impreg.least_squares.anchor import Anchor
from impreg.least_squares.first_guess import first_anchor_by_level
from impreg.least_squares.level_split import split_by_level
from impreg.parallel import in_parallel, stop_if_abandoned
from tests.least_squares.plain_qr import plain_fit
from tests.least_squares.test_solver import Pieces, assert_solves


def level_table(rows, levels):
    rng = np.random.default_rng(4)
    g, (x, z, noise) = rng.integers(0, levels, rows), rng.normal(size=(3, rows))
    table = {"g": pd.Categorical(g), "x": x, "z": z + 3, "y": x + z * np.sin(g) + g + noise}
    table |= {"a": rng.choice(list("pqr"), rows), "yr": rng.integers(1990, 2021, rows) * 1.0}
    return pd.DataFrame(table)


def frame_of(formula, table, weights=None):
    return model_frames(formula, open_table(table), weights).head()


@pytest.mark.parametrize(
    "terms",
    [
        "g",
        "0 + g",
        "0 + g:z",
        "x + z * g",
        "x + g / z",
        "0 + x + g * poly(z, 2)",
        "a * g * x",
        "x + ordered(g) * z",
        "a + z:g:poly(x, 2)",
    ],
)
@pytest.mark.parametrize("is_anchored", [False, True])
def test_every_layout_agrees_with_a_dense_solve(terms, is_anchored, monkeypatch):
    table = level_table(2000, 10)
    table.loc[::37, "z" if "poly(z" not in terms else "x"] = np.nan
    table.loc[::41, "g"] = np.nan
    frame = frame_of(f"y ~ {terms}", table, weights=np.arange(2000) % 4)
    width = design_matrix(frame).shape[1]
    centre, slopes = is_anchored * np.random.default_rng(0).normal(size=(2, width)) / 10
    centre *= (np.arange(width) > 0) * (frame.design.intercept is not None)
    anchor = Anchor(centre, slopes)

    def from_this_anchor(frames, tol):
        return solver._reduce_by_householder(frames, anchor), anchor

    monkeypatch.setattr(solver, "_reduce_from_a_guess", from_this_anchor)
    monkeypatch.setattr(solver, "triangulate", None)
    monkeypatch.setattr(solver, "check_magnitudes", None)  # no second try may hide a fault
    monkeypatch.setattr(solver, "gains_from_refinement", lambda *_: False)
    monkeypatch.setattr(row_blocks, "_MOST_BLOCK_ROWS", 300)
    parts = np.split(np.arange(2000), [0, 3, 900])
    assert_solves(Pieces([take_rows(frame, part) for part in parts]), frame)


@pytest.mark.parametrize("terms", ["x + g", "x + yr + I(yr^2) + g", "x + z * g", "x + yr * g"])
def test_hard_designs_write_no_dummies_and_keep_a_plain_qrs_digits(terms, monkeypatch):
    table, weights = level_table(6000, 60), np.ones(6000)
    weights[table["g"] == 0] = 1e-6  # as if the reference level were rare
    frame = frame_of(f"y ~ {terms}", table, weights)
    expected = plain_fit(design_matrix(frame), table["y"].to_numpy(), weights)
    widths, fill = [], ColumnMaker.fill
    monkeypatch.setattr(
        ColumnMaker, "fill", lambda maker, *args: widths.append(maker.width) or fill(maker, *args)
    )
    found, _ = solve_least_squares(Pieces([frame]), 1e-7)
    assert max(widths) <= 3
    rounding = 10 * np.finfo(float).eps
    slack = rounding * (expected.size + expected.condition * expected.residual)
    assert (np.abs(found.coefficients - expected.estimates) <= slack * expected.unit_errors).all()
    np.testing.assert_allclose(
        found.unit_errors, expected.unit_errors, rounding * expected.condition
    )


@pytest.mark.parametrize("size", [1e-161, 1e-200])
def test_squares_that_vanish_in_one_level_do_no_harm(size, monkeypatch):
    table = level_table(2000, 10)
    table.loc[table["g"] == 0, "z"] *= size
    frame = frame_of("y ~ x + g + z + z:g", table)
    monkeypatch.setattr(solver, "_LEVEL_COST", 0)
    found, _ = solve_least_squares(Pieces([frame]), 1e-7)
    expected = plain_fit(design_matrix(frame), table["y"].to_numpy(), np.ones(2000))
    np.testing.assert_allclose(found.coefficients, expected.estimates, rtol=1e-9)


def test_the_first_guess_takes_out_large_effects_of_the_levels():
    table = level_table(12_000, 30)
    table["y"] = table["x"] + 1e6 * (table["y"] - table["x"]).groupby(table["g"]).transform("mean")
    table["y"] += np.random.default_rng(0).normal(size=len(table))
    frame = frame_of("y ~ x + z * g", table)
    anchor = first_anchor_by_level(split_by_level(frame.design), frame, 1e-7)
    left = table["y"] - anchor.level - (design_matrix(frame) - anchor.centre) @ anchor.slopes
    assert np.sqrt(np.mean(left**2)) < 1.1  # only the noise is left to be rounded


def test_ctrl_c_stops_the_threads_at_their_next_block(monkeypatch):
    monkeypatch.setattr("os.cpu_count", lambda: 2)
    finished = []

    def work(item):
        for block in range(1000):
            stop_if_abandoned()
            if (item, block) == (1, 2):
                signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
            time.sleep(0.01)
        finished.append(item)

    with pytest.raises(KeyboardInterrupt):
        list(in_parallel(work, range(4)))
    assert not finished
