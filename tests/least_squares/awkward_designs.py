"""Regressions drawn at random, whose first or sampled rows say little about the rest."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

SHAPES = ["plain", "kernel", "bump", "decay", "spiky", "heavy", "drift", "offset", "jump", "rare"]


@dataclass
class Regression:
    """`columns` is the design matrix under R's names, made without impreg's help.

    The table always has the weights `w`, the offset `o`, and an ordinary regressor `v`.
    """

    table: pd.DataFrame
    formula: str
    is_weighted: bool
    columns: pd.DataFrame


def draw_regression(seed):
    rng = np.random.default_rng(seed)
    rows = int(rng.choice([40, 150, 400, 1000]))
    numbers = draw_regressors(rng, rows)
    table = pd.DataFrame(numbers)
    terms = list(numbers)
    signal = sum(draw_slope(rng, values) * values for values in numbers.values())
    has_factor, has_intercept, has_offset, is_weighted = rng.random(4) < [0.4, 0.8, 0.2, 0.4]
    if has_factor:
        codes = draw_codes(rng, rows)
        table["g"] = [f"l{code:02}" for code in codes]
        terms.append("g")
        signal = signal + rng.normal(size=codes.max() + 1)[codes]
    if has_intercept:
        signal = signal + rng.choice([0, 1, 1e4, 1e8])
    table["o"] = rng.normal(size=rows) * rng.choice([1, 1e3]) if has_offset else 0.0
    table["w"] = draw_weights(rng, rows) if is_weighted else 1.0
    noise = rng.choice([1, 1e-5, 0], p=[0.8, 0.13, 0.07]) * rng.normal(size=rows)
    table["y"] = signal + table["o"] + noise
    if rng.random() < 0.3:
        for name in ["y", *terms]:
            table.loc[rng.random(rows) < 0.02, name] = None
    if rng.random() < 0.1:
        table.loc[: rows // 4, "y"] = np.nan
    if rng.random() < 0.3:
        key = rng.choice(["y", "w", *terms])
        table = table.sort_values(key, ascending=bool(rng.integers(2)), ignore_index=True)

    columns = table[list(numbers)].copy()
    if has_intercept:
        columns.insert(0, "(Intercept)", 1.0)
    else:
        terms.insert(0, "0")
    if has_factor:
        columns = columns.join(dummies(table, has_intercept))
    if has_factor and rows > 100 and rng.random() < 0.4:
        terms.append("x0:g")
        columns = columns.join(dummies(table, True).mul(table["x0"], axis=0).add_prefix("x0:"))
    if has_offset:
        terms.append("offset(o)")
    return Regression(table, "y ~ " + " + ".join(terms), is_weighted, columns)


def draw_regressors(rng, rows):
    numbers = {"v": rng.normal(size=rows)}
    for index in range(rng.integers(1, 5)):
        units = 10.0 ** rng.choice([0, 0, 0, -25, -6, 6, 25])
        numbers[f"x{index}"] = units * draw_column(rng, rows, rng.choice(SHAPES))
    if rng.random() < 0.25:
        mix = 3 * numbers["x0"] - numbers[f"x{index}"]
        wobble = rng.choice([0, 0, 1e-12, 1e-5, 1e-3]) * np.abs(mix).mean()
        numbers["mix"] = mix + wobble * draw_column(rng, rows, rng.choice(["plain", "rare"]))
    return numbers


def draw_column(rng, rows, shape):
    normal, time = rng.normal(size=rows), np.linspace(0, 1, rows)
    is_rare = np.isin(np.arange(rows), rng.integers(0, rows, 3))
    match shape:
        case "plain":
            return normal
        case "kernel":
            return np.exp(-rng.uniform(0, rng.choice([1, 4]) * rows, rows))
        case "bump":
            return np.exp(-(((time - rng.random()) / rng.uniform(0.02, 0.1)) ** 2))
        case "decay":
            return np.exp(rng.uniform(-40, 40) * time)
        case "spiky":
            return np.where(is_rare, normal, normal * 10.0 ** -rng.uniform(3, 140))
        case "heavy":
            return rng.standard_cauchy(rows) ** 3
        case "drift":
            return np.cumsum(normal + 1)
        case "offset":
            return normal + 10.0 ** rng.choice([2, 4, 6, 9])
        case "jump":
            return normal + np.where(time < 0.2, 10.0 ** rng.uniform(2, 14), 0)
        case "rare":
            return is_rare * 1.0


def draw_slope(rng, values):
    return rng.choice([0, 1, 1, 100]) * rng.normal() / np.abs(values).max()


def draw_codes(rng, rows):
    """Draw a factor with few or many levels, of which all but two may be rare."""
    levels = rng.choice([3, 10, 10 if rows < 100 else 25])
    chances = np.append([1, 1], rng.random(levels - 2) ** rng.choice([1, 6]))
    return rng.choice(levels, rows, p=rng.permutation(chances / chances.sum()))


def draw_weights(rng, rows):
    is_early = np.arange(rows) < rows // 4
    choices = [
        rng.integers(0, 4, rows) * 1.0,
        10.0 ** rng.uniform(-6, 6, rows),
        np.where(is_early, 10.0 ** -rng.uniform(5, 40), 1),
        np.where(is_early, 0, rng.random(rows)),
    ]
    return choices[rng.integers(len(choices))]


def dummies(table, has_intercept):
    """Code the factor as `lm` does, by the levels that complete rows have."""
    levels = sorted(set(table.dropna()["g"]))
    if has_intercept:
        levels = levels[1:]
    columns = pd.DataFrame({f"g{level}": table["g"] == level for level in levels}, dtype=float)
    columns[table["g"].isna()] = np.nan
    return columns
