"""What a reader sees of a fit, and ways to compare it with numbers.

The tests of words, tables and figures reach into the package here and nowhere else.
"""

import re
import tempfile
from html.parser import HTMLParser
from pathlib import Path

import numpy as np

from impreg.fitted import inference_of
from impreg.report.figures import figure_data
from impreg.report.results.request import ReportRequest
from impreg.report.writers import text

NUMBER = r"(?:[<>]|under |over )?[-+]?(?:Inf|\d[\d,]*(?:\.\d+)?(?:e-?\d+)?)"
_PLAIN = str.maketrans({"−": "-", "∞": "Inf", "“": '"', "”": '"', "’": "'"})


def detailed(fit, **options):
    """The text of `impreg summary`, which here may also have labels and scenarios."""
    return text.detailed(inference_of(fit), ReportRequest.of(**options))


def figure(fit, kind, **options):
    """The plain data from which R and Matplotlib draw a figure."""
    return figure_data.figure_data(inference_of(fit), kind, **options)


def report(fit, **options):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "report.html")
        fit.write_report(path, **options)
        return Page(path.read_text(encoding="utf-8"))


class Page(HTMLParser):
    """The text of a page: a line for each paragraph or row, with a bar between a row's cells.

    Pictures, the literature and the provenance, which holds versions and digests, are left out.
    """

    _HIDDEN = ("head", "style", "script", "svg")
    _BLOCKS = ("h1", "h2", "h3", "p", "tr", "dd", "figcaption")
    _LINES = ("label", "legend")

    def __init__(self, html):
        super().__init__()
        self._parts, self._hidden_until = [], None
        self.feed(html)
        lines = (" ".join(line.split()) for line in "".join(self._parts).split("\n"))
        self.text = "\n".join(line for line in lines if line)

    def handle_starttag(self, tag, attrs):
        if self._hidden_until:
            return
        if tag in self._HIDDEN or {("id", "provenance"), ("class", "reference")} & set(attrs):
            self._hidden_until = tag
        elif tag in ("h1", "h2", "h3"):
            self._parts.append("\n" + "#" * int(tag[1]) + " ")
        elif tag in ("td", "th"):
            self._parts.append(" | ")
        elif tag == "dd":
            self._parts.append(": ")
        elif tag == "span":
            self._parts.append(" ")
        elif tag in ("p", "tr", "dt", "figcaption") or dict(attrs).get("class") in self._LINES:
            self._parts.append("\n")

    def handle_endtag(self, tag):
        if tag == self._hidden_until:
            self._hidden_until = None
        elif tag in self._BLOCKS:
            self._parts.append("\n")

    def handle_data(self, data):
        if not self._hidden_until:
            self._parts.append(data.replace("\n", " "))

    def table(self, caption):
        """Cells by row and heading. An indented row's name follows its group's, as "a/Prior"."""
        lines = self.text.translate(_PLAIN).split("\n")
        start = lines.index(caption) + 1
        headings, rows, group = _cells(lines[start])[1:], {}, ""
        for line in lines[start + 1 :]:
            if not line.startswith("|"):
                break
            name, *cells = _cells(line)
            if cells:
                rows[group + name] = dict(zip(headings, cells, strict=True))
            else:
                group = name.partition(" (")[0] + "/"
        return rows


def _cells(line):
    return [cell.strip() for cell in line.split("|")[1:]]


def prose(shown):
    """The text on one line, with a terminal's symbols for a page's."""
    return " ".join(shown.translate(_PLAIN).split())


class RoundedUp(float):
    """An expected number that must never be printed as less than it is."""

    shift = 0.5


class RoundedDown(float):
    shift = -0.5


def assert_rounds(shown, expected):
    """Check that a printed number or range is the expected one, to its last digit."""
    assert re.fullmatch(f"{NUMBER}( to {NUMBER})?", shown), shown
    shift = getattr(expected, "shift", 0) if isinstance(expected, float) else 0
    printed, values = np.broadcast_arrays(shown.split(" to "), expected)
    for number, value in zip(printed.tolist(), values.tolist(), strict=True):
        assert _agrees(number, value, shift), f"{shown} is shown for {expected}"


def assert_chance(row, above, side=None):
    """Take a row's probability out of it, and check it on the side that the table names."""
    (heading,) = (each for each in row if each.startswith(("P(", "Probability")))
    named, _, shown = row.pop(heading).rpartition(": ")
    named = named or {"P(>": "above", "P(<": "below"}[heading[:3]]
    assert side in (None, named)
    assert_rounds(shown, above if named == "above" else 1 - np.array(above)[::-1])


def _agrees(number, value, shift):
    digits = re.sub("[<>,]|under |over ", "", number)
    if number.startswith(("<", "under")):
        return value < float(digits)
    if number.startswith((">", "over")):
        return value > float(digits)
    if digits.endswith("Inf"):
        return value == float(digits)
    mantissa, _, exponent = digits.partition("e")
    last_place = int(exponent or 0) - len(mantissa.partition(".")[2])
    # A little more than half a digit allows for the brute force's grid.
    return abs((float(digits) - value) / 10.0**last_place - shift) <= 0.52


def assert_says(shown, sentence, *expected):
    """Check that the text has the sentence, with the expected number or range at each {}."""
    slot = f"(?:is |ranges from )?({NUMBER}(?: to {NUMBER})?)"
    found = re.search(slot.join(map(re.escape, sentence.split("{}"))), prose(shown))
    assert found, f"{sentence!r} is not in: {prose(shown)}"
    for printed, value in zip(found.groups(), expected, strict=True):
        assert_rounds(printed, value)
