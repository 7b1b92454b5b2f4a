"""Data that defeats K-means. Each function returns the points and their intended labels.

A severity of 0 gives two round, equal, well-separated groups, and 1 the fault in full. The noise
is the same at every severity, so the points glide as the dial turns.
"""

import numpy as np

from ...core import Array
from ...data.datasets import gaussians

Labelled = tuple[Array, Array]


def noise(first: int = 100, second: int = 100) -> Labelled:
    """Two groups of standard normal points, less the few beyond 2.4 that would stray across."""
    pools = np.random.default_rng(0).standard_normal((2, 400, 2))
    a, b = (pool[np.hypot(*pool.T) < 2.4] for pool in pools)
    return np.r_[a[:first], b[:second]], np.repeat([0, 1], [first, second])


def apart(labels: Array, step: tuple[float, float]) -> Array:
    """The first group goes one step back, and the second one step on."""
    return np.outer(2 * labels - 1, step)


def elongation(severity: float) -> Labelled:
    """Both groups stretch along the diagonal, and grow thinner."""
    z, labels = noise()
    X = z * (1 + 4 * severity, 1 - 0.5 * severity) + apart(labels, (0, 2.6 - 0.6 * severity))
    return X @ np.array([(1, 1), (-1, 1)]) / np.sqrt(2), labels


def unequal_spread(severity: float) -> Labelled:
    """One group tightens and the other spreads until its fringe almost touches the first."""
    z, labels = noise()
    sds = np.array([1 - 0.7 * severity, 1 + 2 * severity])[labels, None]
    return sds * z + apart(labels, (2.5 + 0.6 * severity, 0)), labels


def imbalance(severity: float) -> Labelled:
    """300 points, split evenly at first and 294 to 6 at last."""
    few = round(150 * (6 / 150) ** severity)
    z, labels = noise(300 - few, few)
    return z + apart(labels, (2.4, 0)), labels


def units(severity: float) -> Labelled:
    """The coordinate that separates the groups is recorded in a unit up to ten times larger."""
    z, labels = noise()
    return (z + apart(labels, (0, 3))) * (1, 0.1**severity), labels


def outlier(severity: float) -> Labelled:
    """Two groups of 15, and one point of the second strays."""
    z, labels = noise(15, 15)
    X = z + apart(labels, (0, 2.6))
    X[-1] += severity * np.array([28, 14])
    return X, labels


def moons(severity: float) -> Labelled:
    """The groups bend into half circles and hook into each other."""
    z, labels = noise()
    angles = np.tile(np.linspace(0, np.pi, 100), 2)
    arcs = np.c_[5 * np.cos(angles) + 2.5, 5 * np.sin(angles) - 1.25]
    shape = (1 - severity) * np.array([2.5, 2.5]) + severity * arcs
    return (1 - 2 * labels)[:, None] * shape + 0.25**severity * z, labels


def rings(severity: float) -> Labelled:
    """The second group wraps round the first, which opens into a ring of its own."""
    z, labels = noise()
    turn = np.tile(np.linspace(-np.pi, np.pi, 100, endpoint=False), 2)
    angles, radii = turn * np.array([1, severity])[labels], np.array([2 * severity, 6])[labels]
    shape = radii[:, None] * np.c_[np.cos(angles), np.sin(angles)]
    return shape + (1 - 0.65 * severity) * z, labels


def two_cigars(length: float = 5.0, seed: int = 0) -> Labelled:
    """100 points round each of (0, ±1.5), with sd `length` along and 0.3 across."""
    return gaussians([(0, -1.5), (0, 1.5)], (length, 0.3), 100, seed)


def even() -> Labelled:
    """Eight tight groups of 20: the objective is right, and only the search can fail."""
    x, y = (0, 1.1, 2.3, 0.3, 1.4, 2.5, 0.9, 2.1), (0, 0.2, 0, 1.2, 1.3, 1.1, 2.3, 2.3)
    return gaussians(np.c_[x, y], 0.13, 20)


def lopsided() -> Labelled:
    """One group of 80, far from four tighter groups of 18."""
    means = [(0, 0), (3, 1.2), (4, 0.6), (3.1, -0.4), (4, -1)]
    return gaussians(means, [[0.25]] + [[0.12]] * 4, [80] + [18] * 4)
