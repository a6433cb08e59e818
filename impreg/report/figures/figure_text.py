"""Text in figures: literal, in a font that has its characters, and wrapped to fit."""

import functools
import textwrap
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from matplotlib.ft2font import FT2Font

from impreg.report import fonts

SIZE = 9.0
_SPACING = 1.25
LINE = _SPACING * SIZE / 72


@dataclass(frozen=True)
class FigureText:
    """A piece of text, wrapped, with the font that it is drawn in. Lengths are in inches."""

    text: str
    font: Path

    @classmethod
    def of(
        cls, text: str, room: float = 99, *, bold: bool = False, most_lines: int = 5
    ) -> "FigureText":
        font = _font_for(text, bold)
        lines = []
        for line in text.splitlines():
            fitted, length = [line], min(len(line), 200)
            while length > 1 and max(_width(part, font) for part in fitted) > room:
                length = max(length * 9 // 10, 1)
                fitted = textwrap.wrap(line, length, max_lines=most_lines, placeholder="…") or [""]
            lines += fitted
        return cls("\n".join(lines), font)

    @property
    def width(self) -> float:
        return max(_width(line, self.font) for line in self.text.split("\n"))

    @property
    def height(self) -> float:
        return LINE * len(self.text.splitlines())

    @property
    def style(self) -> dict[str, Any]:
        """Give the keywords for Matplotlib, which would otherwise read `$a_1$` as mathematics."""
        from matplotlib.font_manager import FontProperties  # A report does without it.

        weight = "bold" if self.font == fonts.BOLD else "normal"  # SVG names no file.
        font = FontProperties(fname=self.font, size=SIZE, weight=weight)
        return {"fontproperties": font, "parse_math": False, "usetex": False, "color": "#1a1a1a"}

    @property
    def block_style(self) -> dict[str, Any]:
        """Give the keywords under which several lines take no more than `height`."""
        return self.style | ({"linespacing": _SPACING} if "\n" in self.text else {})


def _font_for(text: str, bold: bool) -> Path:
    usual = fonts.BOLD if bold else fonts.REGULAR
    if not fonts.lacking(usual, text):
        return usual
    return min(fonts.fallbacks(), key=lambda font: len(fonts.lacking(font, text)))


def _width(text: str, font: Path) -> float:
    """Measure a line in inches. A character that the font lacks counts as a full square."""
    return sum(_advance(character, font) for character in text) / 72


@functools.lru_cache(maxsize=4096)
def _advance(character: str, font: Path) -> float:
    if fonts.lacking(font, character):
        return SIZE
    face = FT2Font(str(font))
    face.set_size(SIZE, 72)
    return face.load_glyph(face.get_char_index(ord(character))).linearHoriAdvance / 65536
