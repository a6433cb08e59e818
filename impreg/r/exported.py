"""What r_bridge/R/export_model.R exports, as a model frame. Both bridges come through here."""

import dataclasses
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec

from impreg.arrays import Reals
from impreg.design.model_frame import Identifiers, ModelFrame, SingleFrame
from impreg.design.recipe import Recipe
from impreg.design.structure import Design
from impreg.likelihood.from_rows import summarise_frames
from impreg.likelihood.provenance import Provenance
from impreg.likelihood.specification import ModelSpecification
from impreg.likelihood.summary import DataSummary
from impreg.plain import Plain
from impreg.r.comparison import compare


class _Group(Plain, frozen=True):
    name: str
    parts: tuple[str, ...]


class _Model(Plain, frozen=True):
    design: Design
    recipe: Recipe
    provenance: Provenance
    groups: tuple[_Group, ...] = ()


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


def summarise_exported(
    plain: Mapping[str, Any],
    columns: Mapping[str, Reals],
    tol: float,
    lm: Mapping[str, Any] | None,
    inputs: tuple[Path, ...] = (),
) -> DataSummary:
    """Solve an exported model, and check the result against what `lm` found, if that is given."""
    stated = plain["provenance"]
    clusters = [each["name"] for each in stated.get("clusters", ())]
    specification = ModelSpecification(tol=tol, vcov=stated.get("vcov"), cluster=clusters)
    model = msgspec.convert(plain, _Model)
    frames = exported_frame(model.design, columns, len(columns["response"]))
    identifiers = tuple(
        Identifiers(
            group.name, group.parts, tuple(columns[f"group {part}"] for part in group.parts)
        )
        for group in model.groups
    )
    frames = SingleFrame(dataclasses.replace(frames.frame, identifiers=identifiers))
    provenance = msgspec.structs.replace(model.provenance, tol=float(specification.tol))
    summary = summarise_frames(frames, provenance, model.recipe)
    check = None if lm is None else compare(summary, lm)
    paths = tuple(path.absolute() for path in inputs)
    return dataclasses.replace(summary, cross_check=check, inputs=paths)
