"""What r_bridge/R/export_model.R exports, as a model frame. Both bridges come through here."""

import dataclasses
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec

from impreg.arrays import Reals
from impreg.design.model_frame import ModelFrame, SingleFrame
from impreg.design.recipe import Recipe
from impreg.design.structure import Design
from impreg.inference.evidence import Evidence, gather_evidence
from impreg.inference.provenance import Provenance
from impreg.plain import Plain
from impreg.r.comparison import compare


class _Model(Plain, frozen=True):
    design: Design
    recipe: Recipe
    provenance: Provenance


def exported_frame(design: Design, columns: Mapping[str, Reals], rows: int) -> SingleFrame:
    """The arrays may be views of R's own memory, so nothing that outlives the call holds them."""
    values = [columns[str(position)] for position in range(len(design.variables))]
    excluded = columns.get("excluded")
    frame = ModelFrame(
        design,
        rows,
        tuple(each[:, 0] if each.shape[1:] == (1,) else each for each in values),
        response=columns.get("response"),
        weights=columns.get("weights"),
        offset=columns.get("offset"),
        excluded=None if excluded is None else excluded.astype(bool),
    )
    return SingleFrame(frame)


def exported_evidence(
    plain: Mapping[str, Any],
    columns: Mapping[str, Reals],
    tol: float,
    lm: Mapping[str, Any] | None,
    inputs: tuple[Path, ...] = (),
) -> Evidence:
    """Solve an exported model, and check the result against what `lm` found, if that is given."""
    model = msgspec.convert(plain, _Model)
    frames = exported_frame(model.design, columns, len(columns["response"]))
    evidence = gather_evidence(
        frames, model.provenance, recipe=model.recipe, tol=tol, inputs=inputs
    )
    if lm is None:
        return evidence
    return dataclasses.replace(evidence, cross_check=compare(evidence, lm))
