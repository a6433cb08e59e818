"""Reading an analysis from TOML. docs/command-line.md describes the keys."""

import dataclasses
import os
import tomllib
from collections.abc import Collection
from pathlib import Path
from typing import Any

from impreg.data import ReadOptions
from impreg.errors import ImpregError, shown, unknown_name
from impreg.likelihood.specification import ModelSpecification
from impreg.limits import MAX_ANALYSIS_BYTES
from impreg.output import as_path, check_suffix, read_file
from impreg.priors import InverseGamma, Prior
from impreg.priors.sigma import Sigma
from impreg.report.results.request import ReportRequest
from impreg.storage.formats import check_version
from impreg.workflow.analysis import Analysis
from impreg.workflow.estimates_file import EstimatesSpecification
from impreg.workflow.priors import PRIOR_KEYS, stated_prior

# Version 2 only added keys and values, so a file of version 1 is read as it stands.
FORMAT_VERSION = 2

# These options of a report change its numbers, so they stand outside [report].
_QUESTIONS = ("level", "threshold", "lincoms", "scenarios", "exponentiate")
_REPORT_KEYS = [
    each.name for each in dataclasses.fields(ReportRequest) if each.name not in _QUESTIONS
]
_ROWS_KEYS = ("data", "formula", "weights", "vcov", "cluster", "tol", "cross_check", "reading")
_ESTIMATES_KEYS = ("estimates", "nobs", "df", "link")
_TOP_KEYS = (
    *("version", *_ROWS_KEYS, *_ESTIMATES_KEYS),
    *("sigma", "outputs", "prior", "report", *_QUESTIONS),
)
# The text of these files is copied into the report, and the analysis file may be anyone's.
_ALLOWED_SUFFIXES = {"css": (".css",), "template": (".html", ".jinja", ".j2")}
_TYPES = {
    "data": str,
    "estimates": str,
    "formula": str,
    "weights": str,
    "cross_check": bool,
    "outputs": list,
    "version": int,
}
_TYPE_NAMES = {str: "text in quotes", bool: "true or false", list: "a list", int: "a whole number"}
_TOML_ADVICE = """Text needs quotes, as do names such as "a - b" and ".". Infinity is inf."""


def read_analysis(path: Path) -> Analysis:
    content = read_file(path, MAX_ANALYSIS_BYTES)
    try:
        return _analysis(tomllib.loads(content.decode("utf-8-sig")), path)
    except ImpregError as error:
        raise ImpregError(f"{path}: {error}") from None
    except UnicodeDecodeError:
        raise ImpregError(f"{path}: an analysis file must be saved as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        raise ImpregError(f"{path} is not valid TOML: {error}. {_TOML_ADVICE}") from None


def _analysis(top: dict[str, Any], path: Path) -> Analysis:
    _check_top_level(top)
    folder = path.parent
    source = "estimates" if "estimates" in top else "data"
    return Analysis(
        data=folder / as_path(top[source], source),
        model=_model(top),
        request=_request(top, folder),
        prior=_prior(top["prior"], "[prior]") if "prior" in top else None,
        sigma=_sigma(top.get("sigma")),
        outputs=tuple(folder / as_path(name, "Each of outputs") for name in top.get("outputs", ())),
        inputs=(path,),
        cross_check=top.get("cross_check", False),
    )


def _model(top: dict[str, Any]) -> ModelSpecification | EstimatesSpecification:
    if "estimates" in top:
        return EstimatesSpecification(top["nobs"], top.get("df"), top.get("link"))
    reading = _section(top.get("reading", {}), "[reading]", ReadOptions.__struct_fields__)
    stated = {
        key: top[key] for key in ("formula", "weights", "vcov", "cluster", "tol") if key in top
    }
    return ModelSpecification(**stated, reading=ReadOptions(**reading))


def _check_top_level(top: dict[str, Any]) -> None:
    # A newer file may give its keys other types, so its version is looked at first.
    if type(top.get("version")) is int:
        check_version(top["version"], FORMAT_VERSION, "The analysis file")
    for key, kind in _TYPES.items():
        if key in top and type(top[key]) is not kind:
            raise ImpregError(f"{key} must be {_TYPE_NAMES[kind]}; got {shown(top[key])}.")
    own: tuple[str, ...] = _ROWS_KEYS
    others: tuple[str, ...] = _ESTIMATES_KEYS
    if "estimates" in top:
        own, others = others, own
    _section(top, "The top of the file", _TOP_KEYS, required=own[:2])
    for key in others:
        if key in top:
            raise ImpregError(f'"{key}" cannot go with "{own[0]}". Leave one of them out.')


def _request(top: dict[str, Any], folder: Path) -> ReportRequest:
    report = dict(_section(top.get("report", {}), "[report]", _REPORT_KEYS))
    report["labels"] = _with_dotted_names(report.get("labels"))
    for key in ("template", "css", "font"):
        if key in report:
            report[key] = folder / as_path(report[key], key)
    for key, suffixes in _ALLOWED_SUFFIXES.items():
        if key in report:
            check_suffix(Path(os.path.realpath(report[key])), suffixes, key)
    lincoms = _section(top.get("lincoms", {}), "[lincoms]")
    scenarios = _section(top.get("scenarios", {}), "[scenarios]")
    return ReportRequest.of(
        **report,
        level=top.get("level"),
        exponentiate=top.get("exponentiate"),
        threshold=_with_dotted_names(top.get("threshold")),
        lincoms={name: _with_dotted_names(weights) for name, weights in lincoms.items()},
        scenarios={name: _prior(prior, f"[scenarios.{name}]") for name, prior in scenarios.items()},
    )


def _sigma(value: Any) -> Sigma:
    if not isinstance(value, dict):
        return value
    keys = ("shape", "scale")
    return InverseGamma(**_section(value, "sigma", keys, required=keys))


def _section(
    value: object, name: str, keys: Collection[str] | None = None, required: Collection[str] = ()
) -> dict[str, Any]:
    """Check that a value is a table, with no key outside `keys` if those are given."""
    if not isinstance(value, dict):
        raise ImpregError(f"{name} must be a table of keys and values; got {shown(value)}.")
    for key in value:
        if keys is not None and key not in keys:
            if key in _TOP_KEYS:
                raise ImpregError(f'"{key}" is in {name}, but belongs above the first [section].')
            if key in PRIOR_KEYS:
                raise ImpregError(f'{name} has "{key}", which belongs under [prior].')
            raise unknown_name("key", key, list(keys), name)
    for key in required:
        if key not in value:
            raise ImpregError(f'{name} lacks the key "{key}".')
    return value


def _prior(value: object, name: str) -> Prior:
    section = _section(value, name, PRIOR_KEYS)
    try:
        return stated_prior(**{key: _with_dotted_names(entry) for key, entry in section.items()})
    except ImpregError as error:
        raise ImpregError(f"in {name}, {error}") from None


def _with_dotted_names(value: Any) -> Any:
    """Put back together a bare name such as Solar.R, which TOML reads as a table in a table."""
    if not _holds_names(value):
        return value
    flat: dict[str, Any] = {}
    for key, entry in value.items():
        named = {key: entry}
        if _holds_names(entry):
            named = {f"{key}.{rest}": inner for rest, inner in _with_dotted_names(entry).items()}
        if twice := sorted(named.keys() & flat.keys()):
            raise ImpregError(f'"{twice[0]}" is given twice, with quotes and without. Keep one.')
        flat |= named
    return flat


def _holds_names(value: object) -> bool:
    """Tell a table of names from a range that is written as a table."""
    return isinstance(value, dict) and bool(value) and set(value) != {"lower", "upper"}
