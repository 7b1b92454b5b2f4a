"""Two Gaussians on a line, with a shared σ and unequal weights."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from ...core import Array
from ...core.mixture import Mixture, log_joint
from ...core.steps import assign_soft
from ...view.controls import Slider, sigma_slider
from ...view.layout import chart, row
from ...view.marks import Panel
from ...view.scene import scene
from ...view.style import ALERT, FAINT, GREY, SMALL, colour, shape, signed, stiffness, subscript
from .parts import sigma_chart

HIGH, LOW = 0.7, 0.03
SIGMAS = np.geomspace(HIGH, LOW, 50)
MEANS = np.array([[0.0], [1.0]])
ENDS, TALLEST = (-1.1, 2.1), 1.5
LINE = np.linspace(*ENDS, 641)


def boundary(sigma: ArrayLike, weight: float) -> Array:
    """The x at which γ₁ = γ₂, for means 0 and 1."""
    place: Array = 0.5 + np.square(sigma) * np.log(weight / (1 - weight))
    return place


def backdrop(figure: Figure) -> list[Axes]:
    [densities] = row(figure, 1, right=4, bottom=2.2)
    [shares] = row(figure, 1, right=4, top=2.2)
    [drift] = row(figure, 1, left=6.5)
    chart(densities, ENDS, (0, TALLEST), "", "π × density", xticks=[], yticks=[0, 1])
    chart(shares, ENDS, (-0.05, 1.05), "x", "γ", xticks=[-1, 0, 0.5, 1, 2], yticks=[0, 0.5, 1])
    shares.set_xticklabels(["−1", "μ₁ = 0", "½", "μ₂ = 1", "2"])
    sigma_chart(drift, HIGH, LOW, ENDS, "boundary")
    shares.axvline(0.5, color=GREY, lw=1, ls=":")
    drift.axhline(0.5, color=GREY, lw=1, ls=":")
    drift.text(LOW, 0.35, "the midpoint,\nas in K-means", size=SMALL, ha="right", va="top")
    for weight in 0.05, 0.25, 0.75, 0.95:
        drift.plot(SIGMAS, boundary(SIGMAS, weight), color=FAINT, lw=1.2)
    for weight in 0.05, 0.95:
        drift.text(0.58, float(boundary(0.67, weight)), f"π₁ = {weight}", size=SMALL, color=GREY)
    return [densities, shares, drift]


@scene(
    backdrop,
    main=("sigma", "weight"),
    presets={
        "the weights rule": {"sigma": HIGH},
        "distance rules": {"sigma": 0.06},
        "equal weights": {"weight": 0.5},
    },
    sigma=sigma_slider(HIGH, LOW, 0.35),
    weight=Slider("weight π₁", np.arange(1, 20) / 20, 0.9),
)
def one_dimension(
    densities: Panel, shares: Panel, drift: Panel, sigma: float, weight: float
) -> None:
    """As σ falls, two densities sharpen to spikes and γ becomes a step at the midpoint of their
    means, whatever the weights."""
    model = Mixture.spherical(MEANS, sigma, np.array([weight, 1 - weight]))
    joint, gamma = np.exp(log_joint(LINE[:, None], model)), assign_soft(LINE[:, None], model)[0]
    edge = float(boundary(sigma, weight))
    for panel in densities, shares:
        panel.vline(edge, color=ALERT)
    for k, side in enumerate((-1, 1)):
        densities.band(LINE, 0, joint[:, k], facecolor=(colour(k), 0.2))
        densities.line(LINE, joint[:, k], color=colour(k))
        label = f"π{subscript(k + 1)} = {model.weights[k]:.2f}"
        densities.text((0.5 + 1.2 * side, 1.25), label, backed=True, color=colour(k), weight="bold")
        shares.line(LINE, gamma[:, k], color=colour(k), lw=2.5)
        end = 20 if k == 0 else -21
        shares.markers((LINE[end], gamma[end, k]), shape(k), 9, clip=False, color=colour(k))
        shares.text((LINE[end], gamma[end, k]), f"γ{subscript(k + 1)}", (0, -14), backed=True)
    densities.title(
        f"{stiffness(sigma)}\nThe peaks reach {joint[:, 0].max():.2f} and {joint[:, 1].max():.2f}"
    )

    drift.line(SIGMAS, boundary(SIGMAS, weight), color=ALERT)
    drift.markers((sigma, edge), size=10, clip=False, color=ALERT, mec="white")
    drift.title(f"γ₁ = γ₂ at ½ + σ² ln(π₁/π₂)\n= {signed(edge, 3)}")
