"""`fit.plot()` draws any fit legibly, and what it draws is the fit."""

import pickle

import numpy as np
import pandas as pd
import pytest
from looks import faults_in_text, readers_data
from sklearn.decomposition import PCA

import kmem_lib as km
from kmem_lib.view.marks import Label, Markers, Shapes

RNG = np.random.default_rng(0)
X = RNG.normal(size=(150, 5)) @ RNG.normal(size=(5, 5)) + 9 * RNG.integers(3, size=(150, 1))
COVARIANCES = ("full", "tied", "diag", "spherical")
FITS = {
    "kmeans": lambda X: km.kmeans(X, 3),
    "one cluster": lambda X: km.kmeans(X, 1),
    "many clusters": lambda X: km.kmeans(X, 120),
    "soft_kmeans": lambda X: km.soft_kmeans(X, 3, 2.0),
    "hard em": lambda X: km.em(X, 3, covariance="spherical", hard=True, max_iter=0),
    "dp_means": lambda X: km.dp_means(X, 40),
    "anneal": lambda X: km.anneal(X, 3),
    **{kind: lambda X, kind=kind: km.em(X, 3, covariance=kind) for kind in COVARIANCES},
}


def drawn(fit):
    """The plane, the places of each cluster's points, the centres, and any outlines."""
    plane, k = fit.plot().picture().frame[1], len(fit.means)
    markers = [mark.places for mark in plane.marks if isinstance(mark, Markers)]
    outlines = [mark for mark in plane.marks if isinstance(mark, Shapes)]
    return plane, markers[:-k], np.vstack(markers[-k:]), outlines


def assert_legible(fit):
    for narrow in False, True:
        assert faults_in_text(fit.plot().picture(narrow)) == []


@pytest.mark.parametrize("d", [1, 2, 5])
@pytest.mark.parametrize("name", FITS)
def test_each_point_is_drawn_in_its_cluster(name, d):
    fit = FITS[name](X[:, :d])
    assert_legible(fit)
    project = PCA(2).fit(X).transform if d == 5 else np.asarray
    plane, clusters, centres, outlines = drawn(fit)
    assert np.allclose(centres[:, :d], project(fit.means))
    for j, places in zip(np.unique(fit.labels), clusters, strict=True):
        assert np.allclose(places[:, :d], project(X[fit.labels == j, :d]))


@pytest.mark.parametrize("kind", readers_data())
def test_any_units_and_any_names(kind):
    data = readers_data()[kind]
    assert_legible(km.kmeans(data, 3))
    assert_legible(km.em(data, 2))


@pytest.mark.parametrize("points", [[[5.0]], [[1, 2, 3]], np.ones((4, 2)), RNG.random((9, 3000))])
def test_few_points(points):
    assert_legible(km.kmeans(points, 1))
    assert_legible(km.em(points, 1, covariance="diag"))


@pytest.mark.parametrize("covariance", COVARIANCES)
def test_an_ellipse_is_two_standard_deviations_of_the_projected_gaussian(covariance):
    fit, pca = km.em(X, 3, covariance=covariance), PCA(2).fit(X)
    [ellipses] = drawn(fit)[3]
    for outline, mean, spread in zip(ellipses.paths, fit.means, fit.covariances, strict=True):
        offsets = outline - pca.transform([mean])
        precision = np.linalg.inv(pca.components_ @ spread @ pca.components_.T)
        assert np.allclose(((offsets @ precision) * offsets).sum(axis=1), 4)


def test_cells_are_drawn_only_where_the_plane_is_the_whole_space():
    fit = km.kmeans(X[:, :2], 4)
    [cells] = drawn(fit)[3]
    assert fit.predict([cell.mean(axis=0) for cell in cells.paths]).tolist() == [0, 1, 2, 3]
    assert drawn(km.kmeans(X, 4))[3] == []


def test_the_words_say_what_was_optimised_and_what_is_shown():
    fit = km.em(pd.DataFrame(X[:, :2], columns=["身高", "$a$"]), 2)
    assert (
        f"EM, full, k = 2: ln L = −{-fit.log_likelihood:.1f}; 150 rows" in fit.plot().picture().alt
    )
    plane = fit.plot().figure().axes[1]
    assert (plane.get_xlabel(), plane.get_ylabel()) == ("身高", "$a$")
    assert "not converged" in km.em(X, 3, max_iter=0).plot().picture().alt
    share = PCA(1).fit(X).explained_variance_ratio_[0]
    assert f"axis 1: {share:.0%} of the variance" in drawn(km.kmeans(X, 2))[0].x.label


def test_a_note_names_a_column_that_swamps_the_others():
    people = pd.DataFrame(RNG.normal((40, 5e4), (12, 2e4), (150, 2)), columns=["age", "income"])
    fit = km.kmeans(people, 3)
    assert "income holds over 99% of the variance" in fit.plot().picture().alt
    assert_legible(fit)
    for fair in people / people.std(), people[["income"]]:
        assert "holds over" not in km.kmeans(fair, 3).plot().picture().alt


def test_a_million_rows_are_sampled_and_every_centre_is_in_sight():
    points = np.vstack([RNG.normal(size=(999_999, 2)), (500, 0)])
    fit = km.kmeans(points, 2, init=[(0, 0), (500, 0)])
    assert_legible(fit)
    picture = fit.plot().picture()
    heading, plane, key = picture.frame
    assert "A sample of 2,000 from 1,000,000 rows" in picture.alt and plane.xlim[1] > 500
    lines = [mark.words for mark in key.marks if isinstance(mark, Label)]
    assert lines == ["label 0: 999,999", "label 1: 1"]


def test_a_pickled_fit_has_no_points_to_draw():
    with pytest.raises(ValueError, match="A pickled fit keeps no points"):
        pickle.loads(pickle.dumps(km.kmeans(X, 2))).plot()
