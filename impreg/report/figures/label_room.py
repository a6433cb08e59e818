"""Finding room for text inside a panel, so that it covers no line and no other text."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from impreg.report.figures.axis import PlotAxis
from impreg.report.figures.drawing import LEADER, Label, Mark, mark

Cells = NDArray[np.bool_]

# These are in inches. Text is measured roughly, since R draws it in a font of its own.
_CELL, _CHARACTER, _BOLD_CHARACTER, _LINE = 0.03, 0.057, 0.065, 0.135
_NEAR = 4  # cells, within which a label needs no line to its mark


class LabelRoom:
    """A room divides a panel into cells, by row and column, and knows which of them are taken."""

    def __init__(self, x: PlotAxis, y: PlotAxis, size: tuple[float, float]) -> None:
        self.xs = np.linspace(*x.limits, round(size[0] / _CELL))
        self.ys = np.linspace(*y.limits, round(size[1] / _CELL))
        self.labels: list[Label] = []
        self._taken = np.zeros((len(self.ys), len(self.xs)), dtype=bool)

    def avoid_line(self, line: Mark) -> None:
        steps = np.arange(len(line.x))
        along = np.linspace(0, steps[-1], 2 * sum(self._taken.shape) + 20 * len(steps))
        rows, columns = self._cell(np.interp(along, steps, line.x), np.interp(along, steps, line.y))
        inside = (rows >= 0) & (rows < len(self.ys)) & (columns >= 0) & (columns < len(self.xs))
        self._taken[rows[inside], columns[inside]] = True

    def avoid_area(self, area: Mark) -> None:
        """Keep clear of the rectangle round a mark, and of the width of its outline."""
        rows, columns = self._cell(np.array(area.x), np.array(area.y))
        bottom, top, left, right = map(int, (rows.min(), rows.max(), columns.min(), columns.max()))
        self._take(bottom - 1, top + 2, left - 1, right + 2)

    def name_region(self, wordings: Sequence[str], region: Cells) -> None:
        """Put the first wording that fits in the roomiest part of a region, if any fits."""
        for text in wordings:
            for padding in (12, 8, 5, 3, 1, 0):
                rows, columns = self._places(text, region, padding, bold=True)
                if rows.size:
                    best = np.hypot(rows - rows.mean(), columns - columns.mean()).argmin()
                    self._put(text, rows[best], columns[best], bold=True)
                    return

    def name_mark(self, text: str, target: Mark, region: Cells) -> Mark | None:
        """Put the text beside a mark, in the region if it fits. If it is far, return a leader."""
        rows, columns = self._places(text, region, 1, bold=False)
        if not rows.size:
            rows, columns = self._places(text, np.ones_like(region), 0, bold=False)
        if not rows.size:
            return None
        target_rows, target_columns = self._cell(np.array(target.x), np.array(target.y))
        up, across = _half_size(text, bold=False)
        from_rows = rows.clip(target_rows.min(), target_rows.max())
        from_columns = columns.clip(target_columns.min(), target_columns.max())
        to_rows = from_rows.clip(rows - up, rows + up)
        to_columns = from_columns.clip(columns - across, columns + across)
        gaps = np.hypot(to_rows - from_rows, to_columns - from_columns)
        off_centre = np.hypot(rows - target_rows.mean(), columns - target_columns.mean())
        best = (gaps + 0.1 * off_centre).argmin()
        self._put(text, rows[best], columns[best], bold=False)
        if gaps[best] <= _NEAR:
            return None
        x = self.xs.take([from_columns[best], to_columns[best]], mode="clip")
        leader = mark(LEADER, x, self.ys.take([from_rows[best], to_rows[best]], mode="clip"))
        self.avoid_line(leader)
        return leader

    def _places(
        self, text: str, region: Cells, padding: int, *, bold: bool
    ) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """List the centres at which the text lies on free cells of the region."""
        up, across = (half + padding for half in _half_size(text, bold=bold))
        sums = np.pad((self._taken | ~region).cumsum(axis=0).cumsum(axis=1), ((1, 0), (1, 0)))
        tall, wide = 2 * up + 1, 2 * across + 1
        covered = (
            sums[tall:, wide:] - sums[:-tall, wide:] - sums[tall:, :-wide] + sums[:-tall, :-wide]
        )
        rows, columns = np.nonzero(covered == 0)
        return rows + up, columns + across

    def _put(self, text: str, row: int, column: int, *, bold: bool) -> None:
        up, across = _half_size(text, bold=bold)
        self._take(row - up, row + up + 1, column - across, column + across + 1)
        self.labels.append(Label(text, float(self.xs[column]), float(self.ys[row]), bold))

    def _take(self, bottom: int, top: int, left: int, right: int) -> None:
        self._taken[max(bottom, 0) : max(top, 0), max(left, 0) : max(right, 0)] = True

    def _cell(
        self, x: NDArray[np.float64], y: NDArray[np.float64]
    ) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        rows = (y - self.ys[0]) / (self.ys[-1] - self.ys[0]) * (len(self.ys) - 1)
        columns = (x - self.xs[0]) / (self.xs[-1] - self.xs[0]) * (len(self.xs) - 1)
        return rows.round().astype(np.intp), columns.round().astype(np.intp)


def _half_size(text: str, *, bold: bool) -> tuple[int, int]:
    """Return the cells that the text needs above its centre, and beside it."""
    lines = text.split("\n")
    width = max(map(len, lines)) * (_BOLD_CHARACTER if bold else _CHARACTER)
    return math.floor(len(lines) * _LINE / _CELL / 2), math.ceil(width / _CELL / 2)
