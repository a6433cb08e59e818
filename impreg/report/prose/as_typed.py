"""A prior and σ's setting as Python, without rounding, so that a reader can type them back in."""

import json
import math
from collections.abc import Mapping

from impreg.priors.prior import Prior
from impreg.priors.sigma import Sigma

MOST_LISTED = 12
_MOST_PRECISION_ROWS = 4


def prior(stated: Prior) -> str:
    """Write the call that makes the prior, or point to the record if the call would be long."""
    entries = max(len(stated.mean), len(stated.sd or ()))
    has_large_matrix = stated.precision is not None and len(stated.precision) > _MOST_PRECISION_ROWS
    if entries > MOST_LISTED or has_large_matrix:
        return f"{entries:,} entries, in the attached record"
    arguments = [
        f"{name}={_literal(value)}"
        for name, value in stated.arguments().items()
        if name != "source"
    ]
    return f"Prior({', '.join(arguments)})"


def sigma(given: Sigma) -> str:
    """Write the argument `sigma`, or nothing if it was left out."""
    return "" if given is None else f"sigma={_literal(given)}"


def _literal(value: object) -> str:
    if isinstance(value, str):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, Mapping):
        entries = (f"{_literal(key)}: {_literal(entry)}" for key, entry in value.items())
        return "{" + ", ".join(entries) + "}"
    if isinstance(value, tuple):
        return f"({', '.join(map(_literal, value))})"
    if isinstance(value, list):
        return f"[{', '.join(map(_literal, value))}]"
    return "math.inf" if value == math.inf else repr(value).removesuffix(".0")
