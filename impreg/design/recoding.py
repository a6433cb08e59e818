"""The same rows can be read under another order of levels, or other contrasts."""

import dataclasses
from collections.abc import Callable
from functools import partial
from typing import TypeVar

import numpy as np

from impreg.design.model_frame import Frames, ModelFrame
from impreg.design.structure import Design, FactorVariable

T = TypeVar("T")


def recoded(frames: Frames, design: Design) -> Frames:
    """Put the frames under `design`, if it differs from theirs only in how factors are coded.

    A CSV cannot say which level came first in the table that it was written from.
    """
    if _without_coding(frames.design) == _without_coding(design):
        return _Recoded(frames, design)
    return frames


def _without_coding(design: Design) -> object:
    variables = [
        (variable.name, set(variable.levels)) if isinstance(variable, FactorVariable) else variable
        for variable in design.variables
    ]
    return design.intercept, design.terms, variables


@dataclasses.dataclass(frozen=True)
class _Recoded:
    frames: Frames
    design: Design

    @property
    def is_whole(self) -> bool:
        return self.frames.is_whole

    def head(self) -> ModelFrame:
        return _recode(self.design, self.frames.head())

    def reduce(self, work: Callable[[ModelFrame], T], merge: Callable[[T, T], T]) -> T:
        return self.frames.reduce(partial(_recode_and_work, self.design, work), merge)


def _recode_and_work(design: Design, work: Callable[[ModelFrame], T], frame: ModelFrame) -> T:
    return work(_recode(design, frame))


def _recode(design: Design, frame: ModelFrame) -> ModelFrame:
    values = list(frame.values)
    for index, (old, new) in enumerate(zip(frame.design.variables, design.variables, strict=True)):
        if isinstance(old, FactorVariable) and isinstance(new, FactorVariable):
            places = {level: place for place, level in enumerate(new.levels)}
            new_codes = np.array([places[level] for level in old.levels])
            codes = new_codes.take(values[index], mode="clip")
            values[index] = np.where(values[index] < 0, -1, codes)
    return dataclasses.replace(frame, design=design, values=tuple(values))
