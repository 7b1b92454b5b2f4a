"""One palette and one look for every picture."""

from typing import Any

import numpy as np
from matplotlib.colors import to_rgba_array

from ..core import Array

# Cluster k has colour k and shape k everywhere. These are Okabe and Ito's colours, with three of
# Paul Tol's before the yellow, which is faint on white. Both sets suit colour-blind readers.
COLOURS = (
    *("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00"),
    *("#332288", "#999933", "#882255", "#F0E442"),
)
SHAPES = ("o", "^", "s", "D", "v", "P", "X", "<", ">", "p")
RGB = to_rgba_array(COLOURS)[:, :3]

INK = "#222222"  # text, and whatever the reader should look at
GREY = "#767676"  # unlabelled points, and context
FAINT = "#D9D9D9"  # guides
ALERT = "#B3261E"  # a gap, an error or a failure

SIZE = (9.6, 4.2)  # inches: with its controls, this fits a 1280 × 720 slide
TEXT, SMALL = 13, 11.5  # points

RC: Any = {
    "font.size": TEXT,
    "text.color": INK,
    "text.parse_math": False,  # a $ is a dollar; write formulas in Unicode
    "figure.facecolor": "white",
    "axes.facecolor": "white",
    "axes.edgecolor": GREY,
    "axes.labelcolor": INK,
    "axes.labelsize": TEXT,
    "axes.titlesize": TEXT,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "xtick.color": GREY,
    "ytick.color": GREY,
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
    "xtick.labelsize": SMALL,
    "ytick.labelsize": SMALL,
    "svg.hashsalt": "kmem",  # or an SVG's ids differ on every run
    "pdf.fonttype": 42,
}


def colour(k: int) -> str:
    return COLOURS[k % len(COLOURS)]


def shape(k: int) -> str:
    """Past ten clusters the colours repeat, each time with another shape."""
    return SHAPES[(k + k // len(COLOURS)) % len(SHAPES)]


def blend(q: Array) -> Array:
    """The clusters' colours mixed in the proportions of each row of q: (N, K) to (N, 3)."""
    mixed: Array = (q @ RGB[np.arange(q.shape[1]) % len(RGB)]).clip(0, 1)
    return mixed


def subscript(n: int) -> str:
    return str(n).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))


def stiffness(sigma: float) -> str:
    return f"σ = {sigma:.3g}, β = {1 / sigma:.3g}"


def signed(value: float, places: int = 1) -> str:
    """A number with a true minus sign, and never −0."""
    return f"{value:z.{places}f}".replace("-", "−")
