"""Sums of squares, which is where a fit spends its time. They are worked out a block at a time.

Inside a block the points run along the last axis, x = X[block].T, because numpy is quickest along
a long axis. The safe order is to subtract, then square. Multiplying the square out is quicker, as
one matrix product then serves every mean, but its terms cancel and take digits with them.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import reduce

import numpy as np

from . import Array

Blocks = Iterator[tuple[slice, Array]]  # runs of points, each with some numbers about them
CACHE = 80_000  # numbers
ONES = np.ones(CACHE)

# Linux hands a freed array back to the system unless it has seen a larger one freed, and each block
# would then have to fetch its memory afresh, at up to five times the cost. So free a large one.
np.empty(30_000_000, dtype=np.uint8)


def blocks(n: int, width: int) -> list[slice]:
    """Cut n points into runs whose work, at `width` numbers a point, fits in the CPU's cache."""
    size = max(512, CACHE // width)
    return [slice(start, start + size) for start in range(0, n, size)]


def offsets(X: Array, means: Array) -> Blocks:
    """xₙ − μₖ, (K, d, n)."""
    for block in blocks(len(X), means.size):
        yield block, X[block].T - means[:, :, None]


def squared_length(vectors: Array) -> Array:
    """Sum the squares over the dimensions: (K, d, n) to (K, n)."""
    lengths: Array = np.einsum("kdn,kdn->kn", vectors, vectors)
    return lengths


def squared_distances(X: Array, means: Array) -> Array:
    """ℓₙₖ² = ‖xₙ − μₖ‖², (N, K)."""
    distances = np.empty((len(means), len(X)))
    for block, offset in offsets(X, means):
        distances[:, block] = squared_length(offset)
    return distances.T


# ---- Distances in units of a component's own spread, (K, n)


def whitened_distances(X: Array, means: Array, root: Array) -> Blocks:
    """(x − μ)ᵀ Σ⁻¹ (x − μ). Where Σ = L Lᵀ has the `root` L, that is ‖L⁻¹(x − μ)‖²."""
    whiten = np.linalg.inv(root)
    if pays(X) and (root == root[0]).all():  # one Σ for all, so whiten each point once
        origin, variances = means.mean(axis=0), np.vecdot(root, root)
        if is_near(origin, means, variances):
            white, centres = ((whiten[0] @ (rows - origin).T).T for rows in (X, means))
            return scaled_distances(white, centres, np.ones((len(means), 1)))
    return ((block, squared_length(whiten @ u)) for block, u in offsets(X, means))


def scaled_distances(X: Array, means: Array, variances: Array) -> Blocks:
    """Σᵢ (xᵢ − μᵢ)² / σᵢ², for a variance along each column, (K, d), or one for all, (K, 1)."""
    scale = 1 / variances
    if pays(X) and is_near(origin := middle(means, variances), means, variances):
        delta = means - origin  # (u − δ)² = −2δu + u² + δ², where u = x − origin
        factors = np.hstack([-2 * delta * scale, np.broadcast_to(scale, delta.shape)])
        constant = (delta**2 * scale).sum(axis=1, keepdims=True)
        return ((block, factors @ u + constant) for block, u in powers(X, origin, len(means)))
    if variances.shape[1] == 1:
        return ((block, scale * squared_length(u)) for block, u in offsets(X, means))
    return ((block, (scale[:, None] @ np.square(u, out=u))[:, 0]) for block, u in offsets(X, means))


def pays(X: Array) -> bool:
    """Whether multiplying out would save more time than it takes to check that it is safe."""
    return X.shape[1] > 2 and X.size > 5000


def middle(means: Array, variances: Array) -> Array:
    """The place that is fewest sds from the means, by least squares, (d,)."""
    pull = variances.min(axis=0) / variances
    origin: Array = (pull * means).sum(axis=0) / pull.sum(axis=0)
    return origin


def is_near(origin: Array, means: Array, variances: Array) -> bool:
    """Whether each mean is within 100σ, so that multiplying out costs at most 4 of 16 digits."""
    return bool(((means - origin) ** 2 <= 1e4 * variances).all())


def powers(X: Array, origin: Array, k: int) -> Blocks:
    """u = x − origin, stacked above u², (2d, n)."""
    d = len(origin)
    for block in blocks(len(X), 2 * d + k):
        both = np.empty((2 * d, len(X[block])))
        np.square(np.subtract(X[block].T, origin[:, None], out=both[:d]), out=both[d:])
        yield block, both


# ---- Sums over the points, weighted by an assignment q, (N, K)


def weighted_sums(q: Array, values: Blocks) -> tuple[Array, Array]:
    """Nₖ = Σₙ qₙₖ, and Σₙ qₙₖ vₙ, (K, m), for values v that come in blocks of (m, n)."""
    counts, sums = [], []
    for block, v in values:
        share = shares(q, block)
        counts.append(share @ ONES[: share.shape[1]])  # quicker than a sum
        sums.append(share @ v.T)
    return total(counts), total(sums)


def scatter(X: Array, q: Array, means: Array) -> Array:
    """Σₙ qₙₖ (xₙ − μₖ)(xₙ − μₖ)ᵀ, (K, d, d)."""
    return total((u * shares(q, block)[:, None]) @ u.mT for block, u in offsets(X, means))


def variances(
    X: Array, q: Array, sizes: Array, means: Array, old: Array, floored: Callable[[Array], Array]
) -> Array:
    """Σₙ qₙₖ (xₙ − μₖ)² / Nₖ along each column, `floored`. `sizes` holds Nₖ, (K, 1).

    Only the new variances can show whether multiplying out was safe, so it is checked afterwards.
    """
    if pays(X) and is_near(origin := middle(means, old), means, old):
        mean, mean_square = np.hsplit(weighted_sums(q, powers(X, origin, len(means)))[1] / sizes, 2)
        if is_near(origin, means, new := floored(mean_square - mean**2)):
            return new
    parts = (np.square(u, out=u) @ shares(q, block)[:, :, None] for block, u in offsets(X, means))
    return floored(total(parts)[:, :, 0] / sizes)


def total(parts: Iterable[Array]) -> Array:
    return reduce(np.add, parts)


def shares(q: Array, block: slice) -> Array:
    """A block of q as floats, (K, n). Booleans convert more quickly when taken for bytes."""
    return np.asarray((q.view(np.uint8) if q.dtype == bool else q)[block].T, dtype=float)
