"""A formula and a table become a design, a recipe and model frames, as in R's `lm`."""

from collections.abc import Sequence
from dataclasses import replace

from impreg.data import Table, resolve_column
from impreg.design.recipe import Recipe
from impreg.design.structure import (
    INTERCEPT,
    Design,
    FactorVariable,
    NumericVariable,
    Part,
    Term,
    Variable,
)
from impreg.errors import ImpregError, warn
from impreg.formula.absorbed import GroupTerm
from impreg.formula.evaluation.coded_columns import choose_readings
from impreg.formula.evaluation.columns import Binding
from impreg.formula.evaluation.table_scopes import TableScopes
from impreg.formula.evaluation.values import Factor, Misuse, Numeric, Value
from impreg.formula.frames import LOGICAL_LEVELS, FormulaFrames, Plan, single_column
from impreg.formula.functions.polynomials import basis_suffixes, polynomial_contrasts
from impreg.formula.parsed_formula import parse_formula
from impreg.formula.syntax.deparse import deparse
from impreg.formula.syntax.nodes import Call, Name, Node, walk
from impreg.formula.syntax.parser import BAR_ADVICE
from impreg.formula.syntax.terms import Terms
from impreg.formula.transforms.levels import model_levels
from impreg.formula.transforms.passes import run_learner
from impreg.formula.transforms.settling import settle_all
from impreg.formula.weights import find_weights
from impreg.limits import MAX_ORDERED_LEVELS


def model_frames(
    formula: str, table: Table, weights: object = None, clusters: Sequence[str] = ()
) -> FormulaFrames:
    """Build a formula's design. The rows are read here only for levels, knots and scalings."""
    parsed, columns = parse_formula(formula, table)
    terms = parsed.terms
    if parsed.absorbed and not terms.terms:
        raise ImpregError(
            f'"{parsed.text}" has no coefficients, since its effects absorb the intercept. '
            f"Add a term. {BAR_ADVICE}"
        )
    if not (terms.terms or terms.intercept):
        raise ImpregError(
            f'"{parsed.text}" has no coefficients. Add a term, or keep the intercept.'
        )
    weights_name, weights_column, weights_array = find_weights(weights, table)
    columns |= weights_column
    absorbed = tuple(effect.name for effect in parsed.absorbed)
    other_clusters = [name for name in clusters if name not in absorbed]
    columns |= {name: resolve_column(table, name) for name in other_clusters}
    groups = [*parsed.absorbed, *map(GroupTerm.of_column, other_clusters)]
    # To the terms, a group's variables are like those that were subtracted: rows need them.
    group_variables = [variable for group in groups for variable in group.variables]
    terms = replace(terms, variables=(*terms.variables, *group_variables))
    expressions, kinds = choose_readings(terms, weights_name, table, columns)
    scopes = TableScopes(table, Binding(columns, kinds, weights=weights_array))
    nodes = run_learner(settle_all(expressions, scopes.blank), scopes.answer)
    single_column(nodes[0], "the response", scopes.blank)
    single_column(weights_name, "the weights", scopes.blank)

    used = sorted({place for term in terms.terms for place, _ in term})
    values = {place: scopes.blank.variable(nodes[place]) for place in used}
    factors = [place for place in used if isinstance(values[place], Factor)]
    levels: dict[int, tuple[str, ...]] = {}
    if factors:
        required = [*nodes, weights_name] if weights_name else nodes
        learner = model_levels([nodes[place] for place in factors], required, scopes.blank)
        levels = dict(zip(factors, run_learner(learner, scopes.answer), strict=True))
    variables = {
        place: _variable(terms.labels[place], nodes[place], value, levels.get(place, ()))
        for place, value in values.items()
    }
    design = _design(terms, variables, has_effects=bool(parsed.absorbed))

    accounted = {0, *used, *terms.offsets}
    settled = dict(zip(terms.variables, nodes, strict=True))
    plan = Plan(
        design,
        variables=tuple(nodes[place] for place in used),
        offsets=tuple(nodes[place] for place in terms.offsets),
        weights=weights_name,
        response=nodes[0],
        unused=tuple(node for place, node in enumerate(nodes) if place not in accounted),
        groups=tuple(
            replace(group, variables=tuple(settled[node] for node in group.variables))
            for group in groups
        ),
    )
    recipe = Recipe(
        tuple(deparse(node, exact=True) for node in plan.variables),
        tuple(deparse(node, exact=True) for node in plan.offsets),
        tuple(scopes.kinds.items()),
    )
    for message in terms.warnings:
        warn(message)
    labelled = {
        terms.labels[place]: deparse(expression, exact=True)
        for place, expression in enumerate(expressions[: len(terms.labels)])
        if deparse(expression) != deparse(terms.variables[place])
    }
    return FormulaFrames(plan, scopes, recipe, parsed.text, columns, absorbed, labelled)


def _variable(label: str, node: Node, value: Value, levels: tuple[str, ...]) -> Variable:
    if isinstance(value, Numeric):
        if value.kind == "logical":
            return FactorVariable(label, LOGICAL_LEVELS)
        basis = not isinstance(node, Name) and any(
            isinstance(each, Call) and each.function in ("poly", "ns", "bs") for each in walk(node)
        )
        return NumericVariable(label, basis_suffixes(value), basis)
    if value.kind != "ordered":
        return FactorVariable(label, levels)
    if len(levels) > MAX_ORDERED_LEVELS:
        raise Misuse(
            f"has {len(levels):,} ordered levels, and polynomial contrasts stop at "
            f"{MAX_ORDERED_LEVELS}, as in R. Use factor(x, ordered = FALSE), or a spline."
        ).about(node)
    return FactorVariable(label, levels, polynomial_contrasts(len(levels)), basis=True)


def _design(terms: Terms, variables: dict[int, Variable], has_effects: bool) -> Design:
    positions = {place: position for position, place in enumerate(variables)}
    spanned = terms.intercept
    coded = []
    for term in terms.terms:
        parts = []
        for place, full in term:
            factor = isinstance(variables[place], FactorVariable)
            # Without an intercept, the first factor of all takes its place.
            parts.append(Part(positions[place], factor and (full or not spanned)))
            spanned |= factor
        coded.append(Term(":".join([terms.labels[place] for place, _ in term]), tuple(parts)))
    intercept = INTERCEPT if terms.intercept and not has_effects else None
    design = Design(terms.labels[0], intercept, tuple(variables.values()), tuple(coded))
    design.check_width()
    return design
