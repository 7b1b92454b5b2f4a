"""What a reader can set. These are plain descriptions; draw/widgets.py gives them a body."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

import numpy as np

from ..core import Array
from ..words import N_, _, said, series
from .dataset import Dataset
from .style import significant

RING = N_("Drag a ring.")


@dataclass(eq=False)
class Control:
    label: str
    default: Any
    values: tuple[Any, ...]  # all that it offers or, for a Point or Several, the extremes

    def check(self, value: Any) -> Any:
        """The value in the form that a frame expects, or a ValueError that says what is allowed."""
        if not isinstance(value, str | Real | np.bool_) or value not in self.values:
            raise ValueError(_("Choose from {options}.").format(options=listed(self.values)))
        return self.values[self.values.index(value)]

    def text(self, value: Any) -> str:
        return str(said(value))

    def meaning(self, value: Any) -> Any:
        """What a backdrop or a frame is given for this value."""
        return value


def listed(options: Iterable[Any]) -> str:
    return series(map(repr, options))


class Choice(Control):
    """One of a few named options. The default is the first.

    The menu shows an option's name, or the words that `shown` gives for it.
    """

    def __init__(
        self,
        label: str,
        options: Iterable[str],
        default: str | None = None,
        shown: Mapping[str, str] | None = None,
    ) -> None:
        values, self.shown = tuple(options), shown or {}
        super().__init__(label, values[0] if default is None else default, values)

    def text(self, value: str) -> str:
        return super().text(self.shown.get(value, value))


class Data(Choice):
    """The control named `data`. It is set by name, or to the reader's own points.

    The frame is given the `Dataset`. If there is only one, no menu is shown.
    """

    def __init__(self, *sets: Dataset, default: str | None = None) -> None:
        self.sets = {each.name: each for each in sets}
        super().__init__(N_("data"), self.sets, default)

    def meaning(self, value: str) -> Dataset:
        return self.sets[value]


class Toggle(Control):
    def __init__(self, label: str, default: bool = False) -> None:
        super().__init__(label, default, (False, True))


class Several(Control):
    """Any of the options, as a tuple."""

    def __init__(self, label: str, options: Iterable[str], default: Iterable[str]) -> None:
        self.options = tuple(options)
        super().__init__(label, tuple(default), ((), self.options[:1], self.options))

    def check(self, value: Any) -> tuple[str, ...]:
        names = (value,) if isinstance(value, str) else value
        if not isinstance(names, list | tuple) or any(n not in self.options for n in names):
            raise ValueError(_("Give a list from {options}.").format(options=listed(self.options)))
        return tuple(name for name in self.options if name in names)


class Slider(Control):
    """A number. The slider stops at `values`, and code may set any number between its ends."""

    def __init__(
        self,
        label: str,
        values: Iterable[float],
        default: float,
        text: Callable[[Any], str] = "{:g}".format,
    ) -> None:
        stops = [int(v) if isinstance(v, Integral) else float(f"{v:.10g}") for v in values]
        self.format, self.whole = text, all(isinstance(stop, int) for stop in stops)
        super().__init__(label, default, tuple(stops))

    def check(self, value: Any) -> float:
        (low, high), whole = sorted((self.values[0], self.values[-1])), self.whole
        if not (isinstance(value, Real) and low <= value <= high) or (whole and value % 1):
            words = (
                _("Give a whole number from {low:g} to {high:g}.")
                if whole
                else _("Give a number from {low:g} to {high:g}.")
            )
            raise ValueError(words.format(low=low, high=high))
        return int(float(value)) if whole else float(value)

    def text(self, value: Any) -> str:
        return self.format(value)


class Steps(Slider):
    """A place in a run, with play and step buttons.

    `last` takes other controls by name and returns the run's last step. The slider ends there, and
    a frame never sees a later one. The default is that last step, however long the run is.
    """

    def __init__(
        self, label: str, last: Callable[..., int], default: int | None = None, most: int = 2000
    ) -> None:
        self.last = last
        super().__init__(label, range(most + 1), most if default is None else default)


class Point(Control):
    """A place to drag, within the ranges x and y. A range with no width pins that coordinate.

    A drag also `sets` any other controls that would hide its effect. `hint` is shown below.
    """

    def __init__(
        self,
        label: str,
        default: Any,
        x: tuple[float, float],
        y: tuple[float, float],
        sets: Mapping[str, Any] | None = None,
        hint: str = RING,
    ) -> None:
        self.x, self.y, self.sets, self.hint = x, y, sets or {}, hint
        self.corners = tuple((a, b) for a in x for b in y)
        super().__init__(label, default, self.corners)

    def clamp(self, place: Iterable[float]) -> tuple[float, float]:
        a, b = place
        return float(np.clip(a, *self.x)), float(np.clip(b, *self.y))

    def check(self, value: Any) -> Any:
        pair = np.iterable(value) and [isinstance(v, Real) for v in value] == [True, True]
        if not pair or self.clamp(value) != tuple(value):
            words = _("Give (x, y), with x from {:g} to {:g} and y from {:g} to {:g}.")
            raise ValueError(words.format(*self.x, *self.y))
        return self.clamp(value)

    def moved(self, shown: Array, index: int, place: tuple[float, float]) -> Any:
        """The value after one of the places on show is dragged."""
        return self.clamp(place)

    def name_of(self, index: int) -> str:
        return said(self.label)


class Points(Point):
    """Any number of places to drag, and by default none. The label has a blank, {n}."""

    def __init__(self, label: str, **limits: Any) -> None:
        super().__init__(label, (), **limits)
        self.values = (), self.corners[::3]

    def check(self, value: Any) -> Any:
        places = value if np.iterable(value) else [value]
        return tuple(Point.check(self, place) for place in places)

    def moved(self, shown: Array, index: int, place: tuple[float, float]) -> Any:
        return tuple(self.clamp(place if i == index else old) for i, old in enumerate(shown))

    def name_of(self, index: int) -> str:
        return said(self.label).format(n=index + 1)


def sigma_slider(
    high: float, low: float, default: float, stops: int = 41, label: str = "σ"
) -> Slider:
    """σ on a log scale, with β = 1/σ beside it. It stiffens from left to right."""
    *values, default = (float(f"{s:.3g}") for s in [*np.geomspace(high, low, stops), default])
    others = [sigma for sigma in values if abs(sigma / default - 1) > 0.01]  # no near twin
    return Slider(
        label,
        sorted({*others, default}, reverse=True),
        default,
        lambda sigma: f"{significant(sigma)} (β = {significant(1 / sigma)})",
    )
