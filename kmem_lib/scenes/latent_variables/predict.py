"""A new point gets its cluster from its distances to the fitted centres."""

from functools import lru_cache

import numpy as np

from ...data.datasets import faithful
from ...fitting.result import Fit
from ...methods.search import best_kmeans
from ...view.controls import Data, Point
from ...view.dataset import Dataset
from ...view.layout import Page, chart, row
from ...view.panel import Panel
from ...view.scene import scene
from ...view.style import ALERT, INK, SMALL, colour, number, shape, significant, subscript, width
from ...words import N_, _
from .. import common

MOST = 5
MINUTES = faithful()


@lru_cache(maxsize=16)
def fitted(data: Dataset, k: int) -> Fit:
    return best_kmeans(data.X, k)


def star(data: Dataset) -> Point:
    """Among a reader's points, it can go about as far as the plane does."""
    label, hint = N_("the star"), N_("Drag the star.")
    if not data.is_own:
        return Point(label, (-0.2, 0.9), x=(-2.4, 2.4), y=(-1.9, 1.7), hint=hint)
    low, high = data.X.min(axis=0), data.X.max(axis=0)
    return Point(label, tuple(low + (0.45, 0.75) * (high - low)), **data.reach, hint=hint)


def backdrop(page: Page, data: Dataset) -> list[Panel]:
    plane, bars = row(page, 1.25, 1)
    common.data_plane(plane, data)
    farthest = max(np.linalg.norm(data.X - corner, axis=1).max() for corner in star(data).values)
    top = 1.4 * farthest if data.is_own else 6.6  # with room for words above the tallest bar
    chart(bars, (0.4, MOST + 0.6), (0, top), "", _("distance ℓ to each centre"), xticks=[])
    return [plane, bars]


@scene(
    backdrop,
    main=("k",),
    presets={
        N_("a clear case"): {"point": (1.5, 0.1)},
        N_("a close call"): {"point": (-0.33, -0.22)},
        N_("like nothing seen"): {"point": (2.0, -1.8)},
    },
    k=common.k_for_data(2, 2, MOST),
    data=Data(common.FAITHFUL),
    point=star,
)
def predict(plane: Panel, bars: Panel, k: int, data: Dataset, point: tuple[float, float]) -> None:
    """A new point, the star, joins the cluster whose centre is nearest, even if it is far from
    every centre."""
    fit = fitted(data, k)
    distances = np.linalg.norm(fit.means - point, axis=1)
    winner = int(distances.argmin())
    plane.cells(fit.means)
    plane.points(data.X, fit.labels, alpha=0.45)
    plane.segments(point, fit.means, lw=1.4, ls="--")
    plane.segments(point, fit.means[winner], color=INK, lw=2.5)
    plane.centres(fit.means)
    plane.markers(point, "*", 20, clip=False, color=colour(winner), mec=INK)
    plane.handle("point", point)
    plane.title(describe(data, point))

    fills = [(colour(j), 1 if j == winner else 0.35) for j in range(k)]
    bars.bars(np.arange(k) + 1, distances, facecolor=fills)
    for j, distance in enumerate(distances):
        weight = "bold" if j == winner else "normal"
        words = significant(distance).replace("×", "\n×") if data.is_own else f"{distance:.2f}"
        size = min(SMALL, 44 / max(width(line, 1) for line in words.splitlines()))  # a bar's room
        bars.text((j + 1, distance), words, (0, 3), va="bottom", size=size, weight=weight)
        below = (j + 1, -0.053 * bars.ylim[1])
        bars.markers(below, shape(j), 10, clip=False, color=colour(j), mec=INK)
        bars.text(below, f"ℓ{subscript(j + 1)}", (0, -16), weight=weight)
    words = _("{distance} is the smallest,\nso it joins cluster {cluster}")
    bars.title(words.format(distance=f"ℓ{subscript(winner + 1)}", cluster=winner + 1))
    if distances[winner] > np.linalg.norm(fit.means[fit.labels] - data.X, axis=1).max():
        words = (
            _("All {n} points shown lie\ncloser than this to a centre")
            if data.is_own
            else _("All {n} real eruptions lie\ncloser than this to a centre")
        )
        warning = words.format(n=len(data.X))
        bars.text((0.04, 0.99), warning, relative=True, ha="left", va="top", color=ALERT)


def describe(data: Dataset, point: tuple[float, float]) -> str:
    if data.is_own:
        x, y = (number(coordinate, 2) for coordinate in point)
        return _("A new point arrives\nat ({x}, {y})").format(x=x, y=y)
    length, wait = MINUTES.mean(axis=0) + point * MINUTES.std(axis=0)
    words = _("A new eruption lasts {length:.1f} minutes,\nand the wait after it is {wait:.0f}")
    return words.format(length=length, wait=wait)
