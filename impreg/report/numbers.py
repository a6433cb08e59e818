"""Rounding for readers. A quantity's digits follow its uncertainty, not its size."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

from impreg.report.characters import harmless

Pair = tuple[float, float]

_DOUBLE_DIGITS = 16
_LARGEST_LOG = 709


@dataclass(frozen=True)
class DisplayNotation:
    """The symbols that differ between a terminal, which may lack them, and a typeset page."""

    minus: str
    infinity: str
    n0: str
    sigma: str
    quotes: str
    apostrophe: str

    def signed(self, text: str) -> str:
        """Put this notation's minus and infinity into a number that Python has formatted."""
        return text.replace("-", self.minus).replace("inf", self.infinity)

    def quoted(self, name: str) -> str:
        return self.quotes[0] + harmless(name) + self.quotes[1]

    def exact(self, value: float) -> str:
        """Write a number that the user gave, without rounding it."""
        round_and_large = abs(value) >= 1e9 and float(f"{value:.4g}") == value
        digits = 4 if round_and_large else 15
        return self.signed(_short_exponent(f"{value:z,.{digits}g}"))

    def rough(self, value: float, digits: int = 3) -> str:
        """Write a few significant digits, or the whole number if that is not much longer."""
        if value == math.inf:
            return self.infinity
        if 10 ** (digits - 1) - 0.05 <= abs(value) < 1e6:
            return self.signed(f"{value:,.0f}")
        return self.signed(_short_exponent(f"{value:#.{digits}g}")) if value else "0"


PLAIN = DisplayNotation(
    minus="-", infinity="Inf", n0="n0", sigma="sigma", quotes='""', apostrophe="'"
)
TYPESET = DisplayNotation(minus="−", infinity="∞", n0="𝑛₀", sigma="σ", quotes="“”", apostrophe="’")


@dataclass(frozen=True)
class Scale:
    """A scale writes neighbouring numbers alike, down to the digit worth 10 ** `last_place`."""

    notation: DisplayNotation
    last_place: int
    scientific: bool

    @classmethod
    def of(cls, notation: DisplayNotation, values: Iterable[float], spread: float) -> "Scale":
        """Choose a scale that shows three digits of `spread`, however large the values are."""
        size = max((abs(value) for value in values if math.isfinite(value)), default=0.0)
        if not 0 < spread < math.inf:
            spread = size or 1.0
        first, last = _place(max(size, spread)), _place(spread) - 2
        if last == 0:
            last = -1
        last = max(last, first - _DOUBLE_DIGITS + 1)
        return cls(notation, last, scientific=first < -4 or last > 4 or first >= _DOUBLE_DIGITS)

    def separating(self, values: Iterable[float], threshold: float) -> "Scale":
        """Add up to three digits, so that no bound seems to lie on the threshold."""
        gaps = [abs(value - threshold) for value in values if value != threshold]
        needed = _place(min([*gaps, 10.0**self.last_place]) * 2)
        return replace(self, last_place=max(min(needed, self.last_place), self.last_place - 3))

    def __call__(self, value: float) -> str:
        if not math.isfinite(value):
            text = str(value)
        elif not self.scientific:
            text = f"{value:z,.{max(-self.last_place, 0)}f}"
        elif value == 0:
            text = "0"
        else:
            digits = min(max(_place(abs(value)) - self.last_place, 0), _DOUBLE_DIGITS - 1)
            text = _short_exponent(f"{value:.{digits}e}")
        return self.notation.signed(text)

    def pair(self, bounds: Pair) -> tuple[str, ...]:
        return ends(self(bounds[0]), self(bounds[1]))


class RatioScale(Scale):
    """It writes the ratio whose logarithm it is given, as finely as it would that logarithm."""

    @classmethod
    def like(cls, scale: Scale) -> "RatioScale":
        return cls(scale.notation, scale.last_place, scale.scientific)

    def __call__(self, value: float) -> str:
        ratio = math.inf if value > _LARGEST_LOG else math.exp(value)
        digits = min(max(1 - self.last_place, 3), _DOUBLE_DIGITS)
        return self.notation.rough(ratio, digits if ratio >= 1 else digits - 1)


def is_typed(value: float) -> bool:
    """Tell a number that someone typed from the long result of a calculation."""
    return float(f"{value:.13g}") == value


def stated(notation: DisplayNotation, bounds: Pair, sd: float | None = None) -> tuple[str, ...]:
    """Write a prior's range as typed, or rounded if it is the long result of a calculation.

    One calculated mean is rounded by its prior's narrowest `sd`.
    """
    if all(map(is_typed, bounds)):
        return ends(*map(notation.exact, bounds))
    size = max(map(abs, bounds))
    width = bounds[1] - bounds[0]
    spread = min(width or sd or size / 1000, size)
    return Scale.of(notation, bounds, spread).pair(bounds)


def rounded_towards(
    notation: DisplayNotation, value: float, direction: float, size: float, digits: int = 2
) -> str:
    """Write a limit down to the first `digits` of `size`, rounding only towards `direction`."""
    first = _place(max(abs(value), size) or 1.0)
    last = max(_place(size or 1.0) - digits + 1, first - _DOUBLE_DIGITS + 2)
    if first < 4:
        last = min(last, 0)
    whole = math.ceil if direction > value else math.floor
    steps = whole(round(value / 10.0**last, 6))
    return Scale(notation, last, scientific=first < -4 or last > 4)(steps * 10.0**last)


def ends(lower: str, upper: str) -> tuple[str, ...]:
    """Return a range's two ends, or only one if they read the same."""
    return (lower,) if lower == upper else (lower, upper)


def span(parts: Iterable[str]) -> str:
    return " to ".join(parts)


def probability(value: float) -> str:
    """Write a probability, but never as 0 or 1: no normal or t distribution is that certain."""
    if value < 0.001:
        return "<0.001"
    return ">0.999" if value > 0.999 else f"{value:.3f}"


def probabilities(bounds: Pair) -> tuple[str, ...]:
    return ends(*map(probability, bounds))


def percent(level: float) -> str:
    return f"{100 * level:.14g}%"


def counted(count: float, noun: str) -> str:
    return f"{count:,.10g} {noun}{'' if count == 1 else 's'}"


def _place(value: float) -> int:
    """Return the power of ten of a positive number's first digit."""
    return math.floor(math.log10(value))


def _short_exponent(text: str) -> str:
    """Shorten an exponent, so that 1e+09 reads 1e9."""
    mantissa, _, exponent = text.partition("e")
    return f"{mantissa}e{int(exponent)}" if exponent else text
