"""Printing a page to PDF with WeasyPrint."""

import contextlib
import functools
import io
import threading
from types import ModuleType

from impreg.errors import ImpregError
from impreg.optional import require

_FIX = (
    "WeasyPrint needs the Pango library: `apt install libpango-1.0-0 libpangoft2-1.0-0 "
    "libharfbuzz-subset0` on Debian or Ubuntu, `brew install pango` on macOS, or `conda install "
    "-c conda-forge pango`. An .html report needs none of these."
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
    with _LOCK:
        try:
            return weasyprint.HTML(string=page, url_fetcher=fetcher).write_pdf()
        except Exception as error:  # A user's template or CSS can trip the layout anywhere.
            raise ImpregError(
                f"WeasyPrint could not lay out the report ({error!r}). Check any template and css, "
                "or write an .html report."
            ) from error


@functools.cache
def _engine() -> ModuleType:
    # WeasyPrint prints a banner when Pango is missing, and standard output is for results.
    with _LOCK, contextlib.redirect_stdout(io.StringIO()) as printed_meanwhile:
        engine = require("weasyprint", "A PDF report", _FIX)
    print(printed_meanwhile.getvalue(), end="")  # Other threads may have printed.
    return engine
