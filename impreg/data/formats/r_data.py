"""A data frame saved by R's `saveRDS` or `save`. Only the columns asked for are converted."""

from pathlib import Path

import numpy as np
from rdata.parser import RObjectType

from impreg.data.columns import Column, Labels, Numbers
from impreg.data.formats.r_objects import RObject, load_object
from impreg.data.levels import recoded, without_levels
from impreg.data.memory.arrow import unusable
from impreg.data.memory.memory_table import MemoryTable
from impreg.data.table import ReadOptions
from impreg.errors import ImpregError, listing

_NUMERIC = (RObjectType.REAL, RObjectType.INT, RObjectType.LGL)
_PACKED_CLASSES = {"bit", "bitwhich"}


def read_r_data(path: Path, options: ReadOptions) -> MemoryTable:
    frame = _data_frame(load_object(path, options.encoding))
    # A name in another encoding must not keep the other columns from being used.
    names = [str(name) for name in frame.text_attribute("names", errors="backslashreplace")]
    return MemoryTable(
        names,
        lambda places: [_column(frame.item(place), names[place]) for place in places],
        lambda: _count_rows(frame, names),
    )


def _data_frame(saved: RObject) -> RObject:
    if objects := saved.named_items():
        frames = [name for name in objects if "data.frame" in objects[name].text_attribute("class")]
        if not frames:
            raise ImpregError(f"it holds no data frame, but only {listing(objects)}.")
        if len(frames) > 1:
            raise ImpregError(
                f"it holds the data frames {listing(frames)}. Save one by itself, with saveRDS()."
            )
        return objects[frames[0]]
    classes = saved.text_attribute("class")
    is_named_list = saved.type == RObjectType.VEC and saved.attribute("names")
    if not is_named_list or (classes and "data.frame" not in classes):
        hint = " For a fitted model, use impreg.r.fit." if "lm" in classes else ""
        unclassed = "a matrix" if saved.attribute("dim") else "something else"
        held = classes[0] if classes else unclassed
        raise ImpregError(f"it holds {held}, not a data frame.{hint}")
    return saved


def _count_rows(frame: RObject, names: list[str]) -> int:
    if not names:
        return 0
    first = _column(frame.item(0), names[0])
    return len(first.codes if isinstance(first, Labels) else first.values)


def _column(vector: RObject, name: str) -> Column:
    classes = vector.text_attribute("class")
    _check_usable(vector, classes, name)
    if vector.type == RObjectType.STR:
        return _text(vector)
    if "factor" in classes:
        return _factor(vector, name, is_ordered="ordered" in classes)
    if "integer64" in classes:
        integers = vector.array().view(np.int64)
        is_na = integers == np.iinfo(np.int64).min
        return Numbers(np.where(is_na, np.nan, integers) if is_na.any() else integers, whole=True)
    values = np.ma.filled(vector.array().astype(float), np.nan)
    values[np.isnan(values)] = np.nan  # R's NA is a NaN that signals
    if "haven_labelled_spss" in classes or "labelled_spss" in classes:
        if codes := vector.attribute("na_values"):
            values[np.isin(values, codes.array())] = np.nan
        if bounds := vector.attribute("na_range"):
            low, high = bounds.array()
            values[(low <= values) & (values <= high)] = np.nan
    if vector.type == RObjectType.LGL:
        return Numbers(values, "logical")
    if "Date" in classes:
        return Numbers(values, "date")
    if "POSIXct" in classes:
        return Numbers(values, "time")
    return Numbers(values, whole=vector.type == RObjectType.INT)


def _text(vector: RObject) -> Labels:
    """Text is missing if haven's attributes declare it so."""
    strings = vector.strings()
    text = recoded(Labels(np.arange(len(strings)), ()), strings)
    absent = set(vector.text_attribute("na_values"))
    if bounds := vector.text_attribute("na_range"):
        low, high = map(str, bounds)
        absent |= {level for level in text.levels if low <= level <= high}
    return without_levels(text, absent)


def _check_usable(vector: RObject, classes: list[str | None], name: str) -> None:
    dimensions = vector.attribute("dim")
    if dimensions and list(dimensions.array()[1:]) not in ([], [1]):
        raise unusable(name, "matrix")
    if "POSIXlt" in classes:
        raise ImpregError(f'column "{name}" is a POSIXlt. Convert it with as.POSIXct().')
    if vector.type not in (*_NUMERIC, RObjectType.STR):
        is_named_class = classes and classes != ["AsIs"]
        raise unusable(name, classes[0] if is_named_class else "list or complex")
    # An S4 object may keep part of its value in slots. A Duration is just its seconds.
    class_attribute = vector.attribute("class")
    is_s4 = class_attribute and class_attribute.attribute("package") and classes != ["Duration"]
    if is_s4 or _PACKED_CLASSES.intersection(classes):
        raise ImpregError(
            f'column "{name}" is of the class {listing(classes)}, whose values only R can work '
            "out. Convert it to plain numbers, times or a factor."
        )


def _factor(vector: RObject, name: str, *, is_ordered: bool) -> Labels:
    if vector.attribute("contrasts"):
        raise ImpregError(
            f'factor "{name}" has contrasts of its own, which only R applies. '
            "Fit it with the R package, or remove them."
        )
    # A level that `addNA` made is a level, and R names its column NA.
    levels = ["NA" if level is None else level for level in vector.text_attribute("levels")]
    codes = np.ma.filled(vector.array(), 0) - 1
    return recoded(Labels(codes, (), "ordered" if is_ordered else "factor"), levels)
