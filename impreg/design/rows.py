"""These functions pick, join and check the rows of model frames."""

from collections.abc import Callable, Iterator

import numpy as np

from impreg.arrays import Integers, Mask, Reals
from impreg.design.columns import design_matrix, missing_labels
from impreg.design.model_frame import ModelFrame
from impreg.design.structure import NumericVariable
from impreg.errors import ImpregError


def take_rows(frame: ModelFrame, positions: Integers) -> ModelFrame:
    return _combine([frame], lambda values: values[positions], len(positions))


def join_rows(first: ModelFrame, second: ModelFrame) -> ModelFrame:
    return _combine([first, second], lambda *both: np.concatenate(both), first.rows + second.rows)


def _combine(frames: list[ModelFrame], combine: Callable[..., Reals], rows: int) -> ModelFrame:
    """Make a frame whose every array is `combine` of the matching arrays of the frames."""

    def combine_optional(arrays: list[Reals | None]) -> Reals | None:
        return None if arrays[0] is None else combine(*arrays)

    excluded = None
    if any(frame.excluded is not None for frame in frames):
        masks = [
            np.zeros(frame.rows, bool) if frame.excluded is None else frame.excluded
            for frame in frames
        ]
        excluded = combine(*masks)
    by_variable = zip(*(frame.values for frame in frames), strict=True)
    by_grouping = zip(*(frame.groups for frame in frames), strict=True)
    return ModelFrame(
        frames[0].design,
        rows,
        values=tuple(combine(*arrays) for arrays in by_variable),
        response=combine_optional([frame.response for frame in frames]),
        weights=combine_optional([frame.weights for frame in frames]),
        offset=combine_optional([frame.offset for frame in frames]),
        excluded=excluded,
        groups=tuple(combine(*arrays) for arrays in by_grouping),
    )


def numeric_arrays(frame: ModelFrame) -> Iterator[tuple[str, Reals]]:
    """Yield each array that can hold NaN or infinity, with what a message calls it."""
    for variable, values in zip(frame.design.variables, frame.values, strict=True):
        if isinstance(variable, NumericVariable):
            yield variable.name, values
    names = frame.design.response, "weights", "offset"
    for name, other in zip(names, (frame.response, frame.weights, frame.offset), strict=True):
        if other is not None:
            yield name, other


def has_nan(frame: ModelFrame, positions: Integers) -> Mask:
    """Tell which of the rows at these positions have a missing number."""
    found = np.zeros(len(positions), dtype=bool)
    for _, values in numeric_arrays(frame):
        missing = np.isnan(values[positions])
        found |= missing if missing.ndim == 1 else missing.any(axis=1)
    return found


def incomplete_rows(frame: ModelFrame) -> Mask:
    """Tell which rows have anything missing."""
    incomplete = missing_labels(frame, slice(0, frame.rows))
    for _, values in numeric_arrays(frame):
        if values.dtype.kind == "f":
            missing = np.isnan(values)
            incomplete |= missing if missing.ndim == 1 else missing.any(axis=1)
    return incomplete


def used_rows(frame: ModelFrame) -> Integers:
    """Return the positions of the rows that are complete and carry weight."""
    unused = incomplete_rows(frame)
    if frame.weights is not None:
        unused |= frame.weights == 0
    return np.flatnonzero(~unused)


def check_finite(frame: ModelFrame, position: int) -> None:
    """Refuse a complete row if any of its values or design columns is infinite."""
    row = take_rows(frame, np.array([position]))
    arrays = [values for _, values in numeric_arrays(row)] + [design_matrix(row)]
    if not all(np.isfinite(values).all() for values in arrays):
        raise infinite_value(frame, position)


def infinite_value(frame: ModelFrame, position: int) -> ImpregError:
    """Make the error for a complete row whose columns are not finite."""
    row = f"row {frame.first_row + position + 1:,}"
    suffixes = {
        v.name: v.suffixes for v in frame.design.variables if isinstance(v, NumericVariable)
    }
    for name, values in numeric_arrays(frame):
        infinite = np.flatnonzero(np.isinf(values[position]))
        if infinite.size:
            suffix = suffixes[name][infinite[0]] if values.ndim == 2 else ""
            return ImpregError(
                f'"{name}{suffix}" is infinite in {row}. Correct that value, or mark it missing.'
            )
    return ImpregError(f"The values in {row} are too large to multiply. Rescale the variables.")
