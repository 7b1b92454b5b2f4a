"""Controls and data that several chapters' scenes share."""

from collections.abc import Callable
from functools import cache

from matplotlib.axes import Axes

from ..core import Array
from ..core.starts import STARTS
from ..data import datasets
from ..view.controls import Choice, Slider
from ..view.layout import plane

PLANES: dict[str, Callable[[], Array]] = {
    "Old Faithful": lambda: datasets.standardise(datasets.faithful()),
    "five blobs": lambda: datasets.blobs()[0],
    "no clusters": datasets.uniform,
}


@cache
def points(data: str = "Old Faithful") -> Array:
    """A named data set in the plane. It is shared, and so read-only."""
    X = PLANES[data]()
    X.flags.writeable = False
    return X


def data_plane(ax: Axes, data: str = "Old Faithful") -> None:
    """Limits and labels for a named data set."""
    faithful = "eruption length (standardised)", "wait (standardised)"
    xlabel, ylabel = faithful if data == "Old Faithful" else ("x₁", "x₂")
    plane(ax, points(data), xlabel, ylabel)


def data_choice(default: str = "Old Faithful") -> Choice:
    return Choice("data", PLANES, default)


def init_choice(default: str = "k-means++") -> Choice:
    return Choice("start", STARTS, default)


def k_slider(default: int, low: int = 1, high: int = 8) -> Slider:
    return Slider("k", range(low, high + 1), default)


def seed_slider(default: int = 0) -> Slider:
    return Slider("seed", range(20), default)
