"""A mixture's own wrong objective: the likelihood has no maximum."""

from functools import lru_cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ...core import Array
from ...core.mixture import Mixture, log_density, log_joint
from ...view.controls import Choice, Point, Slider
from ...view.layout import chart, row
from ...view.marks import Panel
from ...view.scene import scene
from ...view.style import ALERT, GREY, INK, SMALL, colour

X = np.arange(4.0)[:, None]
INTENDED = Mixture.spherical(np.array([[0.5], [2.5]]), 0.5)  # the pairs {0, 1} and {2, 3}
WIDTHS = np.geomspace(1, 1e-12, 49)
FLOORS = {"none": 0, "floor at 0.001": 0.001, "floor at 0.3": 0.3, "shared σ": 0}
LOWEST = -15  # of the chart


def model(mean: float, s: float, guard: str) -> Mixture:
    """½ N(mean, s²) + ½ N(2, 1), unless the guard holds s up or gives it to both components."""
    sds = max(s, FLOORS[guard]), s if guard == "shared σ" else 1
    return Mixture.spherical(np.array([[mean], [2.0]]), sds)


def log_likelihood(mixture: Mixture) -> float:
    return float(log_density(X, mixture).sum())


@lru_cache(maxsize=256)
def curve(mean: float, guard: str) -> Array:
    """ln L at each of the widths, cut off just below the chart."""
    return np.maximum([log_likelihood(model(mean, s, guard)) for s in WIDTHS], 2 * LOWEST)


def backdrop(figure: Figure) -> list[Axes]:
    density, climb = row(figure, 1, 1, bottom=1.05, right=0.35)
    chart(density, (-1, 4.5), (-0.08, 1), "x", "πₖ × density", xticks=range(4))
    chart(climb, (2, 5e-13), (LOWEST, 25), "width s, narrowing →", "ln L", log="x")
    climb.set_xticks([1, 1e-3, 1e-6, 1e-9, 1e-12], ["1", "10⁻³", "10⁻⁶", "10⁻⁹", "10⁻¹²"])
    level = log_likelihood(INTENDED)
    climb.axhline(level, color=GREY, ls="--", lw=1.2)
    climb.text(1e-12, level + 0.8, "intended: two pairs", ha="right", size=SMALL)
    return [density, climb]


@scene(
    backdrop,
    main=("s", "guard"),
    presets={
        "healthy": {"s": 1},
        "runaway": {"s": 1e-12},
        "floor": {"s": 1e-12, "guard": "floor at 0.3"},
        "shared σ": {"s": 0.316, "guard": "shared σ"},
    },
    s=Slider("width s", [float(f"{s:.3g}") for s in WIDTHS], 0.01),
    guard=Choice("guard", FLOORS),
    centre=Point("μ₁", (0, 0.7), x=(-0.5, 3.5), y=(0.7, 0.7)),
)
def collapse(
    density: Panel, climb: Panel, s: float, guard: str, centre: tuple[float, float]
) -> None:
    """One of two Gaussians narrows. On a data point, and unguarded, its likelihood has no limit."""
    mean = round(centre[0] * 10) / 10  # in tenths, so that a drag can land exactly on a point
    now = model(mean, s, guard)
    sds = np.sqrt(now.spread)
    for k in (1, 0):
        x = now.means[k] + sds[k] * np.linspace(-5, 5, 101)
        height = np.exp(log_joint(x[:, None], now)[:, k]).clip(max=2)
        density.band(x, 0, height, facecolor=(colour(k), 0.2))
        density.line(x, height, color=colour(k), ls=("-", "--")[k])
        density.segments((x[50], 0), (x[50], height[50]), color=colour(k), lw=1.5)
    density.markers(np.c_[X, 0 * X], size=9)
    density.markers((mean, centre[1]), color=colour(0), mec=INK)
    density.handle("centre", (mean, centre[1]))
    density.text((mean, centre[1]), "μ₁", (18, 0), ha="left")
    peak = 0.5 / (sds[0] * np.sqrt(2 * np.pi))
    setting = f"μ₁ = {mean:g}, widths {sds[0]:.3g} and {sds[1]:.3g}"
    density.title(f"{setting}\nPeak height at μ₁: {peak:.3g}".replace("-", "−"))

    found, intended = round(log_likelihood(now), 3), round(log_likelihood(INTENDED), 3)
    if guard != "none":
        unguarded = curve(mean, "none")
        climb.line(WIDTHS, unguarded, color=GREY, ls=":")
        climb.text((WIDTHS[-11], unguarded[-11]), "no guard", (0, -11), ha="left", color=GREY)
    climb.line(WIDTHS, curve(mean, guard), color=colour(0))
    climb.markers((s, max(found, LOWEST)), "o" if found >= LOWEST else "v", 9, clip=False)
    shown = f"{found:.3f}" if found > -1e4 else f"{found:.3g}"
    climb.title(f"ln L = {shown}\nln L(intended) = {intended:.3f}".replace("-", "−"))
    if found > intended:
        words = "Wrong objective: the likelihood rates this above the intended two pairs"
    else:
        words = "No failure here: the likelihood rates this below the intended two pairs"
    density.footer(words, 52, color=ALERT if found > intended else INK)
