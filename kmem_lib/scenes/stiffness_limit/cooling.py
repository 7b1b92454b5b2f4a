"""The fixed points of soft K-means as σ falls, found quickly even where the means split.

Near a fixed point, one iteration multiplies a small displacement by a factor ρ, and at a split ρ
passes through 1. So the iteration crawls there, and a capped run would draw each branch late.
Stretching its step by 1/|1 − ρ| (Newton's method) cures that: a stable displacement dies at once,
and an unstable one doubles.
"""

import numpy as np

from ...core import Array
from ...core.mixture import Mixture
from ...core.steps import assign_soft, weighted_means

NUDGE, STRIDE, SETTLED = 2e-3, 0.5, 1e-4  # in units of σ


def settle(X: Array, means: Array, sigma: float) -> Array:
    """Nudge the means so that they can split, and descend to a fixed point of soft K-means."""
    model = Mixture.spherical(means, sigma)
    means = means + NUDGE * sigma * np.random.default_rng(0).standard_normal(means.shape)
    q, objective = assign_soft(X, model._replace(means=means))
    for _ in range(100):
        step = stretched_step(X, q, means, sigma)
        length = np.abs(step).max() / sigma
        if length < SETTLED:
            break
        step *= min(1, STRIDE / length)
        while (trial := assign_soft(X, model._replace(means=means + step)))[1] > objective:
            step /= 2
        means, (q, objective) = means + step, trial
    settled: Array = means + step
    return settled


def stretched_step(X: Array, q: Array, means: Array, sigma: float) -> Array:
    """The step of soft K-means, stretched by 1/|1 − ρ| along each eigenvector of its Jacobian.

    Measuring mean k in units of 1/√Nₖ makes the Jacobian symmetric.
    """
    k, d = means.shape
    counts, targets = weighted_means(X, q, means)
    root = np.sqrt(counts)[:, None]
    offsets = (X.T - means[:, :, None]) / (sigma * root[:, :, None])  # (K, d, N)
    pulls = offsets * q.T[:, None]
    jacobian = -pulls.reshape(k * d, -1) @ pulls.reshape(k * d, -1).T
    jacobian.reshape(k, d, k, d)[range(k), :, range(k)] += pulls @ offsets.mT
    rho, directions = np.linalg.eigh(jacobian)
    along = (root * (targets - means)).ravel() @ directions
    step: Array = (directions @ (along / np.abs(1 - rho))).reshape(k, d) / root
    return step
