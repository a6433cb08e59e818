"""Groups of flags that several commands share, each with the function that reads it back."""

import dataclasses
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from impreg.cli import values
from impreg.data import ReadOptions
from impreg.inference import Inference
from impreg.inference.ratios import as_ratios
from impreg.likelihood.specification import ModelSpecification
from impreg.output import (
    FIGURE_SUFFIXES,
    REPORT_SUFFIXES,
    SAVED_FIT_SUFFIX,
    TABLE_OPENINGS,
    as_path,
    check_suffix,
)
from impreg.report.results.request import ReportRequest

_NUMBER: dict[str, Any] = {"type": values.read_number, "metavar": "NUMBER"}


def add_model(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("the model")
    group.add_argument("--weights", metavar="COLUMN", help="precisions, as in lm")
    group.add_argument("--vcov", metavar="HC3", help="robust errors: HC0, HC1, HC2 or HC3")
    group.add_argument(
        "--cluster", metavar="COLUMN", action="append", help="clustered errors; repeat it for two"
    )
    group.add_argument("--tol", **_NUMBER, default=1e-7, help="for collinear columns, as in lm")
    add_cross_check(group)


def model(options: Namespace) -> ModelSpecification:
    read_options = ReadOptions(**reading(options))
    return ModelSpecification(
        options.formula, options.weights, options.tol, read_options, options.vcov, options.cluster
    )


def add_cross_check(group: Any) -> None:
    group.add_argument("--cross-check", action="store_true", help="compare with R's lm")


def add_level(group: Any, default: float | None = None) -> None:
    group.add_argument("--level", **_NUMBER, default=default, help="of the intervals (0.95)")


def add_threshold(group: Any) -> None:
    group.add_argument(
        "--threshold",
        action="append",
        type=values.named_number,
        metavar="[NAME=]NUMBER",
        help="the value that verdicts and probabilities are about (0)",
    )


def threshold(options: Namespace) -> float | dict[str, float]:
    if options.threshold is None:
        return 0.0
    return values.one_or_by_name(options.threshold, "--threshold")


def add_json(group: Any) -> None:
    group.add_argument("--json", action="store_true", help="print JSON instead of text")


def add_results(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("the results")
    add_level(group)
    add_threshold(group)
    add_json(group)
    add = group.add_argument
    add(
        "--lincom",
        action="append",
        type=values.quantity,
        metavar="WHAT",
        help='also show a linear combination, such as "A - B"',
    )
    add("--exponentiate", action="store_true", help="show results and read thresholds as ratios")
    add("--report", action="append", metavar="FILE", help="write a .pdf or .html report")
    add(
        "--table",
        dest="table_files",
        action="append",
        metavar="FILE",
        help="write a .tex, .md or .csv table",
    )
    add("--figure", action="append", metavar="FILE", help="write an .svg or .png figure")
    add("--save", metavar="FILE", help="write the fit as .json")
    add(
        "--focus",
        action="append",
        metavar="WHAT",
        help="a coefficient, term or combination for page one; repeat it for more",
    )
    add("--title", metavar="TEXT", help="of the report")
    add("--paper", metavar="SIZE", help="A4 or Letter")


def request(options: Namespace, recorded: ReportRequest | None = None) -> ReportRequest:
    """Read the report's options. One that the flags leave out is as `recorded`, or the default."""
    given = {"level": options.level, "title": options.title, "paper": options.paper}
    given["focus"] = options.focus
    if options.threshold:
        given["threshold"] = threshold(options)
    if options.exponentiate and recorded and not recorded.exponentiate:
        given["threshold"] = (
            threshold(options) if options.threshold else as_ratios(recorded.threshold)
        )
    given["exponentiate"] = options.exponentiate or None
    changes = {name: value for name, value in given.items() if value is not None}
    return dataclasses.replace(recorded or ReportRequest(), **changes)


def with_lincoms(asked: ReportRequest, options: Namespace, made: Inference) -> ReportRequest:
    """Add the combinations, which can be named only once the coefficients are known."""
    if not options.lincom:
        return asked
    lincoms = {values.label(what, made.data.coefficients): what for what in options.lincom}
    return dataclasses.replace(asked, lincoms={**asked.lincoms, **lincoms})


def outputs(options: Namespace) -> tuple[Path, ...]:
    given = {
        "--report": (options.report, REPORT_SUFFIXES),
        "--table": (options.table_files, tuple(TABLE_OPENINGS)),
        "--figure": (options.figure, FIGURE_SUFFIXES),
        "--save": (None if options.save is None else [options.save], (SAVED_FIT_SUFFIX,)),
    }
    paths = []
    for flag, (names, suffixes) in given.items():
        for name in names or ():
            paths.append(as_path(name, flag))
            check_suffix(paths[-1], suffixes, flag)
    return tuple(paths)


def add_reading(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("reading the file", "Needed only where it is ambiguous.")
    add = group.add_argument
    add("--sheet", type=values.sheet, help="of a workbook: a name, or a number from 1")
    add("--encoding", metavar="NAME", help="such as cp1252 or shift-jis")
    add("--missing", action="append", metavar="WORD", help="a further cell that means missing")
    add("--text", action="append", metavar="COLUMN", help="read a column as text")
    add("--separator", metavar="CHARACTER", help='between cells, or "tab"')
    add("--decimal", metavar="CHARACTER", help='"." or ","')
    add("--date-order", metavar="ORDER", help="dmy, mdy or ymd")
    add("--header", type=int, metavar="LINE", help="the line that holds the names, from 1")
    add("--subheader", type=int, metavar="ROWS", help="how many rows under the names are not data")
    add("--footer", type=int, metavar="ROWS", help="how many rows at the end are not data")


def reading(options: Namespace) -> dict[str, Any]:
    given = {key: getattr(options, key) for key in ReadOptions.__struct_fields__}
    return {key: value for key, value in given.items() if value is not None}
