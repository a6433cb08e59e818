"""Tables in pieces, and whole model matrices, for the formula tests."""

import functools
import itertools
import operator
import pickle

import numpy as np

from impreg.data import open_table
from impreg.data.columns import Chunk, Labels, Numbers
from impreg.design.columns import design_matrix
from impreg.formula import model_frames, prediction_frames

Y = [1.0, 3, 2, 5, 4, 7]
X = [1, 2, 3, 4, 5, 6]


class Pieces:
    """A streamed table at its most awkward: each chunk has its own text levels, the first is
    empty, and the functions travel by pickle."""

    def __init__(self, data, size):
        self.whole, self.size, self.path = open_table(data), size, None
        self.names = self.whole.names
        self.passes = 0

    def head(self, columns):
        return next(self.chunks(columns))

    def reduce(self, columns, work, merge):
        self.passes += 1
        work, merge = pickle.loads(pickle.dumps((work, merge)))
        return functools.reduce(merge, map(work, self.chunks(columns)))

    def chunks(self, columns):
        whole = self.whole.head(columns)
        ends = [0, *range(0, whole.rows, self.size), whole.rows]
        for start, stop in itertools.pairwise(ends):
            sliced = {name: _slice(each, start, stop) for name, each in whole.columns.items()}
            yield Chunk(sliced, stop - start, start)


def _slice(column, start, stop):
    if isinstance(column, Numbers):
        return Numbers(column.values[start:stop], column.kind)
    codes = column.codes[start:stop]
    if column.kind != "text":
        return Labels(codes, column.levels, column.kind)
    own = list(dict.fromkeys(code for code in codes.tolist() if code >= 0))
    codes = np.array([own.index(code) if code >= 0 else -1 for code in codes], dtype=np.int32)
    return Labels(codes, tuple(column.levels[code] for code in own))


def _table(data):
    return data if isinstance(data, Pieces) else open_table(data)


def frames_of(formula, data, weights=None):
    return model_frames(formula, _table(data), weights)


def _block(frame):
    extras = [
        np.full(frame.rows, default) if values is None else values
        for values, default in ((frame.response, 0.0), (frame.offset, 0.0), (frame.weights, 1.0))
    ]
    block = np.column_stack([design_matrix(frame), *extras])
    if frame.excluded is not None:
        block[frame.excluded] = np.nan
    block[np.isnan(block).any(axis=1)] = np.nan
    return [block]


def everything(frames):
    """The design's columns, then the response, offset and weights. Dropped rows are NaN."""
    return np.vstack(frames.reduce(_block, operator.add))


def matrix(formula, data, weights=None):
    return everything(frames_of(formula, data, weights))[:, :-3]


def names(formula, data):
    return list(frames_of(formula, data).design.column_names())


def column(expression, **data):
    """The value of one expression, with TRUE as 1."""
    rows = len(next(iter(data.values())))
    return matrix(f"y ~ I({expression})", {"y": np.zeros(rows), **data})[:, -1]


def predicted(frames, data, recipe=None):
    new = prediction_frames(frames.design, recipe or frames.recipe, _table(data))
    return everything(new)[:, :-3]
