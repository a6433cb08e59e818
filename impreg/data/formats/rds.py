"""A data frame saved by R's `saveRDS`. Only the columns asked for are converted."""

from pathlib import Path
from typing import Any

import numpy as np
import rdata
from rdata.parser import RObjectType

from impreg.data.columns import Column, Labels, Numbers
from impreg.data.levels import recoded
from impreg.data.memory.arrow import unusable
from impreg.data.memory.memory_table import MemoryTable
from impreg.data.table import ReadOptions
from impreg.errors import ImpregError

_NUMERIC = (RObjectType.REAL, RObjectType.INT, RObjectType.LGL)


def rds_source(path: Path, options: ReadOptions) -> MemoryTable:
    parsed = rdata.parser.parse_data(path.read_bytes(), extension=".rds")
    encoding = options.encoding or parsed.extra.encoding or "utf-8"
    frame = parsed.object
    about = _attributes(frame)
    classes = _strings(about.get("class"), encoding)
    if (
        frame.info.type != RObjectType.VEC
        or "names" not in about
        or (classes and "data.frame" not in classes)
    ):
        hint = " For a fitted model, use impreg.r.fit." if "lm" in classes else ""
        held = classes[0] if classes else "something else"
        raise ImpregError(f"it holds {held}, not a data frame.{hint}")
    names = [str(name) for name in _strings(about["names"], encoding)]
    return MemoryTable(
        names,
        lambda places: [_column(frame.value[place], names[place], encoding) for place in places],
        lambda: len(frame.value[0].value) if names else 0,
    )


def _attributes(node: Any) -> dict[str, Any]:
    found = {}
    pair = node.attributes
    while pair is not None and pair.info.type == RObjectType.LIST:
        symbol = pair.tag.referenced_object or pair.tag
        found[symbol.value.value.decode("latin-1")] = pair.value[0]
        pair = pair.value[1]
    return found


def _strings(node: Any, encoding: str) -> list[Any]:
    if node is None or node.info.type != RObjectType.STR:
        return []
    return [
        None
        if item.value is None
        else rdata.conversion.convert_char(item, default_encoding=encoding)
        for item in node.value
    ]


def _column(node: Any, name: str, encoding: str) -> Column:
    about = _attributes(node)
    classes = _strings(about.get("class"), encoding)
    if "dim" in about and list(about["dim"].value[1:]) not in ([], [1]):
        raise unusable(name, "matrix")
    if node.info.type == RObjectType.STR:
        return recoded(Labels(np.arange(len(node.value)), ()), _strings(node, encoding))
    if node.info.type not in _NUMERIC:
        raise unusable(name, classes[0] if classes else "list, complex or raw")
    if "integer64" in classes:
        whole = np.asarray(node.value, float).view(np.int64)
        return Numbers(np.where(whole == np.iinfo(np.int64).min, np.nan, whole))
    if "factor" in classes:
        if "contrasts" in about:
            raise ImpregError(
                f'factor "{name}" has contrasts of its own, which only R applies. '
                "Fit it with the R package, or remove them."
            )
        # A level that `addNA` made is a level, and R names its column NA.
        levels = ["NA" if level is None else level for level in _strings(about["levels"], encoding)]
        codes = np.ma.filled(node.value, 0) - 1
        return recoded(Labels(codes, (), "ordered" if "ordered" in classes else "factor"), levels)
    values = np.ma.filled(node.value.astype(float), np.nan)
    values = np.where(np.isnan(values), np.nan, values)  # R's NA is a NaN that signals
    if node.info.type == RObjectType.LGL:
        return Numbers(values, "logical")
    return Numbers(
        values,
        "date" if "Date" in classes else "time" if "POSIXct" in classes else "number",
        whole=node.info.type == RObjectType.INT,
    )
