"""R's tables, and rstanarm's fits of them, through stan.R."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import impreg

DEFAULT_DRAWS_PER_CHAIN = 1000


def table(name: str) -> pd.DataFrame:
    """Return one of the tables that stan.R names."""
    return _frame(_r()["named_table"](name))


def weighted_draws(
    name: str, prior: impreg.Prior, draws_per_chain: int = DEFAULT_DRAWS_PER_CHAIN
) -> pd.DataFrame:
    """Fit `y ~ .` to a named table under a single prior, and return draws with a `log_weight`."""
    assert prior.sd is not None
    r = _r()
    mean = r["c"](**{key: ends.lower for key, ends in prior.mean.items()})
    sd = r["c"](**{key: ends.lower for key, ends in prior.sd.items()})
    return _frame(r["weighted_draws"](r["named_table"](name), mean, sd, draws_per_chain))


def logistic_draws(name: str) -> pd.DataFrame:
    """Fit a logistic `y ~ .` to a named table, under standard normal priors."""
    r = _r()
    return _frame(r["logistic_draws"](r["named_table"](name)))


@cache
def _r() -> Any:
    from rpy2.robjects import r

    r["source"](str(Path(__file__).with_suffix(".R")))
    return r


def _frame(columns: Any) -> pd.DataFrame:
    return pd.DataFrame(dict(zip(columns.names, map(np.array, columns), strict=True)))
