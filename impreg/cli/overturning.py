"""The commands that ask which priors would overturn a result. A docstring is a line of help."""

from argparse import Namespace
from collections.abc import Sequence
from typing import Any

from impreg.arrays import Columns
from impreg.cli import overturning_text
from impreg.cli.asking import Question, read_question
from impreg.cli.streams import show
from impreg.inference import Inference, overturning
from impreg.inference.ratios import ratio_name
from impreg.report.writers import as_json


def breakdown(options: Namespace) -> int:
    """Say which priors would overturn each result."""
    inference, quantities, level, threshold = read_question(options)
    inference = inference.with_prior(None)
    # This is asked for the text too, so that both refuse the same input.
    chosen = list(quantities.values()) or None
    names, columns = overturning.breakdown(inference, chosen, level, threshold)
    if options.json:
        rows = _named_rows(list(quantities) or names, columns)
        show(as_json.encoded({"level": level, "threshold": threshold, "breakdown": rows}))
    else:
        show(overturning_text.breakdown(inference, quantities, level, threshold))
        _name_the_scale(inference)
    return 0


def verdict_map(options: Namespace) -> int:
    """Give the prior means at which the verdict changes, for each prior sd."""
    question = read_question(options)
    inference, what, level = question.inference, question.what, question.level
    asked = _repeated(question)
    columns = overturning.verdict_map(inference, what, options.sd, level, asked["threshold"])
    if options.json:
        show(as_json.encoded({**asked, "verdict_map": _rows(columns)}))
    else:
        show(overturning_text.verdict_map(_rows(columns), **asked))
        _name_the_scale(inference)
    return 0


def tipping(options: Namespace) -> int:
    """Follow the verdict as the prior's strength runs over all its values."""
    question = read_question(options)
    inference, what, level = question.inference, question.what, question.level
    asked = _repeated(question)
    rows = _rows(overturning.tipping(inference, what, level, asked["threshold"]))
    if options.json:
        show(as_json.encoded({**asked, "tipping": rows}))
    else:
        show(overturning_text.tipping(rows, inference.strength_scale.stated, **asked))
        _name_the_scale(inference)
    return 0


def s_values(options: Namespace) -> int:
    """Give Leamer's bounds on each posterior mean, which cover correlated priors too."""
    inference, _, level, threshold = read_question(options)
    columns = overturning.s_values(inference, level, threshold)
    rows = _named_rows(inference.data.names, columns)
    if options.json:
        show(as_json.encoded({"threshold": threshold, "s_values": rows}))
    else:
        show(overturning_text.s_values(rows, threshold))
        _name_the_scale(inference)
    return 0


def _repeated(question: Question) -> dict[str, Any]:
    """Give what was asked about one quantity, as the output repeats it."""
    (term,) = question.quantities
    threshold = question.inference.threshold_of(question.what, question.threshold)
    return {"term": term, "level": question.level, "threshold": threshold}


def _name_the_scale(inference: Inference) -> None:
    if ratio := ratio_name(inference.data):
        show(f"Estimates, priors and thresholds are log {ratio}s, so 0 is no effect.")


def _rows(columns: Columns) -> list[dict[str, Any]]:
    cells = zip(*(column.tolist() for column in columns.values()), strict=True)
    return [dict(zip(columns, row, strict=True)) for row in cells]


def _named_rows(names: Sequence[str], columns: Columns) -> list[dict[str, Any]]:
    return [{"term": name, **row} for name, row in zip(names, _rows(columns), strict=True)]
