"""Results as pandas tables. pandas loads on first use, so R and the command line can skip it."""

from collections.abc import Mapping
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

from impreg.arrays import Reals

if TYPE_CHECKING:
    import pandas as pd


class Covariances(NamedTuple):
    """The least and the greatest covariance matrix over a set of priors."""

    lower: "pd.DataFrame"
    upper: "pd.DataFrame"


def table(columns: Mapping[str, Reals], index: Any) -> "pd.DataFrame":
    """Make a frame. An `index` that is a tuple holds the names of coefficients."""
    import pandas as pd

    labels = _index(index, "term").view() if isinstance(index, tuple) else index
    frame = pd.DataFrame(dict(enumerate(columns.values())), index=labels, copy=False)
    frame.columns = _index(tuple(columns), None).view()
    return frame


@lru_cache(maxsize=32)
def _index(labels: tuple[str, ...], name: str | None) -> Any:
    """Making an index of text takes pandas longer than impreg takes to find the bounds."""
    import pandas as pd

    return pd.Index(labels, name=name)


def first_row(columns: Mapping[str, Reals], what: object) -> "pd.Series[Any]":
    import pandas as pd

    row = {name: values.item(0) for name, values in columns.items()}
    return pd.Series(row, name=what if isinstance(what, str) else None)
