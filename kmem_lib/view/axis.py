"""One axis of a panel: its limits, scale, ticks and label."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from math import ceil, floor, log10
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..core import Array
from ..words import said
from .style import power_of_ten, signed, significant

# At most about this many round numbers; or these numbers; or these numbers with these words.
Ticks = int | Iterable[float] | Mapping[Any, str]


class Scale(NamedTuple):
    forward: Callable[[Any], Any]
    inverse: Callable[[Any], Any]


LINEAR = Scale(lambda values: values, lambda places: places)
LOG = Scale(lambda values: np.log10(np.where(values > 0, values, np.nan)), lambda x: 10.0**x)


@dataclass(frozen=True)
class Axis:
    limits: tuple[float, float] = (0, 1)
    label: str = ""
    ticks: tuple[tuple[float, str], ...] = ()
    scale: Scale = LINEAR

    @cached_property
    def ends(self) -> list[float]:
        """The limits, on the scale."""
        return [*map(float, self.scale.forward(np.array(self.limits)))]

    def fraction(self, values: ArrayLike) -> Array:
        """How far along the axis each value lies, from 0 to 1."""
        low, high = self.ends
        along: Array = (self.scale.forward(np.asarray(values)) - low) / (high - low)
        return along

    def value(self, fraction: float) -> float:
        low, high = self.ends
        return float(self.scale.inverse(low + fraction * (high - low)))


def ruled(limits: tuple[float, float], label: str, ticks: Ticks, scale: Scale) -> Axis:
    """An axis with its ticks worked out and its words translated."""
    (low, high), label, factor = sorted(limits), said(label), ""
    if isinstance(ticks, Mapping):
        named = {value: said(words) for value, words in ticks.items()}
    elif not isinstance(ticks, int):
        named, factor = factored(list(ticks))
    elif scale is LOG:
        named, factor = factored(round_powers(low, high, ticks))
    else:
        named, factor = round_numbers(low, high, ticks)
    label = f"{label} [{factor}]".strip() if factor else label
    slack = 1e-9 * (high - low) * (scale is not LOG)
    inside = [(float(v), words) for v, words in named.items() if low - slack <= v <= high + slack]
    return Axis((float(limits[0]), float(limits[1])), label, tuple(inside), scale)


def factored(values: list[float]) -> tuple[dict[float, str], str]:
    """Words for these ticks and, if they would be long, a power of ten to take out of them all."""
    sizes = [log10(abs(value)) for value in values if value] or [0]
    power = floor(np.median(sizes)) if min(sizes) < -3 or max(sizes) >= 4 else 0
    named = {value: significant(value / 10.0**power, 5) for value in values}
    return named, f"×{power_of_ten(power)}" if power else ""


def round_numbers(low: float, high: float, most: int) -> tuple[dict[float, str], str]:
    """Ticks 1, 2 or 5 × 10ⁿ apart, and the factor and offset that keep their words short."""
    exponent = floor(log10((high - low) / most))
    step = next(s for s in (1, 2, 5, 10) if s * 10.0**exponent * most >= (high - low) * 0.999)
    step, exponent = (1, exponent + 1) if step == 10 else (step, exponent)
    unit = 10.0**exponent
    counts = range(step * ceil(low / unit / step - 1e-9), floor(high / unit + 1e-9) + 1, step)
    offset = round(counts[0], -2) if abs(counts[0]) >= 10_000 else 0
    biggest = unit * max(abs(n - offset) for n in counts)
    power = exponent if exponent < -2 or biggest >= 1e4 else 0
    named = {
        n * unit: signed((n - offset) * 10.0 ** (exponent - power), max(power - exponent, 0))
        for n in counts
    }
    notes = [f"×{power_of_ten(power)}"] if power else []
    if offset:
        notes.append(f"{'+' if offset > 0 else '−'} {significant(abs(offset) * unit, 15)}")
    return named, " ".join(notes)


def round_powers(low: float, high: float, most: int) -> list[float]:
    """Ticks for a log scale: the finest of 1, 2, 5, 10…, 1, 3, 10… and 1, 10… that fits."""
    exponents = range(floor(log10(low)), ceil(log10(high)) + 1)
    for steps in (1, 2, 5), (1, 3), (1,):
        values = [v for n in exponents for s in steps if low <= (v := float(f"{s}e{n}")) <= high]
        if len(values) <= most:
            break
    return values[:: ceil(len(values) / most) or 1]
