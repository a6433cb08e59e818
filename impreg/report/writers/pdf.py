"""Printing a page to PDF with WeasyPrint."""

import contextlib
import functools
import io
import threading
from types import ModuleType
from typing import Any

from impreg.errors import ImpregError
from impreg.optional import require
from impreg.report.logs import only_warnings_from

_FIX = (
    "WeasyPrint needs the Pango library: `apt install libpango-1.0-0 libpangoft2-1.0-0 "
    "libharfbuzz-subset0` on Debian or Ubuntu, `brew install pango` on macOS, or `conda install "
    "-c conda-forge pango`. An .html report needs none of these."
)
_FIRST_FIGURES = "first-figures"
_SMALLER = "#summary {{ font-size: {0}% }} #first-figures {{ width: {0}%; margin: auto }}"
# These are tried in turn. If the figures must go overleaf, the report goes on under them.
_PAGE_ONE_STYLES = (
    "",
    *(_SMALLER.format(percent) for percent in (92, 86, 80)),
    "#summary { break-after: auto !important; margin-bottom: 2em }",
)
# Pango and Fontconfig are not safe to share between threads.
_LOCK = threading.Lock()


def check_engine() -> str:
    """Return the engine's name and version. If it cannot run, the error gives the fix."""
    return f"WeasyPrint {_engine().__version__}"


def print_page(page: str) -> bytes:
    """Print a page. Only `data:` addresses load, so it cannot reach a file or the network."""
    weasyprint = _engine()
    fetcher = weasyprint.URLFetcher(allowed_protocols=("data",))
    with _LOCK, only_warnings_from("weasyprint"), only_warnings_from("fontTools"):
        try:
            return laid_out(weasyprint.HTML(string=page, url_fetcher=fetcher)).write_pdf()
        except Exception as error:  # A user's template or CSS can trip the layout anywhere.
            raise ImpregError(
                f"WeasyPrint could not lay out the report ({error!r}). Check any template and css, "
                "or write an .html report."
            ) from error


def laid_out(html: Any) -> Any:
    """Lay out the pages. A page one that has no room for its figures is set smaller."""
    for rules in _PAGE_ONE_STYLES:
        document = html.render(stylesheets=[_engine().CSS(string=rules)])
        if not any(_FIRST_FIGURES in page.anchors for page in document.pages[1:]):
            break
    return document


@functools.cache
def _engine() -> ModuleType:
    # WeasyPrint prints a banner when Pango is missing, and standard output is for results.
    with (
        _LOCK,
        only_warnings_from("weasyprint.progress"),
        contextlib.redirect_stdout(io.StringIO()) as printed_meanwhile,
    ):
        engine = require("weasyprint", "A PDF report", _FIX)
    print(printed_meanwhile.getvalue(), end="")  # Other threads may have printed.
    return engine
