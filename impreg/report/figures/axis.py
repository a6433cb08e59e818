"""Axes with their ticks chosen here, so that Matplotlib and R label them alike and briefly."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from impreg.report.numbers import DisplayNotation, Scale

_LONGEST_LABEL = 9


@dataclass(frozen=True)
class PlotAxis:
    """An axis is always linear: a logarithmic quantity is drawn as its logarithm."""

    label: str
    limits: tuple[float, float]
    ticks: tuple[float, ...]
    tick_labels: tuple[str, ...]

    def meets(self, values: tuple[float, ...]) -> bool:
        """Tell whether any of the values' range lies on the axis."""
        return min(values) <= self.limits[1] and max(values) >= self.limits[0]

    def clipped(self, value: float) -> float:
        return min(max(value, self.limits[0]), self.limits[1])


def linear(
    notation: DisplayNotation, values: Iterable[float], label: str = "", most: int = 6
) -> PlotAxis:
    """Fit an axis to the finite values. A narrow range far from zero is labelled as offsets."""
    finite = [float(value) for value in values if math.isfinite(value)] or [0.0]
    low, high = min(finite), max(finite)
    size = max(abs(low), abs(high))
    if high > low:
        margin = max(0.05 * (high - low), 4e-15 * size)
    elif size:
        margin = 0.05 * size
    else:
        margin = 1.0
    low, high = low - margin, high + margin
    place = math.floor(math.log10((high - low) / most))
    multiple = next(m for m in (1, 2, 5, 10) if m * 10.0**place * most >= (high - low) * 0.999)
    step = multiple * 10.0**place
    if multiple == 10:
        place += 1
    counts = range(math.ceil(low / step), math.floor(high / step) + 1)
    ticks = tuple(count * step for count in counts)
    labels = _labels(notation, ticks, place)
    if max(map(len, labels), default=0) > _LONGEST_LABEL:
        origin = min(counts, key=lambda count: (count % 10 != 0, count % 5 != 0))
        labels = _labels(notation, [(count - origin) * step for count in counts], place)
        offset = f"offset from {Scale(notation, place, scientific=size < 1e-4)(origin * step)}"
        label = f"{label}\n({offset})" if label else offset.capitalize()
    return PlotAxis(label, (low, high), ticks, labels)


def logarithmic(notation: DisplayNotation, low: float, high: float, label: str) -> PlotAxis:
    """Make an axis that runs from 10 ** `low` to 10 ** `high`. A short one has ticks at 3 too."""
    every = math.ceil((high - low) / 6)
    multiples = (1, 3) if high - low < 3 else (1,)
    ticks, labels = [], []
    for power in range(math.floor(low), math.floor(high) + 1):
        for multiple in multiples:
            tick = power + math.log10(multiple)
            if power % every == 0 and low <= tick <= high:
                scale = Scale(notation, power, scientific=not -3 <= power <= 5)
                ticks.append(tick)
                labels.append(scale(multiple * 10.0**power))
    return PlotAxis(label, (low, high), tuple(ticks), tuple(labels))


def ratios(notation: DisplayNotation, logs: Iterable[float], label: str, most: int) -> PlotAxis:
    """Fit an axis to natural logarithms, and put its ticks at round ratios."""
    plain = linear(notation, logs, label, most)
    low, high = (min(max(end, -700), 700) for end in plain.limits)
    if high - low < 1.5:
        narrow = linear(notation, [math.exp(low), math.exp(high)], label, most)
        named = zip(narrow.ticks, narrow.tick_labels, strict=True)
        marks = [(math.log(tick), text) for tick, text in named if tick > 0]
        label = narrow.label
    else:
        decades = (high - low) / math.log(10)
        multiples = (1, 2, 5) if 3 * decades <= most else (1, 3) if 2 * decades <= most else (1,)
        marks = [
            (
                math.log(multiple) + power * math.log(10),
                Scale(notation, power, scientific=abs(power) > 3)(multiple * 10.0**power),
            )
            for power in range(math.floor(low / math.log(10)), math.ceil(high / math.log(10)))
            for multiple in multiples
            if power % math.ceil(decades / most) == 0
        ]
    marks = [(tick, text) for tick, text in marks if low <= tick <= high]
    ticks, labels = tuple(tick for tick, _ in marks), tuple(text for _, text in marks)
    return PlotAxis(label, plain.limits, ticks, labels)


def _labels(notation: DisplayNotation, ticks: Iterable[float], place: int) -> tuple[str, ...]:
    return tuple(map(Scale(notation, place, scientific=not -5 < place < 5), ticks))
