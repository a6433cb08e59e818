"""Names for the array types."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[np.integer[Any]]
Mask: TypeAlias = NDArray[np.bool_]
# Any real dtype, so that a column is converted a block at a time and never copied whole.
Reals: TypeAlias = NDArray[Any]
# A table as plain arrays of one length, by the name of each column.
Columns: TypeAlias = dict[str, Reals]
