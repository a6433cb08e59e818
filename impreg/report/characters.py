"""Making users' text safe to show, and measuring it."""

import re

# Controls, line separators, marks that reorder the text around them, and what XML cannot hold.
_ACTIVE = re.compile(
    r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]",
)


def harmless(text: str) -> str:
    """Spell out, as an escape, each character that would act instead of print."""
    return _ACTIVE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def flowing(text: str) -> str:
    """Make prose harmless, reading its line breaks and tabs as spaces."""
    return harmless(" ".join(text.split()))


def shortened(text: str, most: int, gap: str = "…") -> str:
    """Cut the middle out of a name that is wider than `most` columns. Its ends tell most."""
    kept = min(len(text), most - len(gap))
    short = text
    while display_width(short) > most:
        tail = kept // 3
        short, kept = text[: kept - tail] + gap + text[len(text) - tail :], kept - 1
    return short


def display_width(text: str) -> int:
    """Count the columns that a terminal gives to text without control characters."""
    if text.isascii():
        return len(text)
    from wcwidth import wcswidth  # Its tables are slow to load.

    return wcswidth(text)
