"""A model frame holds the evaluated variables of some rows, as R's `model.frame` does."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol, TypeVar

from impreg.arrays import Mask, Reals
from impreg.design.structure import Design

T = TypeVar("T")


@dataclass(frozen=True)
class ModelFrame:
    """`values` has one array for each of the design's variables. No array is ever written to.

    A numeric variable has shape (rows,) or (rows, suffixes), with NaN where it is missing.
    A factor holds integer codes into its levels, negative where it is missing.
    Rows with anything missing may stay: they are skipped and counted when columns are made.
    """

    design: Design
    rows: int
    values: tuple[Reals, ...]
    response: Reals | None = None
    weights: Reals | None = None
    offset: Reals | None = None
    excluded: Mask | None = None  # rows that are missing in a variable that no term uses
    first_row: int = 0  # rows before these in the user's table, for messages


class Frames(Protocol):
    """These are all of a model's rows, in one or more frames that can be gone through again."""

    @property
    def design(self) -> Design: ...

    def head(self) -> ModelFrame:
        """Return the first frame."""

    def reduce(self, work: Callable[[ModelFrame], T], merge: Callable[[T, T], T]) -> T:
        """Work on each frame and merge neighbours, earlier rows first, in a repeatable order.

        Both functions may be pickled, and may be run more than once for the same rows.
        """


@dataclass(frozen=True)
class SingleFrame:
    """These rows are all in memory, as one frame."""

    frame: ModelFrame

    @property
    def design(self) -> Design:
        return self.frame.design

    def head(self) -> ModelFrame:
        return self.frame

    def reduce(self, work: Callable[[ModelFrame], T], merge: Callable[[T, T], T]) -> T:
        return work(self.frame)
