"""Opening a fit to ask it a question. A report lends its level, thresholds and combinations."""

from argparse import Namespace
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from impreg.cli import flags
from impreg.inference import Inference
from impreg.inference.core import What
from impreg.loading import load_inference
from impreg.report.results.data_findings import DataFindings
from impreg.report.results.request import ReportRequest


class Question(NamedTuple):
    """Its threshold is on the coefficients' scale, even if a report showed ratios."""

    inference: Inference
    quantities: dict[str, What]  # by the names under which they are shown
    level: float
    threshold: float | dict[str, float]

    @property
    def what(self) -> What:
        """Give the quantity of a command that takes only one."""
        (only,) = self.quantities.values()
        return only


def read_question(options: Namespace) -> Question:
    """Read the flags. What a command does not have, or the user left out, is as in the report."""
    inference, recorded = load_inference(options.fit)
    request, given = recorded or ReportRequest(), vars(options)
    what = given.get("what", [])
    typed = what if isinstance(what, list) else [what]
    level = request.level if given.get("level") is None else options.level
    if given.get("threshold"):
        threshold = flags.threshold(options)
        if isinstance(threshold, dict):
            threshold = {_key(inference, request, name): each for name, each in threshold.items()}
    else:
        threshold = _recorded_threshold(inference, request, typed)
    quantities = {_name(inference, request, each): _meaning(request, each) for each in typed}
    return Question(inference, quantities, level, threshold)


def _name(inference: Inference, request: ReportRequest, what: What) -> str:
    is_named = isinstance(what, str) and what in request.lincoms
    return str(what) if is_named else inference.data.coefficients.spelled(what)


def _meaning(request: ReportRequest, what: What) -> What:
    return request.lincoms.get(what, what) if isinstance(what, str) else what


def _key(inference: Inference, request: ReportRequest, name: str) -> str:
    spelled = inference.data.coefficients.spelled
    return spelled(request.lincoms[name]) if name in request.lincoms else name


def _recorded_threshold(
    inference: Inference, request: ReportRequest, typed: Sequence[What]
) -> float | dict[str, float]:
    """Give the report's thresholds for the quantities, or with none for the coefficients."""
    if not request.threshold:
        return 0.0
    askable, coefficients = DataFindings(inference, request).askable, inference.data.coefficients
    if not isinstance(request.threshold, Mapping):
        return next(threshold for _, threshold in askable.values())
    nonzero = [(coefficients.weights(what), each) for what, each in askable.values() if each]
    found = {}
    for what in typed or [name for name in askable if name in coefficients.names]:
        meaning = _meaning(request, what)
        if isinstance(what, str) and what in askable:
            threshold = askable[what][1]
        else:
            weights = coefficients.weights(meaning)
            threshold = next((each for other, each in nonzero if other == weights), 0.0)
        if threshold:
            found[coefficients.spelled(meaning)] = threshold
    return found or 0.0
