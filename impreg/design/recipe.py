"""A recipe tells how to evaluate a design's variables on new rows."""

from typing import Literal

from impreg.plain import Plain

ColumnKind = Literal["number", "integer", "logical", "date", "time", "text", "factor", "ordered"]


class Recipe(Plain, frozen=True):
    """The R expressions have their knots and scalings written in, like R's `predvars`.

    `variables` follows the design's variables. The `offsets` are added together. `kinds` tells,
    where it is known, what each column held in the fit, so that new data can be checked.
    """

    variables: tuple[str, ...]
    offsets: tuple[str, ...] = ()
    kinds: tuple[tuple[str, ColumnKind], ...] = ()
