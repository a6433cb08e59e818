"""What a user may ask of a report, checked before any work is spent on it."""

import datetime
import math
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, TypeVar

from impreg.arguments import fraction, number
from impreg.errors import ImpregError, shown, unknown_name
from impreg.limits import MAX_REPORT_COMPARISONS, MAX_REPORT_TEXT
from impreg.output import as_path
from impreg.priors.prior import Prior

T = TypeVar("T")

PAPERS = ("A4", "Letter")


@dataclass(frozen=True)
class ReportRequest:
    """A request holds the options that `Fit.write_report` describes, once they are checked."""

    title: str | None = None
    question: str | None = None
    level: float = 0.95
    threshold: float | Mapping[str, float] = 0.0
    labels: Mapping[str, str] = field(default_factory=dict)
    lincoms: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    scenarios: Mapping[str, Prior] = field(default_factory=dict)
    notes: str | None = None
    paper: str = "A4"
    template: Path | None = None
    css: Path | None = None
    font: Path | None = None
    date: str | None = None
    exponentiate: bool = False
    focus: tuple[str, ...] | None = None

    def __post_init__(self) -> None:
        for option in fields(self):
            value = getattr(self, option.name)
            if value is not None or option.default is not None:
                object.__setattr__(self, option.name, _CHECKS[option.name](value, option.name))

    @classmethod
    def of(cls, **options: Any) -> "ReportRequest":
        """From a user's keywords, where None leaves an option at its default."""
        for name in options:
            if name not in _CHECKS:
                raise unknown_name("option", name, list(_CHECKS), "A report")
        return cls(**{name: value for name, value in options.items() if value is not None})

    @property
    def inputs(self) -> tuple[Path, ...]:
        """The files that the report reads, and so must not replace."""
        return tuple(path for path in (self.template, self.css, self.font) if path)


def _text(value: object, argument: str) -> str:
    if not isinstance(value, str):
        raise ImpregError(f"{argument} must be text; got {shown(value)}.")
    if len(value) > MAX_REPORT_TEXT:
        raise ImpregError(
            f"{argument} has {len(value):,} characters, and the limit is {MAX_REPORT_TEXT:,}."
        )
    if re.search(r"[\ud800-\udfff]", value):
        raise ImpregError(f"{argument} is not valid Unicode text; got {shown(value)}.")
    return str(value)


def _notes(value: object, argument: str) -> str:
    paragraphs = value if isinstance(value, list | tuple) else [value]
    return _text("\n\n".join(_text(text, argument) for text in paragraphs), argument)


def _names(value: object, argument: str) -> tuple[str, ...]:
    names = [value] if isinstance(value, str) else value
    if isinstance(names, Mapping) or not isinstance(names, Iterable) or not (names := list(names)):
        raise ImpregError(
            f'{argument} must be one or more names, like ["smoke", "a - b"]; got {shown(value)}.'
        )
    return tuple(_text(name, f"Each name in {argument}") for name in names)


def _named(
    check: Callable[[Any, str], T], example: str, most: float = math.inf
) -> Callable[[Any, str], dict[str, T]]:
    def checked(value: Any, argument: str) -> dict[str, T]:
        if not hasattr(value, "items"):
            raise ImpregError(f"{argument} must be a mapping like {example}; got {shown(value)}.")
        if len(value) > most:
            raise ImpregError(f"{argument} has {len(value):,} entries, and the limit is {most}.")
        return {
            _text(name, f"Each name in {argument}"): check(entry, f'{argument}["{name}"]')
            for name, entry in value.items()
        }

    return checked


def _threshold(value: object, argument: str) -> float | dict[str, float]:
    return (_named(number, '{"x": 4}') if hasattr(value, "items") else number)(value, argument)


def _combination(value: object, argument: str) -> dict[str, float]:
    weights = {value: 1} if isinstance(value, str) else value
    return _named(number, '{"a": 1, "b": -1}')(weights, argument)


def _prior(value: object, argument: str) -> Prior:
    if not isinstance(value, Prior):
        raise ImpregError(f"{argument} must be a Prior; got {shown(value)}.")
    return value


def _paper(value: object, argument: str) -> str:
    for paper in PAPERS:
        if isinstance(value, str) and value.casefold() == paper.casefold():
            return paper
    raise ImpregError(f'{argument} must be "A4" or "Letter"; got {shown(value)}.')


def _flag(value: object, argument: str) -> bool:
    if not isinstance(value, bool):
        raise ImpregError(f"{argument} must be true or false; got {shown(value)}.")
    return value


def _date(value: object, argument: str) -> str | None:
    if isinstance(value, bool):
        return str(datetime.date.today()) if value else None
    return str(value) if isinstance(value, datetime.date) else _text(value, argument)


_CHECKS: dict[str, Callable[[Any, str], object]] = {
    "title": _text,
    "question": _text,
    "level": fraction,
    "threshold": _threshold,
    "labels": _named(_text, '{"smoke": "Smoking"}'),
    "lincoms": _named(_combination, '{"A minus B": {"a": 1, "b": -1}}', MAX_REPORT_COMPARISONS),
    "scenarios": _named(_prior, '{"sceptic": Prior(...)}', MAX_REPORT_COMPARISONS),
    "notes": _notes,
    "paper": _paper,
    "template": as_path,
    "css": as_path,
    "font": as_path,
    "date": _date,
    "exponentiate": _flag,
    "focus": _names,
}
