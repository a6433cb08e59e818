"""Reading an analysis from TOML. docs/command-line.md describes the keys."""

import dataclasses
import os
import tomllib
from collections.abc import Collection
from pathlib import Path
from typing import Any

from impreg.data import ReadOptions
from impreg.errors import ImpregError, shown, unknown_name
from impreg.inference import InverseGamma, Prior
from impreg.limits import MAX_ANALYSIS_BYTES
from impreg.output import as_path, check_suffix, read_file
from impreg.report.results.request import ReportRequest
from impreg.storage.formats import check_version
from impreg.workflow.analysis import Analysis
from impreg.workflow.priors import PRIOR_KEYS, stated_prior

FORMAT_VERSION = 1

_QUESTIONS = ("level", "threshold", "lincoms", "scenarios")
_REPORT_KEYS = [
    each.name for each in dataclasses.fields(ReportRequest) if each.name not in _QUESTIONS
]
_TOP_KEYS = (
    *("version", "data", "formula", "weights", "sigma", "tol", "cross_check", "outputs"),
    *("prior", "reading", "report", *_QUESTIONS),
)
_COPIED = {"css": (".css",), "template": (".html", ".jinja", ".j2")}
_TYPES = {
    "data": str,
    "formula": str,
    "weights": str,
    "cross_check": bool,
    "outputs": list,
    "version": int,
}
_TYPE_NAMES = {str: "text in quotes", bool: "true or false", list: "a list", int: "a whole number"}


def read_analysis(path: Path) -> Analysis:
    content = read_file(path, MAX_ANALYSIS_BYTES)
    try:
        return _analysis(tomllib.loads(content.decode("utf-8-sig")), path)
    except ImpregError as error:
        raise ImpregError(f"{path}: {error}") from None
    except UnicodeDecodeError:
        raise ImpregError(f"{path}: an analysis file must be saved as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        raise ImpregError(f"{path} is not valid TOML: {error}.") from None


def _analysis(top: dict[str, Any], path: Path) -> Analysis:
    # A newer file may give its keys other types, so its version is looked at first.
    if type(top.get("version")) is int:
        check_version(top["version"], FORMAT_VERSION, "The analysis file")
    for key, kind in _TYPES.items():
        if key in top and type(top[key]) is not kind:
            raise ImpregError(f"{key} must be {_TYPE_NAMES[kind]}; got {shown(top[key])}.")
    _section(top, "The top of the file", _TOP_KEYS, required=("data", "formula", "prior"))

    def beside(name: object, key: str) -> Path:
        return path.parent / as_path(name, key)

    report = _section(top.get("report", {}), "[report]", _REPORT_KEYS)
    report |= {
        key: beside(report[key], key) for key in ("template", "css", "font") if key in report
    }
    # The text of these is copied into the report, and the analysis file may be anyone's.
    for key, suffixes in _COPIED.items():
        if key in report:
            check_suffix(Path(os.path.realpath(report[key])), suffixes, key)
    request = ReportRequest.of(
        **report | {"labels": _undotted(report.get("labels"))},
        level=top.get("level"),
        threshold=_undotted(top.get("threshold")),
        lincoms={
            name: _undotted(each)
            for name, each in _section(top.get("lincoms", {}), "[lincoms]").items()
        },
        scenarios={
            name: _prior(each, f"[scenarios.{name}]")
            for name, each in _section(top.get("scenarios", {}), "[scenarios]").items()
        },
    )
    sigma = top.get("sigma")
    if isinstance(sigma, dict):
        sigma = InverseGamma(**_section(sigma, "sigma", ("shape", "scale"), ("shape", "scale")))
    return Analysis(
        beside(top["data"], "data"),
        top["formula"],
        _prior(top["prior"], "[prior]"),
        request,
        sigma,
        reading=_section(top.get("reading", {}), "[reading]", ReadOptions.__struct_fields__),
        outputs=tuple(beside(name, "Each of outputs") for name in top.get("outputs", ())),
        inputs=(path,),
        **{key: top[key] for key in ("weights", "tol", "cross_check") if key in top},
    )


def _section(
    value: object, name: str, keys: Collection[str] | None = None, required: Collection[str] = ()
) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise ImpregError(f"{name} must be a table of keys and values; got {shown(value)}.")
    for key in value:
        if keys is not None and key not in keys:
            if key in _TOP_KEYS:
                raise ImpregError(f'"{key}" is in {name}, but belongs above the first [section].')
            raise unknown_name("key", key, list(keys), name)
    for key in required:
        if key not in value:
            raise ImpregError(f'{name} lacks the key "{key}".')
    return value


def _prior(value: object, name: str) -> Prior:
    section = _section(value, name, PRIOR_KEYS)
    try:
        return stated_prior(**{key: _undotted(each) for key, each in section.items()})
    except ImpregError as error:
        raise ImpregError(f"in {name}, {error}") from None


def _undotted(value: Any) -> Any:
    """TOML reads a bare name such as Solar.R as a table within a table."""
    if not isinstance(value, dict) or set(value) == {"lower", "upper"}:
        return value
    flat: dict[str, Any] = {}
    for key, entry in value.items():
        if isinstance(entry, dict) and entry and set(entry) != {"lower", "upper"}:
            flat |= {f"{key}.{inner}": each for inner, each in _undotted(entry).items()}
        else:
            flat[key] = entry
    return flat
