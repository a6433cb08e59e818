"""The order of text in an English locale, as R has it from ICU, whatever this machine's locale.

Letters decide first, then accents, then case (small before capital). Spaces and signs are not
skipped: they come before digits, and digits before letters.
"""

import unicodedata
from functools import lru_cache

_SIGNS = (
    "\t\n\v\f\r _-‐‒–—,、;:!¡?¿.。·'‹›\"«»()[]{}§¶@*/\\&#%‰†‡•′"
    "`´¨^¯°©®←→↑↓+±÷×<=>¬|¦~−⁄√∞≈≡≤≥¤¢$£¥₩€₹"
)
_ACCENTS = (
    "\u0301\u0300\u0306\u0302\u030c\u030a\u0308\u030b\u0303\u0307\u0338\u0327\u0328\u0304\u0335"
)
_VARIANT = "\u036f"
# Characters that Unicode does not decompose, but that sort as if it did.
_SPELLINGS = {
    "ß": f"s{_VARIANT}s",
    "æ": f"a{_VARIANT}e",
    "œ": f"o{_VARIANT}e",
    "ð": f"d{_VARIANT}",
    "đ": "d\u0335",
    "ħ": "h\u0335",
    "ł": "l\u0335",
    "ø": "o\u0338",
    "ς": "σ",
    **{mark: "'" + chr(0x363 + place) for place, mark in enumerate("‘’‚")},
    **{mark: '"' + chr(0x363 + place) for place, mark in enumerate("“”„")},
}
_FOLLOWERS = {"ı": "i", "ŋ": "n", "ə": "e", "ґ": "г", "є": "е", "і": "и", "ј": "и", "ђ": "д"}
_KATAKANA = range(0x30A1, 0x30F7)

_Weights = tuple[tuple[int, float] | None, int, int]


def collation_key(text: str) -> tuple[object, ...]:
    weights = [weight for character in text for weight in _weights(character)]
    letters = [letter for letter, _, _ in weights if letter]
    return letters, [each[1] for each in weights], [each[2] for each in weights], text


@lru_cache(maxsize=4096)
def _weights(character: str) -> tuple[_Weights, ...]:
    """For each piece of a character: its letter (none for an accent), accent and case."""
    if character in _SIGNS:
        return (((0, _SIGNS.index(character)), 0, 0),)
    if character in "йЙ":
        return (((4, ord("й")), 0, 2 * character.isupper()),)
    plain = unicodedata.normalize("NFKD", character)
    variant = plain != unicodedata.normalize("NFD", character)
    weights: list[_Weights] = []
    for piece in plain:
        case = 3 if piece == "ς" else 2 * piece.isupper() + (variant or ord(piece) in _KATAKANA)
        for part in _SPELLINGS.get(piece.lower(), piece.lower()):
            if unicodedata.combining(part):
                weights.append((None, _ACCENTS.find(part) + 1 or ord(part), 0))
            elif part in _SIGNS or unicodedata.category(part) not in ("Cc", "Cf"):
                weights.append((_letter(part), 0, case))
    return tuple(weights)


def _letter(character: str) -> tuple[int, float]:
    code = ord(character)
    if character in _SIGNS:
        return 0, _SIGNS.index(character)
    if character.isdecimal():
        return 3, int(character)
    if character in _FOLLOWERS:
        return 4, ord(_FOLLOWERS[character]) + 0.5
    category = unicodedata.category(character)
    if category[0] in "PS":
        # Other signs follow the listed ones of their class.
        last = "′" if category[0] == "P" else "₹" if category == "Sc" else "≥"
        return 0, _SIGNS.index(last) + code / 0x110000
    return 4, code - 0x60 * (code in _KATAKANA)
