"""The commands and their arguments."""

import argparse
import functools
import math
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

from impreg.cli import analyses, flags, overturning, prior_flags, questions, values
from impreg.cli.streams import show
from impreg.errors import ImpregError
from impreg.output import as_path
from impreg.version import VERSION

_FIT_EXAMPLE = """\
impreg fit birthwt.csv "bwt ~ smoke + lwt + factor(race)" \\
      --mean smoke=-250:-150 --sd smoke=50:150 --report out.pdf"""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ImpregError(f"{message}. See {self.prog} --help.")

    def _print_message(self, message: str, file: object = None) -> None:
        """Print the help or the version. argparse's own method ignores a failure to write."""
        show(message, end="")

    def _parse_optional(self, arg_string: str) -> Any:
        """Take -5:2 or "-hp + wt" for a value. argparse's own method takes them for flags."""
        short = self._option_string_actions.get(arg_string[:2])
        is_short_flag = short is not None and (len(arg_string) == 2 or short.nargs != 0)
        if is_short_flag or arg_string.startswith("--"):
            return super()._parse_optional(arg_string)
        return None


def parse(arguments: Sequence[str]) -> argparse.Namespace:
    parser = _Parser(
        prog="impreg",
        **_help_settings(
            "Bayesian linear regression when the prior is only known within bounds.", _FIT_EXAMPLE
        ),
    )
    parser.add_argument("--version", action="version", version=f"impreg {VERSION}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    add = functools.partial(_add_command, commands)
    _add_analyses(add)
    _add_overturning(add)
    _add_questions(add)
    return parser.parse_args(arguments or ["--help"])


def _add_command(
    commands: Any, command: Callable[[argparse.Namespace], int], example: str, *positionals: str
) -> argparse.ArgumentParser:
    """Add a command, which takes its name and its line of help from its function."""
    sentence = str(command.__doc__)
    phrase = sentence[0].lower() + sentence[1:].removesuffix(".")
    name = command.__name__.replace("_", "-")
    parser = commands.add_parser(name, help=phrase, **_help_settings(sentence, example))
    parser.set_defaults(command=command)
    for positional in positionals:
        parser.add_argument(positional.lower(), metavar=positional, **_POSITIONALS[positional])
    return parser


_POSITIONALS: dict[str, dict[str, Any]] = {
    "DATA": {"type": as_path, "help": "a CSV, TSV, Excel, Parquet, R, Stata, SPSS or SAS file"},
    "FORMULA": {"help": "the model, as in R"},
    "FILE": {"type": as_path, "help": "an analysis file in TOML"},
    "FIT": {"type": as_path, "help": "a saved fit (.json) or a report (.pdf, .html)"},
    "TABLE": {"type": as_path, "help": "columns term and estimate, then the covariance by term"},
    "WHAT": {
        "type": values.quantity,
        "help": 'a coefficient, a combination such as "A - B", or its name in a report',
    },
    "Q": {"type": values.read_number, "help": "a probability"},
    "BOUND": {"help": "a column of the summary, such as ci_upper"},
}

AddCommand = Callable[..., argparse.ArgumentParser]


def _add_analyses(add: AddCommand) -> None:
    fit = add(analyses.fit, _FIT_EXAMPLE, "DATA", "FORMULA")
    prior_flags.add_prior(fit)
    prior_flags.add_sigma(fit)
    for add_flags in (flags.add_model, flags.add_results, flags.add_reading):
        add_flags(fit)

    init = add(analyses.init, "impreg init birthwt.csv", "DATA")
    init.add_argument(
        "-o",
        "--output",
        type=as_path,
        default="analysis.toml",
        metavar="FILE",
        help="the file to write (analysis.toml)",
    )
    flags.add_reading(init)

    run = add(analyses.run, "impreg run analysis.toml", "FILE")
    flags.add_cross_check(run)
    flags.add_json(run)

    verify = add(analyses.verify, "impreg verify out.pdf --data birthwt.csv", "FIT")
    verify.add_argument("--data", type=as_path, help="by default, the recorded name beside FIT")

    example = "impreg from-estimates table.csv --nobs 189 --mean smoke=0:1 --sd smoke=0.5"
    estimates = add(analyses.from_estimates, example, "TABLE")
    estimates.add_argument("--nobs", type=int, required=True, help="the observations behind them")
    estimates.add_argument(
        "--df", type=values.read_number, help="for Student's t in place of the normal"
    )
    estimates.add_argument("--link", help="log or logit, if the estimates are log ratios")
    summary = add(analyses.summary, "impreg summary out.pdf --mean smoke=0 --sd smoke=100", "FIT")
    for command in (estimates, summary):
        prior_flags.add_prior(command)
        prior_flags.add_sigma(command)
        flags.add_results(command)
    add(analyses.doctor, "impreg doctor")


def _add_overturning(add: AddCommand) -> None:
    breakdown = add(overturning.breakdown, "impreg breakdown out.pdf smoke lwt", "FIT")
    breakdown.add_argument(
        "what",
        metavar="WHAT",
        nargs="*",
        type=values.quantity,
        help='coefficients, or combinations such as "A - B" (every coefficient)',
    )
    example = "impreg verdict-map out.pdf smoke --sd 50 --sd 100"
    verdict_map = add(overturning.verdict_map, example, "FIT", "WHAT")
    verdict_map.add_argument(
        "--sd",
        action="append",
        type=values.read_sd,
        metavar="NUMBER",
        help="a prior sd to try; repeat it for each (a wide range of them)",
    )
    tipping = add(overturning.tipping, "impreg tipping out.pdf smoke", "FIT", "WHAT")
    s_values = add(overturning.s_values, "impreg s-values out.pdf", "FIT")
    for command in (breakdown, verdict_map, tipping, s_values):
        flags.add_level(command)
        flags.add_threshold(command)
        flags.add_json(command)


def _add_questions(add: AddCommand) -> None:
    lincom = add(questions.lincom, 'impreg lincom out.pdf "TreatFT - TreatCBT"', "FIT", "WHAT")
    probability = add(
        questions.probability, "impreg probability out.pdf smoke --below -200", "FIT", "WHAT"
    )
    probability.add_argument(
        "--above", type=values.read_number, default=-math.inf, metavar="NUMBER"
    )
    probability.add_argument("--below", type=values.read_number, default=math.inf, metavar="NUMBER")
    quantile = add(questions.quantile, "impreg quantile out.pdf smoke 0.9", "FIT", "WHAT", "Q")
    extreme = add(
        questions.extreme_prior,
        "impreg extreme-prior out.pdf smoke ci_upper",
        "FIT",
        "WHAT",
        "BOUND",
    )
    for command in (lincom, extreme):
        flags.add_level(command)
        flags.add_threshold(command)
    for command in (lincom, probability, quantile, extreme):
        flags.add_json(command)

    predict = add(
        questions.predict, "impreg predict out.pdf new.csv > predicted.csv", "FIT", "DATA"
    )
    predict.add_argument(
        "--interval",
        choices=("confidence", "prediction"),
        default="confidence",
        help="for the mean, or for a new observation",
    )
    predict.add_argument(
        "--type", choices=("link", "response"), default="link", help="for a model with a link"
    )
    predict.add_argument("--weights", metavar="COLUMN", help="of the new observations")
    flags.add_level(predict, default=0.95)
    flags.add_reading(predict)


def _help_settings(description: str, example: str) -> dict[str, Any]:
    return {
        "description": description,
        "epilog": f"example:\n  {example}",
        "formatter_class": argparse.RawDescriptionHelpFormatter,
        "allow_abbrev": False,
    }
