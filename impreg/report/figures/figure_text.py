"""Text in Matplotlib figures: literal, in a font that has its characters, and wrapped to fit."""

import textwrap
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from matplotlib.font_manager import FontProperties, get_font

from impreg.report import fonts

_SIZE = 9.0
LINE = 1.25 * _SIZE / 72
_MOST_LINES = 5


@dataclass(frozen=True)
class FigureText:
    """A piece of text, wrapped, with the font that it is drawn in. Lengths are in inches."""

    text: str
    font: Path

    @classmethod
    def of(cls, text: str, room: float = 99, *, bold: bool = False) -> "FigureText":
        font = _font_for(text, bold)
        lines = []
        for line in text.splitlines():
            fitted, length = [line], min(len(line), 200)
            while length > 1 and max(_width(part, font) for part in fitted) > room:
                length = max(length * 9 // 10, 1)
                fitted = textwrap.wrap(line, length, max_lines=_MOST_LINES, placeholder="…") or [""]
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
        weight = "bold" if self.font == fonts.BOLD else "normal"  # SVG names no file.
        font = FontProperties(fname=self.font, size=_SIZE, weight=weight)
        return {"fontproperties": font, "parse_math": False, "usetex": False, "color": "#1a1a1a"}


def _font_for(text: str, bold: bool) -> Path:
    usual = fonts.BOLD if bold else fonts.REGULAR
    if not fonts.lacking(usual, text):
        return usual
    return min(fonts.fallbacks(), key=lambda font: len(fonts.lacking(font, text)))


def _width(text: str, font: Path) -> float:
    """Measure a line in inches. A character that the font lacks counts as a full square."""
    face, absent = get_font(font), fonts.lacking(font, text)
    face.set_size(_SIZE, 72)
    advances = {
        character: face.load_glyph(face.get_char_index(ord(character))).linearHoriAdvance / 65536
        for character in set(text) - absent
    }
    return sum(advances.get(character, _SIZE) for character in text) / 72
