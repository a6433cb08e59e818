"""R's words: names, numbers, strings and operators."""

import math
import re
from typing import NamedTuple

from impreg.errors import ImpregError, shown
from impreg.formula.syntax.nodes import Constant, Name, Node, Null

# Combining marks are not word characters to Python, but many scripts write words with them.
_MARKS = "\u0300-\u036f\u0900-\u0963\u0981-\u0df3\u0e31-\u0e3a\u0e47-\u0e4e"
NAME = re.compile(rf"(?:[^\W\d_]|\.(?![0-9]))[\w.{_MARKS}]*")
_TOKEN = re.compile(
    rf"""\s*+(?:
      (?P<name>{NAME.pattern})
    | (?P<number>(?:0[xX][0-9a-fA-F]+(?:\.[0-9a-fA-F]*)?(?:[pP][-+]?[0-9]+)?
        | (?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)L?)
    | (?P<quoted>"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|`(?:[^`\\]|\\.)*+`)
    | (?P<symbol>%[^%\s]*+%|\*\*|::|<-|&&|\|\||[<>=!]=|\S)
    )""",
    re.VERBOSE | re.DOTALL,
)
_ESCAPE = re.compile(
    r"\\(?:([0-7]{1,3})|[uU]\{([0-9a-fA-F]{1,8})\}"
    r"|x([0-9a-fA-F]{1,2})|u([0-9a-fA-F]{1,4})|U([0-9a-fA-F]{1,8})|(.))",
    re.DOTALL,
)
ESCAPES = dict(zip("abfnrtv\\", "\a\b\f\n\r\t\v\\", strict=True))
WORDS: dict[str, Node] = {
    "TRUE": Constant(True),
    "FALSE": Constant(False),
    **dict.fromkeys(("NA", "NA_real_", "NA_integer_", "NA_character_"), Constant(None)),
    "NaN": Constant(math.nan),
    "Inf": Constant(math.inf),
    "NULL": Null(),
}


class Token(NamedTuple):
    """An operand has a `node`; an operator has none. The last token's `text` is empty."""

    text: str
    start: int
    node: Node | None = None


def tokenize(formula: str) -> list[Token]:
    tokens = []
    for match in _TOKEN.finditer(formula.rstrip()):
        kind = str(match.lastgroup)
        text = match[kind]
        node: Node | None = None
        if kind == "name":
            node = WORDS.get(text) or Name(text)
        elif kind == "number":
            node = Constant(_number(text))
        elif kind == "quoted":
            content = _ESCAPE.sub(_unescape, text[1:-1])
            node = Name(content) if text[0] == "`" else Constant(content)
        tokens.append(Token("^" if text == "**" else text, match.start(kind), node))
    return [*tokens, Token("", len(formula))]


def _number(text: str) -> float:
    digits = text.removesuffix("L")
    try:
        value = float.fromhex(digits) if digits[:2] in ("0x", "0X") else float(digits)
    except OverflowError:
        value = math.inf
    return int(value) if digits != text and value.is_integer() and value < 2**31 else value


def _unescape(match: re.Match[str]) -> str:
    text = match[match.lastindex or 0]
    if match[6] is None:
        code = int(text, 8 if match[1] else 16)
        if 0 < code < 0xD800 or 0xE000 <= code < 0x110000:
            return chr(code)
    elif text in ESCAPES or text in "\"'` \n":
        return ESCAPES.get(text, text)
    raise ImpregError(
        f"The formula has an escape that R does not know, {shown(match[0])}. "
        "Write a backslash itself as two."
    )
