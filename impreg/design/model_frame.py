"""A model frame holds the evaluated variables of some rows, as R's `model.frame` does."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol, TypeVar

from impreg.arrays import Integers, Mask, Reals
from impreg.data.columns import Labels
from impreg.design.structure import Design

T = TypeVar("T")


@dataclass(frozen=True)
class Identifiers:
    """Rows are in one group if they agree in all the `columns`, which `parts` names."""

    name: str
    parts: tuple[str, ...]
    columns: tuple[Reals | Labels, ...]


@dataclass(frozen=True)
class ModelFrame:
    """`values` has one array for each of the design's variables. No array is ever written to.

    A numeric variable has shape (rows,) or (rows, suffixes), with NaN where it is missing.
    A factor holds integer codes into its levels, negative where it is missing.
    Rows with anything missing may stay: they are skipped and counted when columns are made.

    Absorbed effects and clusters come as `identifiers`, and a row that lacks one is `excluded`.
    Once they have been numbered over all frames, `groups` holds their codes instead.
    """

    design: Design
    rows: int
    values: tuple[Reals, ...]
    response: Reals | None = None
    weights: Reals | None = None
    offset: Reals | None = None
    excluded: Mask | None = None  # rows that are missing in a variable that no term uses
    first_row: int = 0  # rows before these in the user's table, for messages
    identifiers: tuple[Identifiers, ...] = ()
    groups: tuple[Integers, ...] = ()


class Frames(Protocol):
    """These are all of a model's rows, in one or more frames that can be gone through again."""

    @property
    def design(self) -> Design: ...

    @property
    def is_whole(self) -> bool:
        """This is true if the first frame is known to be the only one."""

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
    is_whole = True

    @property
    def design(self) -> Design:
        return self.frame.design

    def head(self) -> ModelFrame:
        return self.frame

    def reduce(self, work: Callable[[ModelFrame], T], merge: Callable[[T, T], T]) -> T:
        return work(self.frame)
