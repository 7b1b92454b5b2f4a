"""How often each kind of start leads Lloyd to the lowest J."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from ...core import Array
from ...data.datasets import gaussians
from ...fitting.fits import kmeans
from ...fitting.result import Fit
from ...methods.search import best_kmeans
from ...view import layout
from ...view.controls import Choice, Data, Slider
from ...view.dataset import Dataset
from ...view.panel import Panel
from ...view.scene import scene
from ...view.style import FAINT, GREY, INK, PAPER, number
from ...words import N_, _, said
from .. import common
from ..common import STARTS

MOST_STARTS = 40
NEAR = 1.01  # a run succeeds if its J is within this factor of the best
FAR = 7  # a worse run is drawn at this factor
EDGES = NEAR * (FAR / NEAR) ** (np.arange(-1, 28) / 26.9)  # the successes, then equal ratios
COUNTS = 0.55  # the axis starts here, to leave room for a count beside each bar of successes
HEADINGS = (
    N_("Worst run from random points"),
    N_("Worst run from random partition"),
    N_("Worst run from farthest first"),
    N_("Worst run from plain k-means++"),
    N_("Worst run from greedy k-means++"),
)

# Eight blobs of unequal size, and three strays.
BLOBS = [(-3, -2), (-3, 0.2), (-2, 2.5), (-0.5, -2.5), (0, 0), (1, 2.6), (2.4, -1.8), (3, 0.8)]
STRAYS = [(-4.6, 3.8), (4.4, -3.9), (4.5, 3.6)]
EIGHT_BLOBS = Dataset(
    N_("eight blobs"),
    np.vstack([gaussians(BLOBS, 0.33, [40, 20, 20, 20, 40, 20, 20, 20], seed=1)[0], STRAYS]),
)


@lru_cache(maxsize=64)
def run(data: Dataset, k: int, init: str, seed: int) -> Fit:
    return kmeans(data.X, k, init=init, seed=seed)


@lru_cache(maxsize=32)
def searched(data: Dataset, k: int) -> float:
    return best_kmeans(data.X, k).cost


@lru_cache(maxsize=32)
def record(data: Dataset, k: int) -> list[list[float]]:
    """For each seed tried so far, the final J from each kind of start. The frame fills it in."""
    return []


def k_slider(data: Dataset) -> Slider:
    """With a centre for every point the best J would be 0, and nothing could be divided by it."""
    most = min(10, data.distinct - 1)
    return common.k_slider(min(8, most), 2 if data.is_own else 5, most)


def backdrop(page: layout.Page, data: Dataset) -> list[Panel]:
    left, gap = 0.75 if data.is_own else 0.2, 0.2 if page.narrow else 1.9
    plane, rows = layout.row(page, 1, 1.1, left=left, gap=gap)
    if data.is_own:
        common.data_plane(plane, data)
    else:
        layout.plane(plane, data.X)

    names = {len(STARTS) - 0.7 - i: name for i, name in enumerate(STARTS.values())}
    ticks = {ratio: f"{ratio:g}" for ratio in (1, 1.5, 2, 3, 4)} | {FAR: f"≥ {FAR}"}
    span, label = (COUNTS, EDGES[-1]), _("final J ÷ best known J")
    beside = {} if page.narrow else names
    layout.chart(
        rows, span, (0, len(STARTS)), label, log="x", xticks=ticks, yticks=beside, sides="bottom"
    )
    rows.lines([[(x, base) for x in span] for base in range(len(STARTS))], color=FAINT)
    for height, name in names.items() if page.narrow else ():
        rows.text((COUNTS, height + 0.4), name, ha="left")
    return [plane, rows]


@scene(
    backdrop,
    main=("starts", "k"),
    presets={
        N_("one try each"): {"starts": 1},
        N_("ten tries"): {"starts": 10},
        N_("chasing strays"): {"init": "farthest first"},
    },
    size=(9.6, 4.6),
    k=k_slider,
    starts=Slider(N_("starts"), (1, 2, 3, 5, 10, 15, 20, 30, MOST_STARTS), MOST_STARTS),
    init=Choice(N_("show"), STARTS, shown=STARTS),
    data=Data(EIGHT_BLOBS),
)
def restarts(
    plane: Panel, rows: Panel, k: int, starts: int, init: str, data: Dataset
) -> Iterator[None]:
    """Histograms of the J at which Lloyd ends, for five kinds of start, beside the worst run of
    one kind.
    """
    J = record(data, k)
    while (seed := len(J)) < MOST_STARTS:
        J.append([kmeans(data.X, k, init=name, seed=seed).cost for name in STARTS])
        plane.points(data.X, size=4.5)
        plane.title(_("Trying seed {seed} of {n}").format(seed=len(J), n=MOST_STARTS))
        draw_histograms(rows, np.divide(J[:starts], np.min(J)).T)
        yield
        for drawn in plane.marks, plane.words, rows.marks:
            drawn.clear()

    ratios = np.divide(J[:starts], min(searched(data, k), np.min(J))).T
    kind = list(STARTS).index(init)
    worst, ratio = run(data, k, init, int(ratios[kind].argmax())), ratios[kind].max()
    plane.cells(worst.means)
    plane.points(data.X, worst.labels, size=4.5)
    plane.trails([past.model.means for past in worst.history[::2]])
    plane.centres(worst.means, size=10)
    verdict = _("J is {ratio} × the best known").format(ratio=number(ratio, 2))
    plane.title(f"{said(HEADINGS[kind])}\n{verdict}")

    draw_histograms(rows, ratios)
    rows.markers((min(ratio, FAR), len(STARTS) - 0.75 - kind), "v", 8, mfc=PAPER)
    rows.title(_("Where the runs end (▽: the one shown)\nCounts: runs within 1% of the best"))


def draw_histograms(rows: Panel, ratios: Array) -> None:
    """One for each kind of start, from the top down. `ratios` is (kinds of start, seeds)."""
    counts = np.array([np.histogram(each.clip(max=FAR), EDGES)[0] for each in ratios])
    tallest = 0.55 if rows.page.narrow else 0.9  # narrow, a name goes above
    bases, bins = np.nonzero(counts[::-1])
    heights = tallest * counts[::-1][bases, bins] / counts.max()
    left, right, tops = EDGES[bins], EDGES[bins + 1], bases + heights
    bars = np.transpose([(left, bases), (right, bases), (right, tops), (left, tops)], (2, 0, 1))
    rows.polygons(bars, facecolor=[(GREY, 0.6) if i else INK for i in bins])
    for i, successes in enumerate(counts[:, 0]):
        words = _("{successes} of {n}").format(successes=successes, n=ratios.shape[1])
        rows.text((EDGES[0], len(STARTS) - 0.7 - i), words, (-5, 0), ha="right")
