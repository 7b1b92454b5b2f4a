"""Controls and data that several chapters' scenes share."""

from collections.abc import Callable
from dataclasses import replace

from ..core import Array
from ..data import datasets
from ..view.axis import Axis
from ..view.controls import Choice, Data, Slider
from ..view.dataset import Dataset
from ..view.layout import plane
from ..view.panel import Box, Panel
from ..view.picture import label_distances
from ..view.style import GREY, TEXT, shortened, width
from ..words import N_, said

FAITHFUL = Dataset(
    N_("Old Faithful"),
    datasets.standardise(datasets.faithful()),
    (N_("eruption length (standardised)"), N_("wait (standardised)")),
)
BLOBS = Dataset(N_("five blobs"), datasets.blobs()[0])
UNIFORM = Dataset(N_("no clusters"), datasets.uniform())

# The library's starts: each one's name in code, and its name in pictures and menus.
STARTS = {
    "random points": N_("random points"),
    "random partition": N_("random partition"),
    "farthest first": N_("farthest first"),
    "plain k-means++": N_("plain k-means++"),
    "k-means++": N_("greedy k-means++"),
}


def points() -> Array:
    """Old Faithful, standardised. It is shared, and so read-only."""
    return FAITHFUL.X


def data_plane(panel: Panel, data: Dataset = FAITHFUL, pad: float = 0.06) -> None:
    """Limits and labels for a data set."""
    plane(panel, data.X, pad=pad, ticks=5)
    left, top, across, down = panel.box
    if (short := label_distances(panel)[1] + TEXT - left) > 0:  # long ticks need a wider margin
        panel.box = Box(left + short + 1, top, across - short - 1, down)
        plane(panel, data.X, pad=pad, ticks=5)
    panel.x = named(panel.x, data.labels[0], panel.box.width)
    panel.y = named(panel.y, data.labels[1], down + 40)


def named(axis: Axis, name: str, room: float) -> Axis:
    """So far its label is any factor common to its ticks. The name gets what room that leaves."""
    factor = axis.label and f" {axis.label}"
    return replace(axis, label=shortened(said(name), room - width(factor, TEXT)) + factor)


def highlight(chart: Panel, k: int) -> None:
    """Shade this K in a chart of scores."""
    chart.vline(k, color=(GREY, 0.2), lw=14, ls="-")


def data_choice(default: str = "Old Faithful") -> Data:
    return Data(FAITHFUL, BLOBS, UNIFORM, default=default)


def init_choice(default: str = "k-means++") -> Choice:
    return Choice(N_("start"), STARTS, default, shown=STARTS)


def k_slider(default: int, low: int = 1, high: int = 8) -> Slider:
    return Slider("k", range(low, high + 1), default)


def k_for_data(default: int, low: int = 1, high: int = 8) -> Callable[[Dataset], Slider]:
    """A `k_slider` that stops at the number of distinct points."""
    return lambda data: k_slider(min(default, data.distinct), low, min(high, data.distinct))


def seed_slider(default: int = 0) -> Slider:
    return Slider(N_("seed"), range(20), default)
