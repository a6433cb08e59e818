"""Stata, SPSS and SAS files, with their value labels, dates and declared missing values."""

import codecs
import functools
import mmap
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyreadstat

from impreg.data.column_names import resolve_name
from impreg.data.columns import Column, LabelledNumbers, LabelledText, Labels, Numbers
from impreg.data.formats.survey_dates import dated
from impreg.data.levels import level_name, with_levels
from impreg.data.memory.memory_table import MemoryTable
from impreg.data.memory.vectors import to_column
from impreg.data.missing import without_codes
from impreg.data.table import ReadOptions
from impreg.errors import ImpregError

_TRANSPORT_RECORD_BYTES = 80
_READERS: dict[str, Callable[..., Any]] = {
    ".dta": pyreadstat.read_dta,
    ".sav": pyreadstat.read_sav,
    ".zsav": pyreadstat.read_sav,
    ".por": pyreadstat.read_por,
    ".sas7bdat": pyreadstat.read_sas7bdat,
    ".xpt": pyreadstat.read_xport,
}


def read_survey(path: Path, program: str, options: ReadOptions) -> MemoryTable:
    """Only the columns that are asked for are read."""
    suffix = path.suffix.lower()
    # pyreadstat knows only some of the date formats, so it is asked for the stored numbers.
    read = functools.partial(_READERS[suffix], str(path), disable_datetime_conversion=True)
    if options.encoding:
        if suffix == ".por":
            raise ImpregError("a portable file has its own characters. Leave out encoding.")
        # ReadStat knows iso8859-1, say, but not Python's other names for it.
        read = functools.partial(read, encoding=codecs.lookup(options.encoding).name)
    _, metadata = read(metadataonly=True)
    if suffix == ".xpt":
        _check_transport_file(path)
    names = metadata.column_names
    categorical = {resolve_name(names, name, from_file=True) for name in options.text}

    def column(values: Any, name: str) -> Column:
        labels = metadata.variable_value_labels.get(name, {})
        stored = _stored(values, name, metadata.readstat_variable_types[name])
        if isinstance(stored, Labels):
            return _labelled_text(stored, labels, options.missing)
        numbers = dated(stored, metadata.original_variable_types[name] or "", program)
        if numbers.kind != "number":
            return numbers
        numbers = _without_missing_labels(numbers, labels, options.missing)
        if name in categorical:
            labelled = _labelled_numbers(numbers, labels)
            return Labels(labelled.codes, labelled.levels, "factor")
        codes = [code for code in labels if not isinstance(code, str)]  # text is a tag such as .a
        if np.isin(numbers.values, codes).any():
            return _labelled_numbers(numbers, labels)
        return numbers

    def fetch(places: list[int]) -> list[Column]:
        wanted = [names[place] for place in places]
        frame, _ = read(usecols=wanted)
        return [column(frame[name], name) for name in wanted]

    return MemoryTable(names, fetch, lambda: len(read(usecols=names[:1])[0]))


def _check_transport_file(path: Path) -> None:
    """The format has no count of rows, so pyreadstat takes whatever follows the header for rows."""
    if path.stat().st_size % _TRANSPORT_RECORD_BYTES:
        raise ImpregError("it is damaged: its last record is cut short.")
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        count = len(re.findall(rb"HEADER RECORD\*{7}MEMB", content))
    if count > 1:
        raise ImpregError(f"it holds {count} data sets. Export the one that you want by itself.")


def _stored(values: Any, name: str, stored_type: str) -> Column:
    if stored_type == "float":
        return Numbers(values.to_numpy(np.float32))
    return to_column(values, name)


def _labelled_text(text: Labels, labels: Mapping[Any, str], missing: Sequence[str]) -> Labels:
    """Text with value labels is a factor, in the order of its codes. Empty text is missing."""
    absent = {"", *missing, *(code for code, label in labels.items() if label in missing)}
    codes = sorted(set(text.levels) - absent)
    text = with_levels(text, codes)
    if labels.keys().isdisjoint(codes):
        return text
    levels = _level_names(codes, labels)
    return LabelledText(text.codes, levels, "factor", labels=dict(zip(codes, levels, strict=True)))


def _without_missing_labels(
    numbers: Numbers, labels: Mapping[Any, str], missing: Sequence[str]
) -> Numbers:
    """The option `missing` may name a value by its number or by its label."""
    codes = [str(code) for code, label in labels.items() if label in missing]
    return without_codes(numbers, [*missing, *codes])


def _labelled_numbers(numbers: Numbers, labels: Mapping[Any, str]) -> LabelledNumbers:
    is_missing = np.isnan(numbers.values)
    distinct = np.unique(numbers.values[~is_missing])
    places = np.where(is_missing, -1, np.searchsorted(distinct, numbers.values))
    codes = distinct.tolist()
    levels = _level_names(codes, labels)
    has_label = np.array([code in labels for code in codes], bool)
    return LabelledNumbers(
        places, levels, "factor", numbers=distinct.astype(float), has_label=has_label
    )


def _level_names(codes: Sequence[Any], labels: Mapping[Any, str]) -> tuple[str, ...]:
    """Name each code by its label, or by itself. A name that repeats gets its code added."""
    names = [labels.get(code) or level_name(code) for code in codes]
    counts = Counter(names)
    return tuple(
        f"{name} ({str(code).removesuffix('.0')})" if counts[name] > 1 else name
        for name, code in zip(names, codes, strict=True)
    )
