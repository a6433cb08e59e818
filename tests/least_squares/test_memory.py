import os
import tracemalloc

import numpy as np
import pandas as pd
import pytest

import impreg


@pytest.mark.parametrize(
    ("rows", "columns", "levels"),
    [
        (1_000_000, 20, 0),
        (1_000_000, 10, 50),
        (1_000_000, 2, 5),
        (50_000, 400, 0),
        (100_000, 20, 0),
    ],
)
def test_a_fit_adds_at_most_a_quarter_of_the_table(rows, columns, levels, monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: 64)
    rng = np.random.default_rng(0)
    table = pd.DataFrame({f"x{j}": rng.random(rows) for j in range(columns + 1)})
    if levels:
        table["g"] = pd.Categorical(rng.integers(0, levels, rows))
    tracemalloc.start()
    try:
        impreg.fit("x0 ~ .", table, impreg.Prior({"x1": 0}, 1))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < table.memory_usage().sum() / 4
