"""Columns as plain lists, to compare with what a test expects."""

import operator

import numpy as np

from impreg.data import ReadOptions, open_table
from impreg.data.columns import Labels


def cells(column):
    if isinstance(column, Labels):
        return [column.levels[code] if code >= 0 else None for code in column.codes]
    return [None if np.isnan(value) else value for value in column.values.astype(float).tolist()]


def chunks_of(table, columns=None):
    return table.reduce(columns or table.names, lambda chunk: [chunk], operator.add)


def read(data, columns=None, **options):
    """Each column's kind and cells. Checks on the way what every table promises of its chunks."""
    table = open_table(data, ReadOptions(**options))
    columns = columns or table.names
    head, chunks = table.head(columns), chunks_of(table, columns)
    starts = np.cumsum([0] + [chunk.rows for chunk in chunks[:-1]])
    assert [chunk.first_row for chunk in chunks] == starts.tolist()
    found = {}
    for name in columns:
        assert {chunk.columns[name].kind for chunk in chunks} == {head.columns[name].kind}
        values = [cell for chunk in chunks for cell in cells(chunk.columns[name])]
        assert len(values) == sum(chunk.rows for chunk in chunks)
        found[name] = (head.columns[name].kind, values)
    return found


def saved(folder, content, name="data.csv"):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path
