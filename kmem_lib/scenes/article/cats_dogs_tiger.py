"""The synthetic pets, clustered two ways, and the tiger that has to join them."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ...view.artists import Label
from ...view.layout import plane, row
from ...view.marks import Panel
from ...view.scene import scene
from ...view.style import FAINT, GREY, SMALL
from ..latent_variables.animals import VIEW, animals, describe, fitted

BY_COAT, BY_SPECIES = 0.7, 0.3  # weights on tone


def backdrop(figure: Figure) -> list[Axes]:
    """The pets fill a square, and the tiger needs more room to their left."""
    (x0, y0), (x1, y1) = VIEW
    axes = row(figure, 2 * x1, x1 - x0, left=0.45, right=0.1, bottom=0.4, gap=0.2)
    for ax, corner in zip(axes, ((-x1, y0), (x0, y0)), strict=True):
        plane(ax, np.array([corner, (x1, y1)]), pad=0)
        ax.set_xlabel("broad  ←  head shape  →  long")
        ax.spines[:].set_color(FAINT)
    axes[0].set_ylabel("pale  ←  coat tone  →  dark")
    axes[1].text(
        0.012, 0.015, "Synthetic faces", transform=axes[1].transAxes, size=SMALL, color=GREY
    )
    return axes


@scene(backdrop, size=(9.6, 4.6))
def cats_dogs_tiger(left: Panel, right: Panel) -> None:
    """Synthetic cats and dogs fall into two clusters, by coat or by species, according to how
    distance is measured. K-means has no names for its clusters and cannot answer “neither”, so a
    tiger joins the cats."""
    for panel, weight, tiger in (left, BY_COAT, False), (right, BY_SPECIES, True):
        zoo, *unused = (Panel(panel.ax) for _ in range(3))
        animals.frame(zoo, *unused, **animals(weight=weight, tiger=tiger).values)
        panel.marks += [m for m in zoo.marks if not (isinstance(m, Label) and m.words in zoo.words)]
        first, second = (describe(fitted(weight).labels == j) for j in range(2))
        panel.title(
            f"Distance: {1 - weight:.0%} shape, {weight:.0%} tone\n1 is the {first}, 2 the {second}"
        )
