"""Multiplying a square out may not cost exactness: each step is checked against exact fractions."""

from fractions import Fraction

import numpy as np
import pytest
from pytest import approx

from kmem_lib import Mixture
from kmem_lib.core.distances import pays, scaled_distances, whitened_distances
from kmem_lib.core.steps import one_hot, refit_everything

exact = np.vectorize(Fraction, otypes=[object])
every_gap = pytest.mark.parametrize("gap", [1, 30, 1e3, 1e6, 1e10])
LABELS = np.arange(30) % 3
COPIES = 40  # of the points, so that multiplying out pays


def groups(gap, offset=0.0):
    """Three groups in five columns of very different units, `gap` sds apart."""
    rng = np.random.default_rng(int(gap))
    units = 10.0 ** rng.integers(-3, 4, 5)
    means = (offset + gap * rng.normal(size=(3, 5))) * units
    return means[LABELS] + rng.normal(size=(30, 5)) * units, means, units


def many(X):
    assert pays(X := np.tile(X, (COPIES, 1)))
    return X


def joined(blocks):
    return np.hstack([values for _, values in blocks])[:, : len(LABELS)]


@every_gap
@pytest.mark.parametrize("offset", [0, 1e9])
@pytest.mark.parametrize("spherical", [False, True])
def test_scaled_distances(gap, offset, spherical):
    X, means, units = groups(gap, offset)
    variances = np.outer([1, 2, 0.5], units.max(keepdims=True) if spherical else units) ** 2
    truth = ((exact(X)[:, None] - exact(means)) ** 2 / exact(variances)).sum(axis=2).T
    found = joined(scaled_distances(many(X), means, variances))
    assert found == approx(truth.astype(float), rel=1e-10)


@every_gap
@pytest.mark.parametrize("offset", [0, 1e9])
def test_distances_under_a_tied_covariance(gap, offset):
    X, means, units = groups(gap, offset)
    root = np.tril(np.ones((5, 5))) * units[:, None]  # its inverse takes successive differences
    white = np.diff((exact(X)[:, None] - exact(means)) / exact(units), prepend=0)
    found = joined(whitened_distances(many(X), means, np.array([root] * 3)))
    assert found == approx((white**2).sum(axis=2).T.astype(float), rel=1e-10)


@every_gap
@pytest.mark.parametrize("covariance", ["diag", "spherical"])
def test_variances_that_shrink_in_one_step(gap, covariance):
    X, means, _ = groups(gap)
    wide = Mixture.spherical(means, sigma=np.ptp(X))
    truth = np.array([exact(X[k == LABELS]).var(axis=0) for k in range(3)], dtype=float)
    found = refit_everything(many(X), one_hot(np.tile(LABELS, COPIES), 3), wide, covariance).spread
    assert found / (truth if covariance == "diag" else truth.mean(axis=1)) == approx(1, rel=1e-9)
