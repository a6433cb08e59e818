"""Learning from the rows in as few passes as possible.

A learner is a generator. It yields the questions of its next pass, is sent their answers, and
returns what it learned. Learners that run `together` share their passes.
"""

from collections.abc import Callable, Generator, Iterable
from dataclasses import dataclass
from typing import Any, TypeAlias, TypeVar

from impreg.formula.evaluation.expressions import Scope

T = TypeVar("T")


@dataclass(frozen=True)
class Question:
    """A question does `work` on each chunk, wherever its rows are, and will `merge` the answers."""

    work: Callable[[Scope], Any]
    merge: Callable[[Any, Any], Any]


Learner: TypeAlias = Generator[list[Question], list[Any], T]


def together(learners: Iterable[Learner[T]]) -> Learner[list[T]]:
    active = dict(enumerate(learners))
    answers: dict[int, Any] = dict.fromkeys(active)
    results: dict[int, T] = {}
    while True:
        asked = {}
        for place, answer in answers.items():
            try:
                asked[place] = active[place].send(answer)
            except StopIteration as stop:
                results[place] = stop.value
        if not asked:
            return [results[place] for place in active]
        replies = iter((yield [question for batch in asked.values() for question in batch]))
        answers = {place: [next(replies) for _ in batch] for place, batch in asked.items()}


def run_learner(learner: Learner[T], answer: Callable[[list[Question]], list[Any]]) -> T:
    answers: Any = None
    while True:
        try:
            questions = learner.send(answers)
        except StopIteration as stop:
            return stop.value
        answers = answer(questions)


def work_all(questions: list[Question], scope: Scope) -> list[Any]:
    return [question.work(scope) for question in questions]


def merge_all(questions: list[Question], earlier: list[Any], later: list[Any]) -> list[Any]:
    return [each.merge(*pair) for each, *pair in zip(questions, earlier, later, strict=True)]
