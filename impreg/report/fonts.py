"""The typefaces, which come with dependencies so that the system's own never matter."""

import base64
import functools
import io
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.metadata import distribution
from pathlib import Path

import matplotlib
from matplotlib.ft2font import FT2Font

from impreg.errors import ImpregError, listing, warn
from impreg.report.logs import only_warnings_from

_MATPLOTLIB = Path(matplotlib.get_data_path(), "fonts", "ttf")
REGULAR = _MATPLOTLIB / "STIXGeneral.ttf"
BOLD = _MATPLOTLIB / "STIXGeneralBol.ttf"
_ITALIC = _MATPLOTLIB / "STIXGeneralItalic.ttf"
_FACES = {REGULAR: "", BOLD: "font-weight:700;", _ITALIC: "font-style:italic;"}
_MOST_FALLBACKS = 4
# Names that no installed font has.
FAMILIES = ", ".join(["impreg-text", *(f"impreg-{n}" for n in range(_MOST_FALLBACKS)), "serif"])
# Stands in a PDF for a character that no font has.
REPLACEMENT = "\ufffd"


@dataclass(frozen=True)
class EmbeddedFonts:
    """`css` embeds just the characters of one page, and `missing` holds those that no font has."""

    css: str
    missing: frozenset[str]


def fallbacks(own: Path | None = None) -> Iterator[Path]:
    """Yield the fonts in order of preference. The large Japanese one is sought only if needed."""
    yield REGULAR
    if own:
        yield own
    yield _MATPLOTLIB / "DejaVuSans.ttf"
    # Importing this package would change Matplotlib's settings.
    japanese = distribution("matplotlib-fontja").locate_file("matplotlib_fontja/fonts/ipaexg.ttf")
    yield Path(str(japanese))


def lacking(font: Path, text: str | frozenset[str]) -> frozenset[str]:
    """Return the printed characters of the text for which the font has no glyph."""
    try:
        covered = _coverage(font, font.stat().st_mtime_ns)
    except (OSError, RuntimeError) as error:
        raise ImpregError(f'Cannot read "{font}" as a TrueType or OpenType font: {error}') from None
    return frozenset(
        character
        for character in set(text) - covered
        if unicodedata.category(character) not in ("Cc", "Cf")
    )


def embedded(text: str, own: Path | None) -> EmbeddedFonts:
    """Cut the fonts, and the user's `own` if there is one, down to the characters of the text."""
    if own:
        lacking(own, "")  # A wrong path is refused even if the font is not needed.
    # Counters and list markers are written by the style sheet, so they are not in the text.
    wanted = frozenset(text + "0123456789.•")
    if _has_uncovered(wanted, own):
        wanted |= {REPLACEMENT}
    rules = [_font_face("impreg-text", font, wanted, style) for font, style in _FACES.items()]
    missing = frozenset().union(*(lacking(font, wanted) for font in _FACES))
    for index, font in enumerate(fallbacks(own)):
        left = lacking(font, missing)
        if left != missing:
            # Pango sets a space in the font of the letter before it.
            rules.append(_font_face(f"impreg-{index}", font, (missing - left) | {" ", "\xa0"}))
        missing = left
        if not missing:
            break
    return EmbeddedFonts("\n".join(rules), missing)


def warn_of(missing: frozenset[str], consequence: str) -> None:
    """Warn of the characters that no font has, if there are any."""
    if missing:
        names = [f"{character} (U+{ord(character):04X})" for character in sorted(missing)]
        warn(f"No font that comes with impreg covers {listing(names, 20)}. {consequence}")


def _has_uncovered(characters: frozenset[str], own: Path | None) -> bool:
    for font in fallbacks(own):
        characters = lacking(font, characters)
        if not characters:
            return False
    return True


@functools.lru_cache(maxsize=16)
def _coverage(font: Path, modified: int) -> frozenset[str]:
    """Return the font's characters. `modified` only keeps a changed file out of the cache."""
    return frozenset(map(chr, FT2Font(str(font)).get_charmap()))


def _font_face(family: str, font: Path, characters: frozenset[str], style: str = "") -> str:
    from fontTools import subset
    from fontTools.ttLib import TTFont

    options = subset.Options(hinting=False, name_IDs=["*"], notdef_outline=True)
    options.drop_tables += ["FFTM", "MATH"]
    # Without ligatures, a search of the PDF finds every word.
    options.layout_features = [
        feature for feature in options.layout_features if feature not in ("liga", "frac")
    ]
    subsetter, output = subset.Subsetter(options), io.BytesIO()
    subsetter.populate(unicodes=sorted(map(ord, characters)))
    try:
        with (
            only_warnings_from("fontTools"),
            TTFont(font, fontNumber=0, lazy=True, recalcTimestamp=False) as typeface,
        ):
            subsetter.subset(typeface)
            typeface.save(output)
    except Exception as error:  # A damaged font can fail anywhere in fontTools.
        raise ImpregError(f'Cannot embed the font "{font}": {error}') from error
    data = base64.b64encode(output.getvalue()).decode()
    return f"@font-face{{font-family:{family};{style}src:url(data:font/ttf;base64,{data})}}"
