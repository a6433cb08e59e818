"""Fitting a specification to a table or file, under a prior."""

from typing import Any

from impreg.data import open_table
from impreg.data.text.numbers import spells_number
from impreg.design.structure import FactorVariable
from impreg.errors import warn
from impreg.formula import FormulaFrames
from impreg.inference.core import Inference
from impreg.likelihood.coefficients import Coefficients
from impreg.likelihood.from_rows import TableModel
from impreg.likelihood.specification import ModelSpecification
from impreg.matrices import check_same_order
from impreg.priors import Prior, Sigma
from impreg.priors.placement import checked_prior, place_prior
from impreg.priors.sigma import checked_sigma


def fit_table(
    specification: ModelSpecification, data: Any, prior: Prior | None, sigma: Sigma
) -> Inference:
    """Whatever can be refused without the rows is refused before a long file is read."""
    prior, sigma = checked_prior(prior), checked_sigma(sigma)
    check_same_order(data, weights=specification.weights)
    model = TableModel(specification, open_table(data, specification.reading, progress=True))
    if prior is not None:
        place_prior(prior, Coefficients(model.frames.design))
        _warn_of_numbers_as_text(model.frames, prior)
    return Inference(model.summarise(), prior, sigma)


def _warn_of_numbers_as_text(frames: FormulaFrames, prior: Prior) -> None:
    """A prior meant for a slope would land on a dummy for every value."""
    text = {name for name, kind in frames.recipe.kinds if kind == "text"}
    for variable in frames.design.variables:
        is_bounded_text = variable.name in prior.mean and variable.name.strip("`") in text
        if (
            is_bounded_text
            and isinstance(variable, FactorVariable)
            and all(map(spells_number, variable.levels))
        ):
            warn(
                f'"{variable.name}" holds numbers as text, so it is a factor, and its prior is on '
                f"each of its levels. For a slope, convert it; else write factor({variable.name})."
            )
