"""The only functions that a formula can call, and R's matching of their arguments."""

import difflib
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from impreg.errors import ImpregError
from impreg.formula.evaluation.values import Misuse, Value
from impreg.formula.functions import elementwise, factors, polynomials, splines
from impreg.formula.syntax.nodes import Call, Node

DOTS = "..."


@dataclass(frozen=True)
class Function:
    """`data` are computed from rows, and `settings` are constants. `named` ones need their name."""

    apply: Callable[..., Value]
    data: tuple[str, ...] = ("x",)
    settings: tuple[str, ...] = ()
    named: tuple[str, ...] = ()
    required: int = 1
    package: str = "base"
    partial_domain: bool = False  # it can turn a value into NaN, which deserves a warning


def _mathematical(function: np.ufunc) -> Function:
    return Function(partial(elementwise.mathematical, function), partial_domain=True)


def _extreme(strict: np.ufunc, lenient: np.ufunc) -> Function:
    return Function(partial(elementwise.extreme, strict, lenient), (DOTS,), named=("na.rm",))


FUNCTIONS = {
    "I": Function(elementwise.identity),
    "log": Function(elementwise.log, ("x", "base"), partial_domain=True),
    "log2": _mathematical(np.log2),
    "log10": _mathematical(np.log10),
    "log1p": _mathematical(np.log1p),
    "exp": _mathematical(np.exp),
    "sqrt": _mathematical(np.sqrt),
    "abs": _mathematical(np.abs),
    "sin": _mathematical(np.sin),
    "cos": _mathematical(np.cos),
    "ifelse": Function(elementwise.ifelse, ("test", "yes", "no"), required=3),
    "pmin": _extreme(np.minimum, np.fmin),
    "pmax": _extreme(np.maximum, np.fmax),
    "is.na": Function(elementwise.is_na),
    "as.numeric": Function(elementwise.as_numeric, partial_domain=True),
    "as.integer": Function(elementwise.as_integer, partial_domain=True),
    "as.character": Function(elementwise.character_column),
    "as.Date": Function(elementwise.as_date),
    "factor": Function(factors.factor, settings=("levels", "labels"), named=("ordered",)),
    "as.factor": Function(factors.as_factor),
    "ordered": Function(partial(factors.factor, ordered=(True,)), settings=("levels", "labels")),
    "as.ordered": Function(factors.as_ordered),
    "relevel": Function(factors.relevel, settings=("ref",), required=2, package="stats"),
    "scale": Function(polynomials.scale, settings=("center", "scale")),
    "poly": Function(
        polynomials.poly, settings=("degree",), named=("raw", "coefs"), package="stats"
    ),
    "ns": Function(
        splines.ns, settings=("df", "knots", "intercept", "Boundary.knots"), package="splines"
    ),
    "bs": Function(
        splines.bs,
        settings=("df", "knots", "degree", "intercept", "Boundary.knots"),
        package="splines",
    ),
    # R takes stats::offset(x) for an ordinary term, which nobody means.
    "offset": Function(elementwise.identity, ("object",), package=""),
}
_ALLOWED = list(FUNCTIONS)
# Only recipes need this one, so it is not offered.
FUNCTIONS["with_levels"] = Function(
    factors.fix_levels, settings=("levels", "ordered"), required=3, package=""
)

_HINTS = {
    "C": "For a categorical variable, write factor(g).",
    "Q": "Put an unusual name in backticks, as in `my x`.",
    "c": "c() only lists constants, as a whole argument such as knots, or after %in%.",
    "cbind": "Fit one response at a time, and join predictors with +.",
    **dict.fromkeys(("mean", "center"), "To centre a variable, write scale(x, scale = FALSE)."),
    **dict.fromkeys(("sd", "standardize"), "To standardize a variable, write scale(x)."),
    **dict.fromkeys(("s", "cr", "rcs"), "For a smooth curve, write ns(x, df = 4)."),
    **dict.fromkeys(("min", "max"), "Row by row, write pmin() or pmax()."),
    **dict.fromkeys(("np.power", "pow"), "For a power, write I(x^2)."),
    "ln": "The natural logarithm is log().",
}


def look_up(call: Call) -> Function:
    function = FUNCTIONS.get(call.function)
    if function and call.package in ("", function.package):
        return function
    name = f"{call.package}::{call.function}" if call.package else call.function
    bare = call.function.removeprefix("np.").removeprefix("numpy.").removeprefix("math.")
    close = difflib.get_close_matches(bare[:50], _ALLOWED, n=1, cutoff=0.8)
    hint = _HINTS.get(name) or (
        f"Write {close[0]}()." if close else "Compute it as a column of the data first."
    )
    raise ImpregError(
        f'A formula cannot call "{name}". {hint} The functions allowed are: {", ".join(_ALLOWED)}.'
    )


def match_arguments(call: Call) -> dict[str, Node]:
    """Match arguments by name or its unique start, then by position. Dots become ...0, ...1."""
    function = look_up(call)
    positional = function.data + function.settings
    parameters = [name for name in positional + function.named if name != DOTS]
    usage = f"{call.function}() takes {', '.join(positional + function.named)}."
    matched: dict[str, Node] = {}
    unnamed = []
    for keyword, operand in zip(call.keywords, call.operands, strict=True):
        if not keyword:
            unnamed.append(operand)
            continue
        found = [name for name in parameters if name.startswith(keyword)]
        if len(found) != 1:
            raise Misuse(f'has an unknown argument "{keyword}". {usage}')
        if found[0] in matched:
            raise Misuse(f'gives "{found[0]}" twice.')
        matched[found[0]] = operand
    if positional == (DOTS,):
        positional = tuple(f"{DOTS}{place}" for place in range(max(1, len(unnamed))))
    free = [name for name in positional if name not in matched]
    if len(unnamed) > len(free):
        raise Misuse(f"has too many arguments without a name. {usage}")
    matched.update(zip(free, unnamed, strict=False))
    for name in positional[: function.required]:
        if name not in matched:
            raise Misuse(f"lacks an argument. {usage}")
    return {name: matched[name] for name in positional + function.named if name in matched}


def is_setting(call: Call, parameter: str) -> bool:
    function = FUNCTIONS[call.function]
    return parameter in function.settings or parameter in function.named
