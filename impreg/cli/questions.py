"""The commands that ask a saved fit one question. Each docstring is its line of help."""

import math
from argparse import Namespace

from impreg.api import load
from impreg.arguments import Range
from impreg.cli import flags, prior_flags, values
from impreg.cli.asking import read_question
from impreg.cli.streams import show, standard_output
from impreg.errors import ImpregError
from impreg.fitted import Fit, inference_of
from impreg.inference.ratios import ratio_name
from impreg.report.prose import assurance
from impreg.report.results.findings import Findings
from impreg.report.results.request import ReportRequest
from impreg.report.writers import as_json, console, text


def lincom(options: Namespace) -> int:
    """Bound a linear combination of coefficients."""
    question = read_question(options)
    inference, what, level = question.inference, question.what, question.level
    fit, threshold = Fit(inference), inference.threshold_of(what, question.threshold)
    name = values.label(options.what, inference.data.coefficients)
    proven = _is_proven(fit)
    if options.json:
        bounds = dict(fit.lincom(what, level, threshold))
        show(as_json.encoded({"term": name, **bounds, "proven": proven}))
    else:
        request = ReportRequest.of(lincoms={name: what}, level=level, threshold=threshold)
        show(text.combinations(inference, request))
    return 0


def probability(options: Namespace) -> int:
    """Bound the posterior probability of a range of values."""
    if (options.above, options.below) == (-math.inf, math.inf):
        raise ImpregError("Give the range of values with --above, --below or both.")
    question = read_question(options)
    fit = Fit(question.inference)
    return _show_bounds(fit, fit.probability(question.what, options.above, options.below), options)


def quantile(options: Namespace) -> int:
    """Bound a posterior quantile."""
    question = read_question(options)
    fit = Fit(question.inference)
    return _show_bounds(fit, fit.quantile(question.what, options.q), options)


def extreme_prior(options: Namespace) -> int:
    """Find the single prior that attains a bound, as flags for summary."""
    question = read_question(options)
    fit = Fit(question.inference)
    prior = fit.extreme_prior(question.what, options.bound, question.level, question.threshold)
    show(as_json.encoded(prior.arguments()) if options.json else prior_flags.as_flags(prior))
    return 0


def predict(options: Namespace) -> int:
    """Bound the predictions for new rows, as CSV."""
    import pyarrow as pa
    from pyarrow import csv

    asked = options.data, options.interval, options.level, options.weights
    predicted = load(options.fit).predict(*asked, type=options.type, **flags.reading(options))
    show(",".join(predicted.columns))
    table = pa.Table.from_pandas(predicted, preserve_index=False)
    with standard_output() as stream:
        csv.write_csv(table, stream.buffer, csv.WriteOptions(include_header=False))
    return 0


def _is_proven(fit: Fit) -> bool:
    return bool(inference_of(fit).priors.is_proven)


def _show_bounds(fit: Fit, bounds: Range, options: Namespace) -> int:
    if options.json:
        show(as_json.encoded({**bounds._asdict(), "proven": _is_proven(fit)}))
    else:
        show(f"{bounds.lower:.6g} to {bounds.upper:.6g}")
        if ratio := ratio_name(inference_of(fit).data):
            show(f"The quantity is a log {ratio}, so 0 is no effect.")
        show(console.paragraph(assurance.scope(Findings(inference_of(fit), ReportRequest()))))
    return 0
