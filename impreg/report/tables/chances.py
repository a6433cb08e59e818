"""A table's column of probabilities, each of the side that its row's verdict is about."""

from collections.abc import Sequence

from impreg.report.numbers import probabilities
from impreg.report.results.quantity import Bounds, Quantity
from impreg.report.tables.text_table import Cell


class Chances:
    """The heading names the side if all the rows agree on it, and otherwise each cell does."""

    def __init__(self, quantities: Sequence[Quantity]) -> None:
        sides = {each.side for each in quantities if each.side}
        self._is_mixed = len(sides) > 1
        self._usual_side = sides.pop() if len(sides) == 1 else "above"
        is_shared = len({each.threshold for each in quantities}) == 1
        threshold = quantities[0].threshold_number if is_shared else "threshold"
        sign = ">" if self._usual_side == "above" else "<"
        self.heading = "Probability" if self._is_mixed else f"P({sign} {threshold})"

    def cell(self, bounds: Bounds, *quantities: Quantity) -> Cell:
        """Write the range of a probability, on the side of the first verdict that has one."""
        side = next((each.side for each in quantities if each.side), self._usual_side)
        first, *rest = probabilities(bounds.chance(side))
        return (f"{side}: {first}" if self._is_mixed else first, *rest)
