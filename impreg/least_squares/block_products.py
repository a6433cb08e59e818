"""The cross-products of one block, by whichever calls to BLAS are quickest for its shape."""

import numpy as np

from impreg.arrays import Floats
from impreg.parallel import has_small_matrix_kernels

LEAF_ROWS = 504  # whole lines of the cache; at a power of two, the columns would evict each other
_STRIP_COLUMNS = 8
_MOST_COLUMNS_IN_STRIPS = 128
_FEWEST_LEAVES = 4
_LINE = 8  # doubles in a line of the cache


def aligned_room(cells: int) -> Floats:
    """Make room for a block at the start of a line of the cache, where BLAS reads it faster."""
    room = np.empty(cells + _LINE)
    return room[-room.ctypes.data // room.itemsize % _LINE :]


def block_products(block: Floats) -> Floats:
    """Return `block @ block.T`, for a block that is shaped (columns, rows).

    For that one call BLAS first copies the block, which costs more than the sums if it is narrow.
    Its kernels for small matrices copy nothing, so they are given strips of short leaves.
    """
    size, rows = block.shape
    most_columns = _MOST_COLUMNS_IN_STRIPS if has_small_matrix_kernels() else _STRIP_COLUMNS
    if size > most_columns or rows < _FEWEST_LEAVES * LEAF_ROWS:
        # Unlike `@`, `dot` lets other threads run even when its result is small.
        return np.dot(block, block.T)
    in_leaves = rows - rows % LEAF_ROWS
    leaves = block[:, :in_leaves].reshape(size, -1, LEAF_ROWS).swapaxes(0, 1)
    upper = np.empty((size, size))
    # No strip has the last column, since NumPy hands a square one back to the slower routine.
    for start in range(0, size - 1, _STRIP_COLUMNS):
        strip = slice(start, min(start + _STRIP_COLUMNS, size - 1))
        np.add.reduce(leaves[:, strip] @ leaves[:, start:].mT, out=upper[strip, start:])
    upper[-1, -1] = block[-1, :in_leaves] @ block[-1, :in_leaves]
    products = np.where(np.tri(size, dtype=bool), upper.T, upper)
    if in_leaves < rows:
        products += block[:, in_leaves:] @ block[:, in_leaves:].T
    return products
