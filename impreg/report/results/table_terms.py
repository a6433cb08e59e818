"""Finding the terms of a paper's table in each of its fits, which need not share them all."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from impreg.errors import ImpregError, shown, unknown_name
from impreg.inference import Inference
from impreg.inference.contrasts import are_several, is_matrix, read_contrasts
from impreg.likelihood.coefficients import Coefficients
from impreg.limits import MAX_COLUMNS, MAX_REPORT_COMPARISONS
from impreg.priors.placement import EVERY_OTHER

T = TypeVar("T")
# Weights by coefficient. They are empty for what collinearity leaves without an estimate.
Weights = dict[str, float]


class Term(NamedTuple):
    """A term has `weights` in each fit, or None where that fit lacks it."""

    name: str
    weights: tuple[Weights | None, ...]

    @property
    def is_combination(self) -> bool:
        return any(each and list(each.values()) != [1] for each in self.weights)


def choose_terms(fits: Sequence[Inference], terms: Any) -> list[Term]:
    """By default, choose all that has a prior, or every slope if no fit has one."""
    if terms is None:
        chosen = _distinct([_term(fits, name, name) for fit in fits for name in fit.bounded])
        chosen = chosen or _spelled_out(fits, EVERY_OTHER)
    elif is_matrix(terms):
        chosen = _matrix_terms(fits, terms)
    elif hasattr(terms, "items") and are_several(terms):
        chosen = [_term(fits, str(name), what) for name, what in terms.items()]
    else:
        listed = [terms] if isinstance(terms, str | Mapping) else terms
        if not hasattr(listed, "__len__") or not 0 < len(listed) <= MAX_COLUMNS:
            raise ImpregError(
                f'terms must be 1 to {MAX_COLUMNS:,} names, or a mapping like {{"Gap": "a - b"}}; '
                f"got {shown(terms)}."
            )
        chosen = _distinct([term for what in listed for term in _spelled_out(fits, what)])
    if (count := sum(term.is_combination for term in chosen)) > MAX_REPORT_COMPARISONS:
        raise ImpregError(
            f"terms has {count:,} combinations, and a table takes {MAX_REPORT_COMPARISONS}. Choose "
            "fewer, or use lincom."
        )
    return chosen


def by_term(
    fits: Sequence[Inference], terms: Sequence[Term], given: Mapping[str, T], argument: str
) -> dict[str, T]:
    """Rename a mapping's keys to the names of the terms that they mean, in any spelling.

    Whatever else a fit has keeps its name, so that one mapping can serve several tables.
    """
    known = {term.name for term in terms} | {fit.data.design.response for fit in fits}
    names = {_identity(term): term.name for term in terms}
    found = {}
    for key in [key for key in given if key not in known]:
        try:
            meant = _spelled_out(fits, key)
        except ImpregError:
            every_name = [*(term.name for term in terms), *fits[0].data.names]
            error = unknown_name("term", key, list(dict.fromkeys(every_name)), "The model")
            raise ImpregError(f"In {argument}: {error}") from None
        for term in meant:
            name = names.get(_identity(term), term.name)
            if len(meant) == 1 or name not in found:  # A column's own entry beats its term's.
                found[name] = given[key]
    return found | {key: value for key, value in given.items() if key in known}


def _spelled_out(fits: Sequence[Inference], what: Any) -> list[Term]:
    """Give a factor, or the dot, a term for each of its columns in any fit."""
    names: list[str] = []
    for coefficients in (fit.data.coefficients for fit in fits):
        if isinstance(what, str) and coefficients.has(what):
            names += (coefficients.names[place] for place in coefficients.places(what))
        elif isinstance(what, str) and what == EVERY_OTHER:
            names += (coefficients.names[place] for place in coefficients.slopes() or [0])
    if names:
        return [_term(fits, name, name) for name in dict.fromkeys(names)]
    spellings = _in_each(fits, lambda fit: fit.data.coefficients.spelled(what))
    return [_term(fits, next(name for name in spellings if name is not None), what)]


def _term(fits: Sequence[Inference], name: str, what: Any) -> Term:
    return Term(name, _in_each(fits, lambda fit: _weights(fit.data.coefficients, what)))


def _weights(coefficients: Coefficients, what: Any) -> Weights:
    by_place = sorted(coefficients.weights(what).items())
    if not all(coefficients.estimable[place] for place, _ in by_place):
        return {}
    return {coefficients.names[place]: weight for place, weight in by_place}


def _matrix_terms(fits: Sequence[Inference], matrix: Any) -> list[Term]:
    def rows_in(fit: Inference) -> dict[str, Weights]:
        contrasts = read_contrasts(fit.data, matrix, "terms")
        names = fit.data.estimable_names
        rows = (
            dict(zip(names[row != 0].tolist(), row[row != 0].tolist(), strict=True))
            for row in contrasts.weights
        )
        labels = zip(contrasts.labels, contrasts.estimable, strict=True)
        return {label: next(rows) if is_estimable else {} for label, is_estimable in labels}

    found = _in_each(fits, rows_in)
    labels = next(rows for rows in found if rows)
    return [Term(label, tuple(rows[label] if rows else None for rows in found)) for label in labels]


def _in_each(fits: Sequence[Inference], read: Callable[[Inference], T]) -> tuple[T | None, ...]:
    """Read something in each fit that has it. It is an error only if none does."""
    found: list[T | None] = []
    errors = []
    for fit in fits:
        try:
            found.append(read(fit))
        except ImpregError as error:
            found.append(None)
            errors.append(error)
    if len(errors) == len(fits):
        raise errors[0]
    return tuple(found)


def _distinct(terms: Sequence[Term]) -> list[Term]:
    first: dict[object, Term] = {}
    for term in terms:
        first.setdefault(_identity(term), term)
    return list(first.values())


def _identity(term: Term) -> object:
    if not any(term.weights):
        return term.name
    return tuple(tuple(weights.items()) if weights else None for weights in term.weights)
