"""The flags that state a prior and σ: adding them, reading them, and writing a prior as flags."""

import shlex
from argparse import ArgumentParser, Namespace
from typing import Any, get_args

from impreg.arguments import Range
from impreg.cli import values
from impreg.priors import InverseGamma, Prior, Sigma
from impreg.priors.prior import Vary
from impreg.workflow.priors import PRIOR_KEYS, stated_prior

_NAMED: dict[str, Any] = {"action": "append", "type": values.named_range, "metavar": "NAME=RANGE"}


def add_prior(parser: ArgumentParser) -> None:
    group = parser.add_argument_group(
        "the prior",
        "Leave it out to learn which priors would overturn each result.\n"
        "A RANGE is a number or LOWER:UPPER. A NAME is a coefficient, a factor, a\n"
        'combination such as "A - B", or . for all the others but the intercept.',
    )
    add = group.add_argument
    add("--mean", **_NAMED, help="where a coefficient is expected; repeat it for each")
    add("--sd", **_NAMED, help="give or take how much, for each --mean; inf is a flat prior")
    add("--vary", choices=get_args(Vary), help="how the sds move in their ranges (separately)")
    add(
        "--n0",
        type=values.read_range,
        metavar="RANGE",
        help="instead of --sd: how many observations the prior is worth",
    )
    add("--precision", type=values.matrix, metavar="A,B;B,C", help="with --n0: of one observation")
    add("--interval", **_NAMED, help="instead of --mean: an earlier study's confidence interval")
    add("--interval-level", type=values.read_number, metavar="NUMBER", help="its level (0.95)")
    add(
        "--interval-weight",
        action="append",
        type=values.optionally_named_range,
        metavar="[NAME=]RANGE",
        help="how far that study is trusted, from 0 (1)",
    )
    add("--interval-ratio", action="store_const", const=True, help="it is of odds or hazard ratios")
    add("--source", metavar="TEXT", help="where the prior comes from, for the report")


def prior(options: Namespace, saved: Prior | None = None) -> Prior | None:
    """Read the prior. If the flags state none, it is the `saved` one, which --vary may change."""
    stated = {key: getattr(options, key) for key in PRIOR_KEYS if getattr(options, key) is not None}
    if saved is not None and stated.keys() <= {"vary"}:
        return Prior(**saved.arguments() | stated)
    if not stated:
        return None
    for key in ("mean", "sd", "interval"):
        stated[key] = values.mapping(stated.get(key), f"--{key}")
    if options.interval_weight:
        stated["interval_weight"] = values.one_or_by_name(
            options.interval_weight, "--interval-weight"
        )
    return stated_prior(**stated)


def add_sigma(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("the error sd")
    add = group.add_mutually_exclusive_group().add_argument
    add(
        "--sigma",
        type=values.sigma,
        metavar="VALUE",
        help='a number, if it is known; "residuals", to take it from them alone; or "default"',
    )
    add(
        "--inverse-gamma",
        nargs=2,
        type=values.read_number,
        metavar=("SHAPE", "SCALE"),
        help="a prior on the error variance",
    )


def sigma(options: Namespace, saved: Sigma = None) -> Sigma:
    """Read what is said of σ. If the flags say nothing, it is as `saved`."""
    if options.inverse_gamma:
        return InverseGamma(*options.inverse_gamma)
    if options.sigma is None:
        return saved
    return None if options.sigma == "default" else options.sigma


def as_flags(stated: Prior) -> str:
    """Write the flags that state a prior's numbers, in full precision and quoted for a shell."""
    words = []
    for flag, ranges in (("--mean", stated.mean), ("--sd", stated.sd or {})):
        for name, ends in ranges.items():
            words += [flag, f"{name}={_written(ends)}"]
    if stated.vary != "separately":
        words += ["--vary", stated.vary]
    if stated.n0 is not None:
        words += ["--n0", _written(stated.n0)]
    if stated.precision is not None:
        rows = (",".join(map(str, row)) for row in stated.precision.tolist())
        words += ["--precision", ";".join(rows)]
    return shlex.join(words)


def _written(ends: Range) -> str:
    return str(ends.lower) if ends.lower == ends.upper else f"{ends.lower}:{ends.upper}"
