"""Keeping a fit's numbers for its latest request, since a command may both print and report."""

import functools
from collections.abc import Callable, Hashable
from typing import Any, Concatenate, ParamSpec, Protocol, TypeVar
from weakref import WeakKeyDictionary

from impreg.inference import Inference
from impreg.report.results.request import ReportRequest

Answers = dict[Hashable, Any]


class _HasAnswers(Protocol):
    answers: Answers


Asker = TypeVar("Asker", bound=_HasAnswers)
Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")

_LATEST: WeakKeyDictionary[Inference, tuple[ReportRequest, Answers]] = WeakKeyDictionary()


def answers_to(inference: Inference, request: ReportRequest) -> Answers:
    """Return what is already known for this very request. It is dropped with the fit."""
    latest = _LATEST.get(inference)
    if latest is None or latest[0] is not request:
        latest = _LATEST[inference] = request, {}
    return latest[1]


def remembered(
    method: Callable[Concatenate[Asker, Arguments], Answer],
) -> Callable[Concatenate[Asker, Arguments], Answer]:
    """Compute an answer once. It must not depend on the notation, or refer to the fit."""

    @functools.wraps(method)
    def recall(self: Asker, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Answer:
        key = (method.__name__, args, tuple(kwargs.items()))
        if key not in self.answers:
            self.answers[key] = method(self, *args, **kwargs)
        answer: Answer = self.answers[key]
        return answer

    return recall
