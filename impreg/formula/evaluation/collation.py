"""The order of text in an English locale, as R has it from ICU, whatever this machine's locale.

Letters decide first, then accents, then case (small before capital). Spaces and signs are not
skipped: they come before digits, and digits before letters.
"""

import functools
import string
from collections.abc import Collection
from typing import Any

_ASCII_ORDER = " _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$" + string.digits + string.ascii_lowercase
_ASCII_RANKS = {ord(character): rank for rank, character in enumerate(_ASCII_ORDER)}
_QUOTES = {"'": "‘’‚‛׳", '"': "“”„‟״"}
_PAST_ALL_ACCENTS = 0x200


def collated(texts: Collection[str]) -> list[str]:
    """Sort texts. Plain ASCII ones are sorted without loading Unicode's table."""
    if all(text.isascii() and text.isprintable() for text in texts):
        return sorted(texts, key=_ascii_key)
    return sorted(texts, key=collation_key)


def collation_key(text: str) -> tuple[tuple[int, ...], str]:
    """Give the key by which any text sorts. Code points settle a tie."""
    return _collator().sort_key(text), text


def _ascii_key(text: str) -> tuple[str, str]:
    # Swapping the case puts small letters before capitals.
    return text.lower().translate(_ASCII_RANKS), text.swapcase()


@functools.cache
def _collator() -> Any:
    from pyuca.collator import Collator_10_0_0

    collator = Collator_10_0_0()
    # ICU departs from Unicode's table here: O’Neill sorts beside O'Neill, as if it had an accent.
    for straight, variants in _QUOTES.items():
        weights = collator.collation_elements(straight)
        for place, variant in enumerate(variants):
            collator.table.add([ord(variant)], [*weights, [0, _PAST_ALL_ACCENTS + place, 2]])
    return collator
