"""What a model's columns measure, where their names do not say it."""

import numpy as np

from impreg.arrays import Mask
from impreg.design.columns import term_places
from impreg.design.structure import Design, FactorVariable, Part, Variable
from impreg.least_squares import Estimates


def column_meanings(design: Design, estimates: Estimates) -> dict[str, str]:
    """Describe each main effect, such as "FT minus Cont" or "M minus F, at age = 0"."""
    entangled, meanings = _entangled(estimates), {}
    for term, place in zip(design.terms, term_places(design), strict=True):
        if len(term.parts) > 1:
            continue
        names, part = design.term_names(term), term.parts[0]
        contrasts = _contrasts(design.variables[part.variable], part) or [""] * len(names)
        conditions = _conditions(design, part.variable)
        for name, contrast, is_entangled in zip(names, contrasts, entangled[place], strict=True):
            if (contrast or conditions) and not is_entangled:
                meanings[name] = ", ".join(filter(None, [contrast, *conditions]))
    return meanings


def reference_levels(design: Design, estimates: Estimates) -> dict[str, str]:
    """Name each factor's reference level, unless dropping a collinear column has moved it."""
    shifted = _entangled(estimates) & estimates.estimable
    coded, unsure = set(), set()
    for term, place in zip(design.terms, term_places(design), strict=True):
        coded |= {part.variable for part in term.parts if not part.full}
        if len(term.parts) == 1 and shifted[place].any():
            unsure.add(term.parts[0].variable)
    return {
        variable.name: level
        for index, variable in enumerate(design.variables)
        if index in coded - unsure and isinstance(variable, FactorVariable)
        if (level := reference_level(variable)) is not None
    }


def reference_level(factor: FactorVariable) -> str | None:
    return factor.levels[0] if factor.contrasts is None else _odd_level(factor, 0)


def _entangled(estimates: Estimates) -> Mask:
    """Find the columns that take part in a collinearity."""
    entangled = ~estimates.estimable
    entangled[estimates.estimable] = estimates.dependencies.any(axis=1)
    return entangled


def _odd_level(factor: FactorVariable, value: float) -> str | None:
    """Find the level coded `value` throughout, if the others have a dummy each, in order."""
    assert factor.contrasts is not None
    matrix = np.array(factor.contrasts.matrix)
    for level in np.flatnonzero((matrix == value).all(axis=1)):
        if np.array_equal(np.delete(matrix, level, axis=0), np.eye(len(matrix) - 1)):
            return factor.levels[level]
    return None


def _contrasts(factor: Variable, part: Part) -> list[str]:
    if not isinstance(factor, FactorVariable):
        return []
    if part.full:
        return [f"level {level}" for level in factor.levels]
    if (odd := reference_level(factor)) is not None:
        baseline = odd
    elif (odd := _odd_level(factor, -1)) is not None:
        baseline = "the mean of the levels"
    else:
        return []
    return [f"{level} minus {baseline}" for level in factor.levels if level != odd]


def _conditions(design: Design, variable: int) -> list[str]:
    """Say where the variables that this one interacts with are held."""
    partners = dict.fromkeys(
        part.variable
        for term in design.terms
        if len(term.parts) > 1 and any(part.variable == variable for part in term.parts)
        for part in term.parts
        if part.variable != variable
    )
    conditions = [_held_at(design.variables[partner]) for partner in partners]
    return conditions if len(conditions) <= 3 else ["at the baseline of what it interacts with"]


def _held_at(variable: Variable) -> str:
    if not isinstance(variable, FactorVariable):
        return f"at {variable.name} = 0"
    if (level := reference_level(variable)) is not None:
        return f"at {variable.name} = {level}"
    assert variable.contrasts is not None
    is_centred = np.allclose(np.sum(variable.contrasts.matrix, axis=0), 0)
    return f"averaged over {variable.name}" if is_centred else f"at {variable.name} coded 0"
