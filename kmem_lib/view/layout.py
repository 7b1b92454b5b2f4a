"""Parts for a backdrop. Margins are fixed, in inches, so that nothing moves between frames."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, NullLocator, StrMethodFormatter

from ..core import Array


def row(
    figure: Figure,
    *widths: float,
    left: float = 0.75,
    right: float = 0.2,
    top: float = 0.62,
    bottom: float = 0.62,
    gap: float = 0.9,
) -> list[Axes]:
    """Axes side by side, with these relative widths. `top` leaves room for two lines of title."""
    across, up = figure.get_size_inches()
    unit = (across - left - right - gap * (len(widths) - 1)) / sum(widths)
    axes = []
    for width in widths:
        box = left / across, bottom / up, width * unit / across, (up - top - bottom) / up
        axes.append(figure.add_axes(box))
        left += width * unit + gap
    return axes


def plane(ax: Axes, X: Array, xlabel: str = "", ylabel: str = "", pad: float = 0.06) -> None:
    """Equal aspect, with limits that hold all of X and fill the axes. No labels means no ticks."""
    low, high = np.min(X, axis=0), np.max(X, axis=0)
    box = np.array(ax.bbox.size)
    half = box * (((high - low) / box).max() or 1 / box.min()) * (0.5 + pad)
    (x0, y0), (x1, y1) = (low + high) / 2 - half, (low + high) / 2 + half
    chart(ax, (x0, x1), (y0, y1), xlabel, ylabel)
    ax.spines[:].set_visible(True)
    if not (xlabel or ylabel):
        ax.set(xticks=[], yticks=[])


def chart(
    ax: Axes,
    xlim: tuple[float, float],
    ylim: tuple[float, float],
    xlabel: str = "",
    ylabel: str = "",
    *,
    log: str = "",
    xticks: Sequence[float] | None = None,
    yticks: Sequence[float] | None = None,
) -> None:
    """Fixed limits and labels. `log` names the logarithmic axes: "x", "y" or "xy"."""
    for name, axis, ticks in (("x", ax.xaxis, xticks), ("y", ax.yaxis, yticks)):
        if name in log:
            ax.set(**{f"{name}scale": "log"})
            axis.set_major_formatter(StrMethodFormatter("{x:g}"))
            axis.set_minor_locator(NullLocator())
        else:
            axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
        if ticks is not None:
            axis.set_ticks(ticks)
    ax.set(xlim=xlim, ylim=ylim)
    ax.set_xlabel(xlabel)
    ax.set_ylabel(ylabel)
