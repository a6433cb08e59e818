"""Keeping text as text in LaTeX, Markdown and spreadsheets, and typesetting plain numbers."""

import re
import unicodedata

from impreg.report.numbers import PLAIN, TYPESET

_LATEX = {
    **{character: f"\\{character}" for character in "#$%&_{}"},
    # After a line break, these three would be read as its options.
    **{character: f"{{{character}}}" for character in "[]*"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    "'": r"\textquotesingle{}",
    '"': r"\texttt{\char34}",
}
# pdfLaTeX stops at these, unless they are set as mathematics.
_SYMBOLS = {"−": "-", "∞": r"\infty", "≤": r"\leq", "≥": r"\geq", "≠": r"\neq", "≈": r"\approx"}
_GREEK = {
    **{
        letter: "\\" + unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")
        for letter in "αβγδεζηθικλμνξπρστυφχψω"
    },
    **{
        letter: "\\" + unicodedata.name(letter).split()[-1].title().replace("Lamda", "Lambda")
        for letter in "ΓΔΘΛΞΠΣΦΨΩ"
    },
}
_SUBSCRIPTS = {digit: f"_{value}" for value, digit in enumerate("₀₁₂₃₄₅₆₇₈₉")}
_MATHEMATICS = {
    symbol: rf"\ensuremath{{{code}}}" for symbol, code in (_SYMBOLS | _GREEK | _SUBSCRIPTS).items()
}
_TO_LATEX = str.maketrans(_LATEX | _MATHEMATICS)

_ACTIVE_IN_MARKDOWN = re.compile(r"""[\\`*_{}\[\]<>|#$~^&@"]|\B'|'\B|(?<=-)-|(?<=\.)\.|:(?=//)""")
# A number, a range or a number with its error, none of which a spreadsheet could run.
_NUMBER = rf"-?(?:\d[\d,]*\.?\d*(?:e-?\d+)?|{PLAIN.infinity})"
_NUMERIC = re.compile(rf"{_NUMBER}(?: to {_NUMBER}| \({_NUMBER}\))?")
_NUMBER_IN_TEXT = re.compile(rf"(?<![^ (]){_NUMBER}(?![^ ),;])")


def typeset(text: str) -> str:
    """Give the numbers in impreg's own plain text a true minus and infinity."""
    return _NUMBER_IN_TEXT.sub(
        lambda number: TYPESET.signed(number[0].replace(PLAIN.infinity, "inf")), text
    )


def latex(text: str) -> str:
    return re.sub(r"([-,])(?=\1)", r"\1{}", text.translate(_TO_LATEX))  # "--" is no dash


def markdown(text: str) -> str:
    return _ACTIVE_IN_MARKDOWN.sub(r"\\\g<0>", text)


def markdown_paragraph(text: str) -> str:
    """At the start of a line, more characters are active: those of lists, rules and captions."""
    return re.sub(r"^(\(?\w*)([-+=:.)])", r"\1\\\2", markdown(text))


def spreadsheet(text: str) -> str:
    """Put an apostrophe before what a spreadsheet would take for a formula."""
    is_formula = text.lstrip().startswith(tuple("=+-@＝＋－＠")) and not _NUMERIC.fullmatch(text)
    return f"'{text}" if is_formula else text
