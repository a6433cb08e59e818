"""A set of priors as its author stated it, in a sentence or two."""

import math
from collections.abc import Sequence

from impreg.arguments import Range
from impreg.report.characters import harmless
from impreg.report.numbers import RatioScale, ends, span, stated
from impreg.report.prose import assurance, description
from impreg.report.prose.sentences import elsewhere, series
from impreg.report.results.findings import Findings
from impreg.report.results.no_prior import AnyFindings

_MOST_GROUPS = 3
_MOST_SCENARIOS = 3

# The names that share each range of means and range of sds.
_Groups = dict[tuple[Range, Range | None], list[str]]


def statement(findings: Findings) -> str:
    """State the ranges of the means and the strength, starting with the quantities in focus."""
    groups = list(_groups(findings).items())
    scale = f", as a log {findings.ratio}" if findings.ratio else ""
    parts = [
        f"For {_subject(findings, names)}{scale}, {_ranges(findings, *ranges)}."
        for ranges, names in groups[:_MOST_GROUPS]
    ]
    if rest := [name for _, names in groups[_MOST_GROUPS:] for name in names]:
        parts.append(f"Another {len(rest):,} with a prior: {_subject(findings, rest)}.")
    prior = findings.inference.prior
    if prior.kind != "sd" or prior.study_weight is not None:
        parts.append(description.prior(findings))
    elif findings.footing.has_flat_end:
        parts.append(f"An sd of {findings.notation.infinity} is a flat prior.")
    return " ".join(filter(None, [*parts, description.flat(findings)]))


def scenarios(findings: AnyFindings) -> str:
    """State the first few scenarios more briefly, and say where the others are."""
    named = list(findings.scenarios.items())
    parts = [
        f"{findings.notation.quoted(name)}: {_in_brief(scenario, findings)}"
        f"{assurance.restriction(scenario)}."
        for name, scenario in named[:_MOST_SCENARIOS]
    ]
    if rest := len(named[_MOST_SCENARIOS:]):
        parts.append(f"The table of priors has {rest:,} more.")
    return " ".join(parts)


def _in_brief(scenario: Findings, main: AnyFindings) -> str:
    """Leave out the names if they are those of the main prior."""
    groups, prior = _groups(scenario), scenario.inference.prior
    if len(groups) > 2:
        return f"{len(scenario.bounded):,} priors, which the table of priors gives"
    own, usual = (set(main.keys.bounded_by(each.inference)) for each in (scenario, main))
    parts = [
        _ranges(scenario, *ranges)
        + ("" if len(groups) == 1 and own == usual else f" for {_subject(scenario, names)}")
        for ranges, names in groups.items()
    ]
    if prior.n0 is not None:
        return f"{'; '.join(parts)}, with {scenario.notation.n0} = {description.strength(scenario)}"
    return "; ".join(parts)


def _groups(findings: Findings) -> _Groups:
    groups: _Groups = {}
    for placed, quantity in zip(findings.inference.placed, findings.bounded, strict=True):
        groups.setdefault((placed.mean, placed.sd), []).append(quantity.name)
    focus = set(findings.focus_names or ())
    return dict(sorted(groups.items(), key=lambda group: focus.isdisjoint(group[1])))


def _subject(findings: Findings, names: Sequence[str]) -> str:
    data = findings.inference.data
    slopes = {data.names[place] for place in data.coefficients.slopes()}
    if len(names) > _MOST_GROUPS and set(names) == slopes:
        exception = " besides the intercept" if len(slopes) < len(data.names) else ""
        return f"each of the {len(names):,} coefficients{exception}"
    for term in data.design.terms if len(names) > _MOST_GROUPS else ():
        if term.label and set(data.design.term_names(term)) == set(names):
            return f"each of the {len(names):,} columns of {harmless(term.label)}"
    return series(map(findings.short_label, names), 70, elsewhere(findings))


def _ranges(findings: Findings, mean: Range, sd: Range | None) -> str:
    notation = findings.notation
    words = _any("mean", stated(notation, mean, sd.lower if sd else None))
    if findings.ratio:
        ratios = RatioScale(notation, -2, scientific=False).pair(mean)
        words += f" ({findings.ratio} {span(ratios)})"
    if sd is None:
        return words
    is_short = all(math.isclose(float(f"{each:.6g}"), each) for each in sd)
    texts = (notation.exact(float(f"{x:.6g}")) if is_short else notation.rough(x) for x in sd)
    return f"{words} and {_any('sd', ends(*texts))}"


def _any(noun: str, values: Sequence[str]) -> str:
    return f"{noun} {values[0]}" if len(values) == 1 else f"any {noun} from {span(values)}"
