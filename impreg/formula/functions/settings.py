"""Arguments that are constants, such as a degree or a list of knots, and their checks."""

import math

from impreg.formula.evaluation.values import Misuse
from impreg.formula.syntax.deparse import as_character
from impreg.formula.syntax.nodes import Scalar

# Every constant is a vector, as in R. A list() is joined into one, and NULL is empty.
Setting = tuple[Scalar, ...]


def flag(setting: Setting, name: str) -> bool:
    if setting not in ((True,), (False,)):
        raise Misuse(f"needs TRUE or FALSE for {name}.")
    return bool(setting[0])


def numbers(setting: Setting, name: str, count: int | None = None) -> list[float]:
    found = [float(each) for each in setting if isinstance(each, int | float)]
    if len(found) < len(setting) or not all(map(math.isfinite, found)):
        raise Misuse(f"needs finite numbers for {name}.")
    if count not in (None, len(found)):
        wanted = "1 number" if count == 1 else f"{count} numbers"
        raise Misuse(f"needs {wanted} for {name}, not {len(found)}.")
    return found


def whole(setting: Setting, name: str, least: int, most: int) -> int:
    (number,) = numbers(setting, name, 1)
    if not (number.is_integer() and least <= number <= most):
        raise Misuse(f"needs a whole number from {least} to {most} for {name}, not {number:g}.")
    return int(number)


def texts(setting: Setting) -> list[str]:
    return [as_character(each) for each in setting if each is not None]
