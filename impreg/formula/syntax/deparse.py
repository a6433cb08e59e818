"""Expressions and numbers written as R writes them, which is where coefficients get names."""

import math
import unicodedata

from impreg.formula.syntax.nodes import Call, Chain, Constant, Name, Node, Null, Prefix, Scalar
from impreg.formula.syntax.tokens import ESCAPES, NAME, WORDS

_TIGHT = {"/", "^", ":", "%%", "%/%"}
_RESERVED = {
    *WORDS,
    *("if", "else", "repeat", "while", "function", "for", "in", "next", "break"),
    "NA_complex_",
}
_ESCAPED = {character: "\\" + letter for letter, character in ESCAPES.items()}


def deparse(node: Node, exact: bool = False) -> str:
    """Write an expression as R does, with 15 digits, or with `exact` all that a number needs."""
    match node:
        case Name(name):
            return _name(name)
        case Constant(value):
            return _constant(value, exact)
        case Null():
            return "NULL"
    parts = [deparse(operand, exact) for operand in node.operands]
    match node:
        case Prefix(operator):
            return f"({parts[0]})" if operator == "(" else operator + parts[0]
        case Chain(operators):
            gaps = [each if each in _TIGHT else f" {each} " for each in operators]
            return "".join(gap + part for gap, part in zip(["", *gaps], parts, strict=True))
        case Call(function, keywords, _, package):
            arguments = ", ".join(
                f"{_name(keyword)} = {part}" if keyword else part
                for keyword, part in zip(keywords, parts, strict=True)
            )
            text = f"{_name(function)}({arguments})"
            return f"{package}::{text}" if package else text


def as_character(value: bool | int | float | str) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    return _number(value) if isinstance(value, float) else str(value)


def _number(value: float) -> str:
    """Write up to 15 digits, in fixed notation unless the scientific one is shorter."""
    if not math.isfinite(value):
        return {"inf": "Inf", "-inf": "-Inf", "nan": "NaN"}[str(value)]
    value += 0.0  # R shows no negative zero
    mantissa, exponent = f"{value:.14e}".split("e")
    mantissa = mantissa.rstrip("0").removesuffix(".")
    fraction = mantissa.partition(".")[2]
    scientific = f"{mantissa}e{exponent}"
    fixed = f"{value:.{max(0, len(fraction) - int(exponent))}f}"
    return fixed if len(fixed) <= len(scientific) else scientific


def _constant(value: Scalar, exact: bool) -> str:
    if value is None:
        return "NA"
    if isinstance(value, str):
        return _quoted(value, '"')
    text = as_character(value)
    if exact and isinstance(value, float) and math.isfinite(value) and float(text) != value:
        return repr(value)
    return f"{text}L" if exact and type(value) is int else text


def _name(name: str) -> str:
    return name if NAME.fullmatch(name) and name not in _RESERVED else _quoted(name, "`")


def _quoted(text: str, mark: str) -> str:
    return mark + "".join("\\" + each if each == mark else _escaped(each) for each in text) + mark


def _escaped(character: str) -> str:
    if character in _ESCAPED:
        return _ESCAPED[character]
    if unicodedata.category(character) in ("Cc", "Zl", "Zp"):
        code = ord(character)
        return f"\\{code:03o}" if code < 128 else f"\\u{code:04x}"
    return character
