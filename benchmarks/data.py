"""Seeded tables to time."""

import numpy as np
import pandas as pd

MILLION = 1_000_000


def numeric_table(rows: int, columns: int, seed: int = 0) -> pd.DataFrame:
    """Correlated regressors x1, x2, … that are not centred, and a response y."""
    rng = np.random.default_rng(seed)
    shared = rng.normal(size=rows)
    table = {f"x{j + 1}": j % 7 + 0.5 * shared + rng.normal(size=rows) for j in range(columns)}
    response = rng.normal(size=rows)
    for index, values in enumerate(table.values()):
        response += (index % 5 - 1.5) * values
    return pd.DataFrame({**table, "y": response})


def factor_table(rows: int, columns: int, levels: int) -> pd.DataFrame:
    table, codes = numeric_table(rows, columns), np.random.default_rng(1).integers(0, levels, rows)
    factor = pd.Categorical.from_codes(codes, pd.Index([f"g{level:02}" for level in range(levels)]))
    return table.assign(g=factor, y=table.y + np.sin(codes))


def regressors(table: pd.DataFrame) -> list[str]:
    return [name for name in table.columns if name.startswith("x")]


def formula(table: pd.DataFrame, *first: str) -> str:
    return "y ~ " + " + ".join([*first, *regressors(table)])
