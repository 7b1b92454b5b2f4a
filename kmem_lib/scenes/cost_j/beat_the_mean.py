"""With the labels held fixed, try to place the centres better than the update does."""

from functools import cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ...core import Array
from ...data.datasets import gaussians
from ...view import layout
from ...view.controls import Choice, Point, Slider
from ...view.marks import Panel
from ...view.scene import scene
from ...view.style import ALERT, GREY, INK, colour

# For each cost: the power of the distance, its name, what minimises it, and the height of its chart
COSTS = {
    "squared distance": (2, "J = Σ ℓ²", "means", 300),
    "plain distance": (1, "Σ ℓ", "medians", 100),
}
REACH = {"x": (-4.5, 4.5), "y": (-3.0, 3.0)}

# Two lopsided clusters, each a core with a few stragglers, so that mean and median differ.
X, _parts = gaussians(
    [(-2.8, -1.7), (-1.8, 1.9), (2.8, 1.7), (1.8, -1.9)], [[0.3], [0.5]] * 2, [13, 5] * 2, 3
)
LABELS = _parts // 2
CLUSTERS = np.split(X, 2)


def median(points: Array) -> Array:
    """The place with the least summed distance: a mean, reweighted by 1/ℓ until it settles."""
    place: Array = points.mean(axis=0)
    for _ in range(200):
        distances = np.linalg.norm(points - place, axis=1)
        place = np.average(points, axis=0, weights=1 / np.maximum(distances, 1e-12))
    return place


@cache
def rivals() -> dict[str, Array]:
    return {
        "means": np.array([points.mean(axis=0) for points in CLUSTERS]),
        "medians": np.array([median(points) for points in CLUSTERS]),
    }


def total(centres: Array, power: int) -> float:
    return float((np.linalg.norm(X - centres[LABELS], axis=1) ** power).sum())


def backdrop(figure: Figure, cost: str) -> list[Axes]:
    plane, bars = layout.row(figure, 1.5, 1)
    layout.plane(plane, np.column_stack([REACH["x"], REACH["y"]]), "x₁", "x₂", pad=0.01)
    _, name, _, top = COSTS[cost]
    layout.chart(bars, (-0.6, 2.6), (0, top), "", name)
    bars.set_xticks(range(3), ["your\ncentres", *(f"the\n{rival}" for rival in rivals())])
    return [plane, bars]


@scene(
    backdrop,
    main=("update", "cost"),
    presets={
        "a near miss": {"first": (-1.9, -0.5), "second": (1.8, 0.4)},
        "the update wins": {"update": 1.0},
        "plain distance": {"update": 1.0, "cost": "plain distance"},
    },
    update=Slider("run the update", np.linspace(0, 1, 21), 0.0, "{:.0%}".format),
    cost=Choice("cost", COSTS),
    first=Point("centre 1", (-0.9, -1.0), **REACH),
    second=Point("centre 2", (0.9, 1.4), **REACH),
)
def beat_the_mean(
    plane: Panel,
    bars: Panel,
    update: float,
    cost: str,
    first: tuple[float, float],
    second: tuple[float, float],
) -> None:
    """With the labels fixed, no centres beat the means on squared distance, and none beat the
    medians on plain distance.
    """
    power, name, winner, top = COSTS[cost]
    placed, best = np.array([first, second]), rivals()[winner]
    centres = placed + update * (best - placed)
    for k, centre in enumerate(centres):
        plane.segments(CLUSTERS[k], centre, color=colour(k), alpha=0.5, lw=1)
    plane.points(X, LABELS, size=7)
    for word, (left, right) in zip(("mean", "median"), rivals().values(), strict=True):
        plane.text(left, word, (-12, 8), ha="right")
        plane.text(right, word, (12, -8), ha="left")
    plane.trails([placed, centres])
    plane.centres(centres)
    plane.markers(rivals()["means"], "+", 10, mew=2)
    plane.markers(rivals()["medians"], "x", 10, mew=2)
    plane.handle("first", first)
    plane.handle("second", second)
    plane.title("The ringed centres are yours to place\n+ marks a mean, and × a median")

    totals = np.array([total(places, power) for places in (centres, *rivals().values())])
    least, heights = total(best, power), np.minimum(totals, 0.9 * top)
    bars.bars(range(3), heights, 0.7, facecolor=ALERT)
    bars.bars(range(3), least, 0.7, facecolor=GREY)
    bars.hline(least, color=INK)
    for i, (value, height) in enumerate(zip(totals, heights, strict=True)):
        bars.text((i, height), f"{value:.1f}{' ↑' if value > height else ''}", (0, 9))
    excess = totals[0] - least
    verdict = f"beat you by {excess:.2f}" if excess >= 0.005 else "tie with you"
    bars.title(f"{name} = {totals[0]:.2f}\nThe {winner} {verdict}")
