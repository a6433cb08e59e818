"""The embedded R, reached through rpy2's low level, which needs no converters in any thread."""

import functools
import subprocess
import threading
from collections.abc import Mapping
from importlib import resources
from types import ModuleType
from typing import Any

import numpy as np

from impreg.errors import ImpregError, warn
from impreg.optional import require

_SOURCES = (
    "bars.R",
    "column_classes.R",
    "column_kinds.R",
    "conditions.R",
    "export_model.R",
    "export_variable.R",
    "grouped_check.R",
    "grouping.R",
    "lean.R",
    "lm_frame.R",
    "model_frame.R",
    "rpy2.R",
)
_FIX = (
    "Install R, put it on the PATH or set R_HOME, and then run: pip install rpy2. "
    "R before 4.5 needs: pip install rpy2==3.5.17."
)
# The sources get an environment of their own, which finds stats before the user's workspace.
_LOADER = """function(texts) {
  home <- new.env(parent = asNamespace("stats"))
  eval(parse(text = texts, keep.source = FALSE), home)
  home
}"""
_ONE_AT_A_TIME = threading.RLock()


def r_version() -> str:
    """Start R and give its version, or raise an `ImpregError` that says what to install.

    Returns
    -------
    str
        The version is written like "4.5.3".

    Examples
    --------
    >>> int(impreg.r.r_version().split(".")[0]) >= 4
    True
    """
    return ask_r("r_version")


def ask_r(function: str, *arguments: object) -> Any:
    """Call a function of r_bridge/R/rpy2.R, and pass on its warnings and its error."""
    with _ONE_AT_A_TIME:
        r, home = _started()
        values = [_to_r(r, argument) for argument in arguments]
        answer = _from_r(r, home["answer_python"](home[function], *values))
    for message in answer["warnings"]:
        warn(message)
    if "error" in answer:
        raise ImpregError(answer["error"])
    return answer["value"]


def is_r_list(value: object) -> bool:
    with _ONE_AT_A_TIME:
        r, _ = _started()
        return isinstance(value, r.Sexp) and value.typeof == r.RTYPES.VECSXP


@functools.cache
def _started() -> tuple[ModuleType, Any]:
    r = require("rpy2.rinterface", "Working with R", _FIX)
    try:
        r.initr()
    except (OSError, RuntimeError, subprocess.SubprocessError) as error:
        raise ImpregError(f"rpy2 could not start R ({error}). {_FIX}") from error
    folder = resources.files("impreg.r_code")
    texts = [folder.joinpath(name).read_text(encoding="utf-8") for name in _SOURCES]
    return r, r.evalr(_LOADER, envir=r.baseenv)(r.StrSexpVector(texts))


def _to_r(r: ModuleType, value: Any) -> Any:
    """A tuple is a character vector, and an array a double one."""
    if value is None:
        return r.NULL
    if isinstance(value, np.ndarray):
        return r.FloatSexpVector.from_memoryview(memoryview(np.ascontiguousarray(value)))
    if isinstance(value, tuple):
        return r.StrSexpVector(value)
    if isinstance(value, Mapping):
        items = r.baseenv["list"](*(_to_r(r, item) for item in value.values()))
        return r.baseenv["names<-"](items, r.StrSexpVector(list(value)))
    return value


def _from_r(r: ModuleType, value: Any) -> Any:
    """Convert lists and scalars as reticulate does, and a list called `columns` to arrays."""
    if value.typeof == r.RTYPES.NILSXP:
        return None
    if value.typeof != r.RTYPES.VECSXP:
        return value[0]
    if value.names is r.NULL:
        return [_from_r(r, item) for item in value]
    return {
        name: _arrays(item) if name == "columns" else _from_r(r, item)
        for name, item in zip(value.names, value, strict=True)
    }


def _arrays(columns: Any) -> dict[str, Any]:
    """Copy the columns, since R may collect its own as soon as another thread has its turn."""
    views = (np.asarray(column.memoryview()) for column in columns)
    with np.errstate(invalid="ignore"):  # the product also quiets R's NA, a signalling NaN
        return {name: view * 1 for name, view in zip(columns.names, views, strict=True)}
