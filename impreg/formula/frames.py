"""Model frames from a table, by expressions that have nothing left to learn."""

import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, partial, reduce

import numpy as np

from impreg.arrays import Reals
from impreg.data.columns import Labels
from impreg.design.model_frame import Identifiers, ModelFrame
from impreg.design.recipe import Recipe
from impreg.design.structure import Design, FactorVariable, Variable
from impreg.formula.absorbed import GroupTerm
from impreg.formula.evaluation.expressions import Scope, blaming
from impreg.formula.evaluation.table_scopes import TableScopes
from impreg.formula.evaluation.values import (
    KIND_NAMES,
    Factor,
    Misuse,
    Numeric,
    Value,
    floats,
    missing,
)
from impreg.formula.functions.factors import exact_codes, known_codes
from impreg.formula.syntax.nodes import Node
from impreg.formula.transforms.passes import T

LOGICAL_LEVELS = ("FALSE", "TRUE")


@dataclass(frozen=True)
class Plan:
    """A plan says how to compute a frame. `unused` variables only drop the rows that lack them."""

    design: Design
    variables: tuple[Node, ...]
    offsets: tuple[Node, ...]
    weights: Node | None
    response: Node | None = None
    unused: tuple[Node, ...] = ()
    groups: tuple[GroupTerm, ...] = ()

    def frame(self, scope: Scope) -> ModelFrame:
        pairs = zip(self.design.variables, self.variables, strict=True)
        offsets = [floats(scope.variable(node), dates=True) for node in self.offsets]
        gaps = [missing(scope.variable(node)) for node in self.unused]
        with np.errstate(all="ignore"):
            offset = reduce(operator.add, offsets) if offsets else None
        return ModelFrame(
            self.design,
            scope.rows,
            tuple(self._values(variable, node, scope.variable(node)) for variable, node in pairs),
            response=single_column(self.response, "the response", scope),
            weights=single_column(self.weights, "the weights", scope),
            offset=offset,
            excluded=reduce(operator.or_, gaps) if gaps else None,
            first_row=scope.first_row,
            identifiers=tuple(_identifiers(term, scope) for term in self.groups),
        )

    def _values(self, variable: Variable, node: Node, value: Value) -> Reals:
        if not isinstance(variable, FactorVariable):
            assert isinstance(value, Numeric)  # checked when the plan was made
            return value.values
        if (
            isinstance(value, Numeric)
            and value.kind == "logical"
            and variable.levels == LOGICAL_LEVELS
        ):
            if value.values.itemsize == 1:
                return value.values.view(np.int8)
            return np.where(missing(value), np.int8(-1), value.values != 0)
        # In a fit, a level that was left out occurs only in rows that are dropped anyway.
        if self.response and isinstance(value, Factor):
            return exact_codes(value, variable.levels)
        with blaming(node):
            return known_codes(value, variable.levels)


def _identifiers(term: GroupTerm, scope: Scope) -> Identifiers:
    columns: list[Reals | Labels] = []
    for node in term.variables:
        value = scope.variable(node)
        if isinstance(value, Factor):
            columns.append(Labels(value.codes, value.levels))
        elif value.values.ndim == 1:
            columns.append(value.values)
        else:
            raise Misuse("is absorbed and must be a single column.").about(node)
    return Identifiers(term.name, term.parts, tuple(columns))


def single_column(node: Node | None, role: str, scope: Scope) -> Reals | None:
    if node is None:
        return None
    value = scope.variable(node)
    if isinstance(value, Factor):
        hint = ' For a yes or no, write I(y == "yes").' if role == "the response" else ""
        holds = KIND_NAMES[value.kind]
        raise Misuse(f"is {role} and must hold numbers, but it holds {holds}.{hint}").about(node)
    if value.values.ndim != 1:
        raise Misuse(f"is {role} and must be a single column.").about(node)
    return value.values


class TableFrames:
    """These frames cover all the rows of a table, a chunk at a time."""

    def __init__(self, plan: Plan, scopes: TableScopes) -> None:
        for node in plan.offsets:
            single_column(node, "an offset", scopes.blank)
        self.design = plan.design
        self.is_whole = scopes.whole
        self._plan = plan
        self._scopes = scopes

    def head(self) -> ModelFrame:
        return self._head

    def reduce(self, work: Callable[[ModelFrame], T], merge: Callable[[T, T], T]) -> T:
        if self._scopes.whole:
            return self._scopes.reduce(lambda _: work(self._head), merge)
        return self._scopes.reduce(partial(_work, self._plan, work), merge)

    @cached_property
    def _head(self) -> ModelFrame:
        return self._plan.frame(self._scopes.head)


class FormulaFrames(TableFrames):
    """`formula` is as R would print it. `columns` gives the table's spelling of each name used.

    `labelled` gives the expression behind each variable that needs the labels of a column that is
    read as numbers. `absorbed` names the absorbed effects.
    """

    def __init__(
        self,
        plan: Plan,
        scopes: TableScopes,
        recipe: Recipe,
        formula: str,
        columns: Mapping[str, str],
        absorbed: tuple[str, ...],
        labelled: Mapping[str, str],
    ) -> None:
        super().__init__(plan, scopes)
        self.recipe = recipe
        self.formula = formula
        self.columns = columns
        self.absorbed = absorbed
        self.labelled = labelled


def _work(plan: Plan, work: Callable[[ModelFrame], T], scope: Scope) -> T:
    return work(plan.frame(scope))
