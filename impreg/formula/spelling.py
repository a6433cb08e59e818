"""Finding the coefficient or term that a name means, when it is spelled as a formula may be.

R respells what was typed, so that `relevel(g,ref='a')` becomes `relevel(g, ref = "a")`. Levels are
the user's own text, and must match exactly.
"""

from collections.abc import Iterator, Mapping
from functools import lru_cache

from impreg.design.structure import Design, Part
from impreg.errors import ImpregError
from impreg.formula.syntax.deparse import deparse
from impreg.formula.syntax.nodes import Name
from impreg.formula.syntax.tokens import Token, tokenize


def respellings(typed: str, design: Design) -> set[str]:
    """Give the names of the columns and terms that a typed name could mean."""
    found = set()
    for term in design.terms:
        names = [design.variables[part.variable].name for part in term.parts]
        for suffixes in _suffixes(typed, term.parts, design):
            chosen = [suffixes[part] for part in term.parts]
            pieces = [name + suffix for name, suffix in zip(names, chosen, strict=True)]
            if not any(chosen):
                found.add(term.label)
            elif all(suffixes[part] in design.suffixes(part) for part in term.parts):
                found.add(":".join(pieces))
    return found


def after_variable(typed: str, name: str) -> str | None:
    """Give what follows the variable `name` at the start of `typed`, or None if it is not there."""
    typed = typed.lstrip()
    wanted = _tokens(name)
    spellings = [name]
    if len(wanted) == 1 and isinstance(wanted[0].node, Name):
        spellings += [wanted[0].node.name, f"`{name}`"]
    for spelling in spellings:
        if typed.startswith(spelling):
            return typed[len(spelling) :]
    given = _tokens(typed)[: len(wanted)]
    if not wanted or list(map(_standard, given)) != list(map(_standard, wanted)):
        return None
    return typed[given[-1].start + len(given[-1].text) :]


def _suffixes(typed: str, parts: tuple[Part, ...], design: Design) -> Iterator[Mapping[Part, str]]:
    """Read `typed` as these parts in any order, and yield each reading's suffix for every part."""
    for part in parts:
        rest = after_variable(typed, design.variables[part.variable].name)
        if rest is None:
            continue
        others = tuple(other for other in parts if other != part)
        for suffix in {"", *design.suffixes(part)}:
            if not rest.startswith(suffix):
                continue
            tail = rest[len(suffix) :].lstrip()
            if not others and not tail:
                yield {part: suffix}
            elif others and tail.startswith(":"):
                for later in _suffixes(tail[1:], others, design):
                    yield {part: suffix, **later}


@lru_cache(maxsize=4096)
def _tokens(text: str) -> list[Token]:
    try:
        return tokenize(text)[:-1]
    except ImpregError:  # a level or a column's name need not be valid R
        return []


def _standard(token: Token) -> str:
    return token.text if token.node is None else deparse(token.node)
