"""The one error and the one warning, with the phrases that their messages share."""

import difflib
import sys
import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path

_PACKAGE = str(Path(__file__).parent)


class ImpregError(ValueError):
    """The input is bad. The message names the cause and, where there is one, the fix."""


class ImpregWarning(UserWarning):
    """The result is right, but something about it deserves attention."""


def warn(message: str) -> None:
    """Warn, pointing at the user's own line."""
    level, frame = 1, sys._getframe()
    while frame.f_back and frame.f_code.co_filename.startswith(_PACKAGE):
        level, frame = level + 1, frame.f_back
    warnings.warn(message, ImpregWarning, stacklevel=level)


def listing(names: Iterable[object], most: int = 12) -> str:
    """Quote names for a message, and cut the list short when there are many."""
    quoted = [f'"{name}"' for name in names]
    rest = f" and {len(quoted) - most:,} more" if len(quoted) > most else ""
    return ", ".join(quoted[:most]) + rest


def shown(value: object, most: int = 80) -> str:
    """Write a user's value for a message, on one short line."""
    text = " ".join(repr(value).split())
    return text if len(text) <= most else text[: most - 1] + "…"


def unknown_name(kind: str, name: object, known: Sequence[str], owner: str) -> ImpregError:
    """Make an error such as `No coefficient "smok". Did you mean "smoke"? The model has: …`."""
    by_folded = {option.casefold(): option for option in known}
    close = difflib.get_close_matches(str(name).casefold()[:200], by_folded, n=1)
    hint = f' Did you mean "{by_folded[close[0]]}"?' if close else ""
    return ImpregError(f'No {kind} "{name}".{hint} {owner} has: {listing(known) or "none"}.')
