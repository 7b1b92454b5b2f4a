"""The shapes that a clustering draws in the plane."""

import numpy as np

from ..core import Array


def voronoi(means: Array, corners: Array) -> list[Array]:
    """Each mean's cell: the polygon `corners`, less the far side of every bisector."""
    cells = []
    for k, (x, y) in enumerate(places := means.tolist()):
        cell = [] if [x, y] in places[:k] else corners.tolist()  # a tie goes to the first mean
        for u, v in places:
            sides = [(a - (x + u) / 2) * (u - x) + (b - (y + v) / 2) * (v - y) for a, b in cell]
            kept = []
            for i, (a, b) in enumerate(cell):
                if (sides[i - 1] > 0) != (sides[i] > 0):
                    t, (c, d) = sides[i] / (sides[i] - sides[i - 1]), cell[i - 1]
                    kept.append((a + t * (c - a), b + t * (d - b)))
                if sides[i] <= 0:
                    kept.append((a, b))
            cell = kept
        cells.append(np.reshape(cell, (-1, 2)))
    return cells


def ellipse(mean: Array, covariance: Array, sds: float) -> Array:
    """The outline that lies this many standard deviations from the mean, (65, 2)."""
    variances, directions = np.linalg.eigh(covariance)
    angles = np.linspace(0, 2 * np.pi, 65)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    outline: Array = mean + sds * (circle * np.sqrt(variances.clip(0))) @ directions.T
    return outline
