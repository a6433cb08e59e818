"""The newest schema holds all that a live fit does, and the older ones stay as they were."""

import dataclasses
import typing

import msgspec
import pytest
from msgspec import inspect

from impreg import InverseGamma, Prior
from impreg.design.recipe import Recipe
from impreg.design.structure import Design
from impreg.fitted import inference_of
from impreg.least_squares import LeastSquares
from impreg.likelihood.cross_check import CrossCheck
from impreg.likelihood.provenance import Provenance
from impreg.likelihood.summary import DataSummary
from impreg.priors.sigma import Sigma
from impreg.storage import conversion, version_1
from impreg.storage.formats import FIT, RECORD, Format

NEWEST = {field.name: field.type for field in msgspec.structs.fields(FIT.schemas[-1])}


def possible_values(kind, path=""):
    """Every place in a type's JSON, with each kind of value that may stand there."""
    if isinstance(kind, inspect.UnionType):
        for option in kind.types:
            yield from possible_values(option, path)
    elif isinstance(kind, inspect.StructType | inspect.DataclassType):
        for field in kind.fields:
            tag = getattr(kind, "tag", None) or ""
            yield from possible_values(field.type, f"{path}{tag}.{field.encode_name}")
    elif isinstance(kind, inspect.TupleType):
        for place, item in enumerate(kind.item_types):
            yield from possible_values(item, f"{path}[{place}]")
    elif isinstance(kind, inspect.CollectionType):
        yield from possible_values(kind.item_type, f"{path}[]")
    elif isinstance(kind, inspect.DictType):
        yield from possible_values(kind.value_type, f"{path}{{}}")
    elif isinstance(kind, inspect.LiteralType):
        yield from (f"{path} = {value}" for value in kind.values)
    else:
        yield f"{path}: {type(kind).__name__}"


def names(cls):
    if dataclasses.is_dataclass(cls):
        return {field.name for field in dataclasses.fields(cls)}
    return set(cls.__struct_fields__)


@pytest.mark.parametrize(
    ("key", "live"),
    [
        ("design", Design),
        ("recipe", Recipe | None),
        ("provenance", Provenance),
        ("cross_check", CrossCheck | None),
        ("sigma", Sigma),
    ],
)
def test_whatever_a_live_part_can_hold_can_be_saved(key, live):
    saved = set(possible_values(inspect.type_info(NEWEST[key])))
    assert set(possible_values(inspect.type_info(live))) - saved == set()


def test_every_live_field_is_saved(smoking):
    saved = conversion.saved_fit(inference_of(smoking))
    assert (
        set(saved)
        == set(NEWEST)
        == names(DataSummary) - {"inputs", "estimates", "new_columns"}
        | {"prior", "sigma", "robust_root"}
    )
    prior_schema, _ = typing.get_args(NEWEST["prior"])  # a fit may have no prior
    assert set(saved["prior"]) == names(prior_schema) == names(Prior)
    assert set(saved["least_squares"]) == names(NEWEST["least_squares"]) == names(LeastSquares)
    assert names(version_1.InverseGamma) == names(InverseGamma)


@pytest.mark.parametrize("schema", [*FIT.schemas, *RECORD.schemas])
def test_no_schema_uses_a_live_class(schema):
    modules = set()

    def visit(kind):
        if hasattr(kind, "cls"):
            modules.add(kind.cls.__module__)
        parts = msgspec.structs.astuple(kind) if isinstance(kind, msgspec.Struct) else kind
        for part in parts:
            if isinstance(part, inspect.Type | inspect.Field | tuple):
                visit(part)

    visit(inspect.type_info(schema))
    assert modules
    assert all(module.startswith("impreg.storage.version_") for module in modules)


def test_migrations_run_in_turn_from_the_files_own_version():
    schemas = [msgspec.defstruct(key, [(key, int, 7)], bases=(version_1.Schema,)) for key in "abc"]
    steps = [lambda old: {"b": old["a"] + 1}, lambda old: {"c": old["b"] * 10}]
    kind = Format("test", "The test", schemas, steps)
    assert [kind.migrated(*file).c for file in [({}, 1), ({"b": 2}, 2), ({"c": 3}, 3)]] == [
        80,
        20,
        3,
    ]
    with pytest.raises(msgspec.ValidationError):
        kind.migrated({"b": 2}, 1)
