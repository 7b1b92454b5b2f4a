"""Soft K-means hardens into K-means as σ falls."""

from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from ...core import Array
from ...core.loop import Algorithm, alternate
from ...core.mixture import Mixture
from ...fitting.fits import SOFT_KMEANS, kmeans, per_point
from ...numerics.distances import squared_distances
from ...view.axis import Scale
from ...view.controls import Point, Slider, sigma_slider
from ...view.dataset import Dataset
from ...view.layout import Page, chart, row
from ...view.panel import Panel
from ...view.scene import scene
from ...view.style import GREY, INK, TEXT, blend, colour, number, shape, stiffness
from ...words import N_, _
from .. import common
from .sigma_axis import sigma_chart

HIGH, LOW, MOST = 1.0, 0.03, 5
SURE = 0.99
STAR = -1.1, 0.05  # where it starts
# A scale on which both a wide gap and a narrow one can be seen
SIGNED_ROOT = Scale(lambda y: np.sign(y) * np.sqrt(np.abs(y)), lambda y: y * np.abs(y))


def soft_cost(X: Array, means: Array, sigmas: ArrayLike) -> Array:
    """F = −2σ² Σₙ ln Σₖ exp(−ℓₙₖ²/2σ²) at each σ, as J less what the farther means take off."""
    squares, scale = squared_distances(X, means).T, 2 * np.square(sigmas)
    nearest = squares.min(axis=0)
    terms = np.exp(np.multiply.outer(-1 / scale, squares - nearest))
    F: Array = nearest.sum() - scale * np.log(terms.sum(axis=-2)).sum(axis=-1)
    return F


@lru_cache(maxsize=8)
def sigmas(data: Dataset) -> Slider:
    opening = 0.4 if data.is_own else 0.8
    return sigma_slider(HIGH * data.scale, LOW * data.scale, opening * data.scale, stops=36)


def star(data: Dataset) -> Point:
    """In the reader's data it starts on the point that is nearest to the middle."""
    label, hint = N_("the star"), N_("Drag the star.")
    if not data.is_own:
        return Point(label, STAR, x=(-2, 2), y=(-2, 1.9), hint=hint)
    middle = data.X[squared_distances(data.X, data.X.mean(axis=0)[None]).argmin()]
    return Point(label, tuple(middle.tolist()), **data.reach, hint=hint)


@lru_cache(maxsize=1024)
def fitted(
    data: Dataset, k: int, init: str, sigma: float, algorithm: Algorithm[Mixture]
) -> Mixture:
    """Soft K-means, started from the fit at the next stiffer rung so that colours never swap.

    The stiffest rung starts where Lloyd's algorithm ends, with the means numbered from the left.
    """
    X, rungs = data.X, sigmas(data).values[::-4]  # every fourth stop
    if stiffer := [rung for rung in rungs if rung < sigma]:
        means = fitted(data, k, init, max(stiffer), algorithm).means
    else:
        means = kmeans(X, k, init=init).means
        means = means[means[:, 0].argsort()]
    start = Mixture.spherical(means, sigma)
    history = alternate(X, start, algorithm, max_iter=200, small=per_point(1e-6, len(X)))[0]
    return history[-1].model


def backdrop(page: Page, data: Dataset) -> list[Panel]:
    plane, bars, sandwich = row(page, 1.75, 0.85, 1.2, gap=0.85)
    common.data_plane(plane, data)
    chart(bars, (0, 1), (0, 1.1), "", _("responsibility γ"), xticks=[], yticks=[0, 0.5, 1])
    bars.text((0.5, 0), _("cluster"), (0, -23), relative=True, va="top", size=TEXT)
    high, low = max(sigmas(data).values), min(sigmas(data).values)
    depth = 2 * high**2 * len(data.X) * np.log(MOST)  # the floor at its lowest
    ticks = [-float(f"{share * depth:.0e}") for share in (0, 0.01, 0.1, 0.3, 0.9)]
    limits = -1.036 * depth, 0.0145 * depth
    sigma_chart(sandwich, high, low, limits, "F − J", yticks=ticks, yscale=SIGNED_ROOT)
    return [plane, bars, sandwich]


@scene(
    backdrop,
    main=("sigma", "k"),
    presets={
        N_("soft"): {"sigma": HIGH},
        N_("nearly hard"): {"sigma": 0.3},
        N_("K-means"): {"sigma": LOW},
        N_("Old Faithful"): {"data": "Old Faithful", "k": 2, "sigma": 0.8, "point": (-0.9, 0.4)},
    },
    sigma=sigmas,
    k=lambda data: common.k_slider(3 if data.is_own else 5, 2, min(MOST, data.distinct)),
    init=common.init_choice(),
    data=common.data_choice("five blobs"),
    point=star,
)
def stiffen(
    plane: Panel,
    bars: Panel,
    sandwich: Panel,
    sigma: float,
    k: int,
    init: str,
    data: Dataset,
    point: tuple[float, float],
    algorithm: Algorithm[Mixture] = SOFT_KMEANS,
) -> None:
    """As σ falls, blended colours harden into cells, a point goes to its nearest mean, and the
    soft cost F rises to J."""
    X, model = data.X, fitted(data, k, init, sigma, algorithm)
    q, gamma = draw_blend(plane, X, model, algorithm, point)
    plane.handle("point", point)
    sure = np.count_nonzero(q.max(axis=1) > SURE)
    count = _("{sure} of {n} points have a γ > {level}").format(sure=sure, n=len(X), level=SURE)
    plane.title(f"{stiffness(sigma)}\n{count}")

    draw_shares(bars, gamma)
    draw_sandwich(sandwich, data, model.means, sigma)


def draw_blend(
    plane: Panel, X: Array, model: Mixture, algorithm: Algorithm[Mixture], star: ArrayLike
) -> tuple[Array, Array]:
    """Colour the plane, the points and the star by γ. Returns the points' γ, and the star's."""

    def share(places: Array) -> Array:
        return algorithm.assign(places, model)[0]

    q, gamma = share(X), share(np.array([star]))
    plane.field(share, tint=0.3, n=90)
    plane.cells(model.means, fill=0)
    plane.soft_points(X, q)
    plane.centres(model.means)
    plane.markers(star, "*", 20, clip=False, color=blend(gamma)[0], mec=INK)
    return q, gamma[0]


def draw_shares(bars: Panel, gamma: Array) -> None:
    k = len(gamma)
    places = (np.arange(k) + 0.5) / k
    bars.bars(places, gamma, 0.8 / k, facecolor=[colour(j) for j in range(k)])
    for j, (x, height) in enumerate(zip(places, gamma, strict=True)):
        bars.markers((x, -0.05), shape(j), 10, clip=False, color=colour(j), mec=INK)
        if k <= 3 or j == gamma.argmax():  # more numbers would collide
            bars.text((x, height), f"{height:.2f}", (0, 8))
    bars.title(_("The star's shares"))


def draw_sandwich(sandwich: Panel, data: Dataset, means: Array, sigma: float) -> None:
    """F against σ with the means held where they are on screen, between its two bounds."""
    X, along = data.X, np.array(sigmas(data).values)
    J, F = squared_distances(X, means).min(axis=1).sum(), float(soft_cost(X, means, sigma))
    floor = -2 * along**2 * len(X) * np.log(len(means))
    sandwich.band(along, floor, 0, alpha=0.6)
    sandwich.line(along, floor, color=GREY, lw=1.2)
    sandwich.hline(0, ls="-")
    sandwich.line(along, soft_cost(X, means, along) - J)
    sandwich.markers((sigma, F - J), size=10, clip=False, mec="white")
    sandwich.text((along[0], 0), _("upper bound: J"), (7, 12), ha="left")
    level = sandwich.ylim[0] / 5
    place = np.interp(level, floor, along), level
    sandwich.text(place, _("lower bound:\nJ − 2σ²N ln K"), (5, -14), ha="left")
    words = "F = {F}\nJ = {J}" if data.is_own else _("At these means\nF = {F}, J = {J}")
    sandwich.title(words.format(F=number(F), J=number(J)))  # the reader's numbers may be long
