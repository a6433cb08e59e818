"""The map: the verdict under every normal prior on one quantity, by prior mean and prior sd."""

import math
from collections.abc import Sequence

import numpy as np

from impreg.arrays import Floats
from impreg.inference import overturning
from impreg.report.figures import axis, drawing
from impreg.report.figures.drawing import Drawing, Mark, Panel, mark
from impreg.report.figures.label_room import Cells, LabelRoom
from impreg.report.numbers import Pair, rounded_towards
from impreg.report.results.data_findings import DataFindings
from impreg.report.results.quantity import Breakdown

_POINTS = 81
_BOX_POINTS = 33
# These are in inches: a panel by the number in a row, and what its axes' labels take of it.
_SIZES = {1: (4.7, 2.7), 2: (3.3, 2.5)}
_AXIS_ROOM = (0.85, 0.55)
_SIDES = {"above": 1.0, "below": -1.0}


def verdict_map(findings: DataFindings, names: Sequence[str], size: Pair | None = None) -> Drawing:
    columns = 1 if len(names) == 1 else 2
    size = size or _SIZES[columns]
    maps = [_Map(findings, findings.breakdown_of(name), size) for name in names]
    caption = (
        "Each point is a normal prior on that quantity alone, shaded by where the posterior "
        f"{findings.percent} interval lies. Priors are firmer lower down. The dashed line is the "
        "threshold."
    )
    if any(each.box for each in maps):
        caption += " The stated priors are in orange."
    elif findings.inference.stated_prior is not None:
        caption += (
            " The map tests the data’s own result. It cannot show the stated priors, which are not "
            "set by an sd on this quantity alone, and their verdict may differ."
        )
    if any(each.margin_mark for each in maps):
        caption += " The margin is how far their means could move before the verdict changes."
    panels = tuple(each.panel() for each in maps)
    return Drawing("map", caption, size, columns, panels, ())


class _Map:
    """One quantity's map. Heights are logarithms of sds, and `edges` bound the two verdicts."""

    def __init__(self, findings: DataFindings, result: Breakdown, size: Pair) -> None:
        self.result, self.size = result, size
        self.box = _box(findings, result)
        self.x = _mean_axis(result, self.box, most=7 if size[0] > 4 else 5)
        self.y = _sd_axis(result, self.box)
        heights = np.linspace(*self.y.limits, _POINTS)
        if result.has_result:
            heights = np.append(heights, math.log10(result.sceptic_sd))
        if self.box:
            heights = np.append(heights, np.linspace(*self._box_heights(), _BOX_POINTS))
        self.heights = np.unique(heights)
        found = overturning.verdict_map(
            findings.inference, result.what, 10**self.heights, findings.level, result.threshold
        )
        self.edges = {side: found[f"mean_{side}"] for side in _SIDES}
        self.margin, self.margin_mark = self._margin()

    def panel(self) -> Panel:
        result, x, y = self.result, self.x, self.y
        room = LabelRoom(x, y, (self.size[0] - _AXIS_ROOM[0], self.size[1] - _AXIS_ROOM[1]))
        areas = [drawing.band(drawing.OPEN_AREA, x.limits, [y.limits[0]] * 2, [y.limits[1]] * 2)]
        areas += [self._area(side) for side in _SIDES]
        lines = [mark(drawing.THRESHOLD, [result.threshold] * 2, y.limits)]
        if math.isfinite(result.ls):
            lines.append(self._estimate())
        spots = [self._stated_priors()] if self.box else []
        if self.margin_mark:
            lines.append(self.margin_mark)
        if result.has_result:
            lines.append(mark(drawing.SAFE_MEAN, [result.safe_mean] * 2, y.limits))
            spots.append(self._sceptic())
        for line in lines:
            room.avoid_line(line)
        for side in _SIDES:
            room.avoid_line(mark(drawing.LEADER, self._near_edge(side), self.heights))
        for spot in spots:
            room.avoid_area(spot)
        leaders = self._label(room)
        marks = (*areas, *lines, *spots, *leaders)
        return Panel(result.label, result.detail, x, y, marks, tuple(room.labels))

    def _label(self, room: LabelRoom) -> list[Mark]:
        """Name the marks and then the regions, and return the lines that lead to far labels."""
        result, regions = self.result, self._regions(room)
        anywhere = np.ones_like(regions["inconclusive"])
        low, high = self.y.limits
        targets = []
        if self.margin_mark:
            size = rounded_towards(result.notation, self.margin, 0, self.margin)
            targets.append((f"margin {size}", self.margin_mark, anywhere))
        if result.has_result:
            beyond = anywhere & (_SIDES[result.verdict] * (room.xs - result.safe_mean) > 0)
            near_top = high - (high - low) * np.array([0.1, 0.15])
            safe_line = mark(drawing.SAFE_MEAN, [result.safe_mean] * 2, near_top)
            regions[result.verdict] &= beyond  # Its name reads best where every sd is safe.
            targets += [
                (f"a sceptic needs\nsd under {result.sceptic_text}", self._sceptic(), ~beyond),
                (f"any mean {result.verdict}\n{result.safe_text} is safe", safe_line, beyond),
            ]
        if self.box:
            targets.append((self._box_name(), self._stated_priors(), anywhere))
        if math.isfinite(result.ls):
            targets.append(("estimate", self._estimate(), anywhere))
        leaders = [leader for target in targets if (leader := room.name_mark(*target))]
        for verdict, region in regions.items():
            room.name_region(self._region_names(verdict), region)
        return leaders

    def _estimate(self) -> Mark:
        low, high = self.y.limits
        return mark(
            drawing.ESTIMATE_TICK, [self.result.centre] * 2, (low, low + 0.04 * (high - low))
        )

    def _sceptic(self) -> Mark:
        return mark(drawing.LS_POINT, [self.result.threshold], [math.log10(self.result.sceptic_sd)])

    def _box_name(self) -> str:
        assert self.box
        means, sds = self.box
        if sds[1] == math.inf:
            return "stated priors,\nup to flat"
        return "stated prior" if means[0] == means[1] and sds[0] == sds[1] else "stated priors"

    def _region_names(self, verdict: str) -> list[str]:
        """List a region's names, from the fullest to the shortest."""
        if verdict == "inconclusive":
            return ["Inconclusive", "Incon-\nclusive"]
        side = f"{verdict} {self.result.threshold_text}"
        if not self.result.has_result:
            return [side.capitalize(), verdict.capitalize()]
        if verdict == self.result.verdict:
            return [f"Result holds:\n{side}", "Result holds", "Holds"]
        return [f"Reversed:\n{side}", "Reversed"]

    def _regions(self, room: LabelRoom) -> dict[str, Cells]:
        regions = {}
        for side, sign in _SIDES.items():
            edge = np.interp(room.ys, self.heights, self._near_edge(side))
            regions[side] = sign * (room.xs - edge[:, np.newaxis]) > 0
        return regions | {"inconclusive": ~regions["above"] & ~regions["below"]}

    def _near_edge(self, side: str) -> Floats:
        """Cut a boundary off some way beyond the axes, since it runs to huge means."""
        low, high = self.x.limits
        return np.clip(self.edges[side], low - 2 * (high - low), high + 2 * (high - low))

    def _area(self, side: str) -> Mark:
        """Shade a verdict. Only its boundary is inside the axes, so only that is outlined."""
        style = drawing.KEPT_AREA if side == self._claimed_side() else drawing.IMPOSED_AREA
        (low, high), edge = self.x.limits, self._near_edge(side)
        outside = (low + high) / 2 + _SIDES[side] * 3 * (high - low)
        under, over = self.y.limits[0] - 1, self.y.limits[1] + 1
        x = [edge[0], *edge, edge[-1], outside, outside]
        return mark(style, x, [under, *self.heights, over, over, under])

    def _claimed_side(self) -> str:
        """Name the verdict to defend: the data's own, or else the one that the prior leans to."""
        if self.result.has_result or not self.box:
            return self.result.verdict
        if self.box[0][0] > self.result.threshold:
            return "above"
        return "below" if self.box[0][1] < self.result.threshold else "inconclusive"

    def _box_heights(self) -> Pair:
        assert self.box
        lower, upper = (self.y.clipped(math.log10(sd)) for sd in self.box[1])
        return lower, upper

    def _stated_priors(self) -> Mark:
        """Draw the set as a box, or as a bar or a dot if it is too thin to be seen as one."""
        assert self.box
        (left, right), (bottom, top) = self.box[0], self._box_heights()
        is_narrow = right - left < 0.008 * (self.x.limits[1] - self.x.limits[0])
        is_low = top - bottom < 0.012 * (self.y.limits[1] - self.y.limits[0])
        middle = (left + right) / 2
        if self.box[1][1] == math.inf:
            top += 0.05 * (self.y.limits[1] - self.y.limits[0])  # This leaves the top open.
        if is_narrow and is_low:
            return mark(drawing.STATED_POINT, [middle], [bottom])
        if is_narrow:
            return mark(drawing.STATED_EDGE, (middle, middle), (bottom, top))
        if is_low:
            return mark(drawing.STATED_EDGE, (left, right), (bottom, bottom))
        return drawing.band(drawing.STATED_BOX, (left, right), [bottom] * 2, [top] * 2)

    def _margin(self) -> tuple[float, Mark | None]:
        """Measure the least gap from the box to the boundary, if it has one clear verdict."""
        if not self.box:
            return 0, None
        bottom, top = self._box_heights()
        rows = np.flatnonzero((self.heights >= bottom) & (self.heights <= top))
        for side, nearest in zip(_SIDES, self.box[0], strict=True):
            if self.box[1][1] == math.inf and side != self.result.verdict:
                continue  # The flat prior, which is off the map, has the data's verdict.
            gaps = _SIDES[side] * (nearest - self.edges[side][rows])
            row = rows[gaps.argmin()]
            edge = self.edges[side][row]
            if gaps.min() > 0 and self.x.meets((edge,)):
                return gaps.min(), mark(drawing.MARGIN, (nearest, edge), [self.heights[row]] * 2)
        return 0, None


def _box(findings: DataFindings, result: Breakdown) -> tuple[Pair, Pair] | None:
    """Return the stated means and sds, if the prior is by sd and on this quantity alone."""
    inference = findings.inference
    if len(inference.placed) != 1:
        return None
    [placed] = inference.placed
    weights = tuple(sorted(inference.data.coefficients.weights(result.what).items()))
    if placed.sd is None or placed.sd.lower == math.inf or placed.weights != weights:
        return None
    return placed.mean, placed.sd


def _mean_axis(result: Breakdown, box: tuple[Pair, Pair] | None, most: int) -> axis.PlotAxis:
    """Show the estimate and the box, and enough on each side of the threshold to see a verdict."""
    gaps = [value - result.threshold for value in (result.centre, *(box[0] if box else ()))]
    reach = max(1.15 * max(map(abs, gaps)), 3 * result.width)
    ends = [result.threshold + gap for gap in (-0.75 * reach, 0.75 * reach)]
    ends += [result.threshold + 1.15 * gap for gap in gaps]
    label = f"Prior mean (log {result.ratio})" if result.ratio else "Prior mean"
    return axis.linear(result.notation, ends, label, most)


def _sd_axis(result: Breakdown, box: tuple[Pair, Pair] | None) -> axis.PlotAxis:
    """Run from a prior that all but decides the matter to one that hardly counts."""
    sds = [result.width / 8, result.width * 6]
    if result.has_result:
        sds += [result.sceptic_sd / 6, result.sceptic_sd * 4]
    if box:
        sds += [sd * factor for sd in box[1] if sd < math.inf for factor in (0.4, 3)]
    low, high = math.log10(min(sds)), math.log10(max(sds))
    return axis.logarithmic(result.notation, low, high, "Prior sd (log scale)")
