"""Within one level of a factor, the design has only a few columns that are not zero."""

import numpy as np
from msgspec.structs import replace

from impreg.arrays import Floats, Integers
from impreg.design.columns import level_coding, term_places
from impreg.design.structure import INTERCEPT, Design, FactorVariable, Part, Term
from impreg.least_squares.anchor import Anchor
from impreg.least_squares.column_split import TABULATE_FROM, ColumnSplit, TabulatedFactor


class LevelSplit:
    """This rewrites a design as the few `local` columns that a row of any one level needs.

    The first of them are the `partners`: a column of ones, and whatever the factor interacts with.
    The others are the `common` columns of the design, which do not involve the factor.
    """

    def __init__(self, design: Design, variable: int) -> None:
        factor = design.variables[variable]
        assert isinstance(factor, FactorVariable)
        self.variable, self.levels = variable, len(factor.levels)
        self.has_intercept = design.intercept is not None
        # Each entry is some of the design's columns: a partner, times the factor's coded columns.
        self._products: list[tuple[int, TabulatedFactor]] = []
        partner_terms, common_terms = [], []
        common: list[int] = []
        self.partners = 1
        for term, place in zip(design.terms, term_places(design), strict=True):
            self.width = place.stop
            own = _part_of(term, variable)
            if own is None:
                common_terms.append(term)
                common.extend(range(place.start, place.stop))
                continue
            others = Term(term.label, tuple(part for part in term.parts if part != own))
            places = _places_by_partner(design, term, own) + place.start
            coding = level_coding(factor, own)
            first = self.partners if others.parts else 0
            for partner, each in enumerate(places, first):
                self._products.append(
                    (partner, TabulatedFactor(variable, self.levels, coding, each))
                )
            if others.parts:
                partner_terms.append(others)
                self.partners += len(places)
        self.common = np.array(common, dtype=np.intp)
        self.common_design = replace(design, terms=tuple(common_terms))
        local = replace(design, intercept=INTERCEPT, terms=(*partner_terms, *common_terms))
        self.local = ColumnSplit(local, tabulate=False)

    def widened(self, of_common: Anchor) -> Anchor:
        """Widen an anchor for the `common_design` to the whole design."""
        centre, slopes = np.zeros((2, self.width))
        centre[self.common] = of_common.centre[int(self.has_intercept) :]
        slopes[self.common] = of_common.slopes[int(self.has_intercept) :]
        return Anchor(centre, slopes, of_common.level)

    def local_anchor(self, anchor: Anchor) -> tuple[Anchor, Floats]:
        """Divide an anchor into one for the local columns, and each partner's slope by level."""
        centre, slopes = np.zeros((2, self.local.width))
        centre[self.partners :] = anchor.centre[self.common]
        slopes[self.partners :] = anchor.slopes[self.common]
        if self.has_intercept:
            slopes[0] = anchor.slopes[0]
        level, by_level = anchor.level, np.zeros((self.partners, self.levels))
        for partner, factor in self._products:
            by_level[partner] += factor.effects(anchor.slopes)
            level -= float(anchor.centre[factor.place] @ anchor.slopes[factor.place])
        return Anchor(centre, slopes, level), by_level

    def design_rows(self, local: Floats, anchor: Anchor) -> Floats:
        """Turn a local row for each level into the anchored design's, with the response last."""
        rows = np.zeros((self.levels, self.width + 1), order="F")
        ones = local[:, :1]
        rows[:, : int(self.has_intercept)] = ones
        rows[:, np.append(self.common, self.width)] = local[:, self.partners :]
        for partner, (_, levels, coding, place) in self._products:
            if isinstance(coding, slice):
                rows[np.arange(levels)[coding], place] = local[coding, partner]
            else:
                rows[:, place] = coding * local[:, partner, None]
            if anchor.centre[place].any():
                rows[:, place] -= ones * anchor.centre[place]
        return rows


def split_by_level(design: Design) -> LevelSplit | None:
    """Split by the factor that spares the most columns, if any spares enough."""
    spared = dict.fromkeys(range(len(design.variables)), 0)
    for term in design.terms:
        for part in term.parts:
            if (count := len(design.suffixes(part))) >= TABULATE_FROM:
                spared[part.variable] += design.width(term) // count * (count - 1)
    factors = [v for v in spared if spared[v] and isinstance(design.variables[v], FactorVariable)]
    return LevelSplit(design, max(factors, key=spared.__getitem__)) if factors else None


def _part_of(term: Term, variable: int) -> Part | None:
    return next((part for part in term.parts if part.variable == variable), None)


def _places_by_partner(design: Design, term: Term, own: Part) -> Integers:
    """Lay out a term's columns as (columns of its other parts, columns of its `own` part)."""
    slowest_first = term.parts[::-1]
    shape = [len(design.suffixes(part)) for part in slowest_first]
    places = np.arange(design.width(term)).reshape(shape)
    axis = slowest_first.index(own)
    return np.moveaxis(places, axis, -1).reshape(-1, shape[axis])
