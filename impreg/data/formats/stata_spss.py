"""Stata and SPSS files. A column with value labels is a factor, in the order of its codes."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyreadstat

from impreg.data.columns import Labels
from impreg.data.levels import level_name, recoded
from impreg.data.memory.memory_table import MemoryTable
from impreg.data.table import ReadOptions
from impreg.errors import ImpregError, listing

_FEW_UNLABELLED = 10


def labelled_source(path: Path, options: ReadOptions) -> MemoryTable:
    readers = {".dta": pyreadstat.read_dta, ".por": pyreadstat.read_por}
    reader: Any = readers.get(path.suffix.lower(), pyreadstat.read_sav)
    settings = {"encoding": options.encoding} if options.encoding else {}
    _, about = reader(str(path), metadataonly=True, **settings)
    names = about.column_names

    def fetch(places: list[int]) -> list[Any]:
        wanted = [names[place] for place in places]
        frame, _ = reader(str(path), usecols=wanted, **settings)
        labels = about.variable_value_labels
        return [_column(frame[name], labels.get(name, {}), name, options) for name in wanted]

    return MemoryTable(
        names, fetch, lambda: len(reader(str(path), usecols=names[:1], **settings)[0])
    )


def _column(values: Any, labels: Mapping[Any, str], name: str, options: ReadOptions) -> Any:
    if not labels and values.dtype.kind in "fiuM":
        return values
    codes, uniques = pd.factorize(values, sort=True)
    found = uniques.tolist()
    written = tuple(map(level_name, found))
    absent = {"", *options.missing}  # in both programs, empty text is missing
    levels = [
        None if {text, labels.get(value) or text} & absent else labels.get(value) or text
        for value, text in zip(found, written, strict=True)
    ]
    present = [value for value, level in zip(found, levels, strict=True) if level is not None]
    named = [value for value in present if value in labels]
    if not named:
        return values.mask(np.array([*(level is None for level in levels), True])[codes])
    if len(present) - len(named) > _FEW_UNLABELLED and not isinstance(named[0], str):
        raise ImpregError(
            f'column "{name}" holds numbers, of which only a few have labels: '
            f"{listing(labels[value] for value in named)}. If those mean missing, list them in "
            "the option missing. Otherwise label all of its values, or none."
        )
    counts = Counter(levels)
    distinct = [
        f"{level} ({text})" if level is not None and counts[level] > 1 else level
        for level, text in zip(levels, written, strict=True)
    ]
    return recoded(Labels(codes, written, "factor"), distinct)
