"""How to evaluate a design's variables on new rows."""

from impreg.plain import Plain


class Recipe(Plain, frozen=True):
    """R expressions with their knots and scalings written in, like the `predvars` of R's terms.

    `variables` follows the design's variables. The `offsets` are added together.
    """

    variables: tuple[str, ...]
    offsets: tuple[str, ...] = ()
