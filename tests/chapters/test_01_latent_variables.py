"""Chapter 01: its claim, its scenes' verdicts and the numbers in its prose."""

import re
from itertools import permutations

import nbformat
import numpy as np
import pytest
from scipy.spatial.distance import cdist, pdist
from scipy.stats import multivariate_normal, norm
from sklearn.cluster import KMeans

import kmem_lib as km
from kmem_lib import scenes
from kmem_lib.publish import course
from kmem_lib.scenes.common import FAITHFUL
from kmem_lib.scenes.latent_variables import animals, generate, predict
from kmem_lib.view.marks import Label


def labels_on(picture, panel):
    return [mark.words for mark in picture.frame[panel].marks if isinstance(mark, Label)]


def test_the_table_of_bayes_rule_is_scipys():
    cells = nbformat.read(course.NOTEBOOKS / "01_latent_variables.ipynb", 4).cells
    [table] = [cell.source for cell in cells if "key:by-hand" in cell.metadata.get("tags", [])]
    x, *rows = (
        np.array(re.findall(r"\d[\d.]*", row), float) for row in re.findall(r"\|.*\d.*", table)
    )
    likelihood = norm.pdf(x[:, None], [0, 2])
    evidence = likelihood.mean(axis=1, keepdims=True)
    exact = likelihood, likelihood / 2, evidence, likelihood / 2 / evidence
    for row, values, digits in zip(rows, exact, (3, 3, 3, 2), strict=True):
        assert row == pytest.approx(values.ravel().round(digits))


@pytest.mark.parametrize("n", [10, 80, 300])
def test_claim_1_more_data_brings_more_latent_variables_and_no_more_centres(n):
    fit = km.kmeans(generate.world(3, 0.8, n, 0).X, 3)
    assert (fit.labels.shape, fit.means.shape) == ((n,), (3, 2))
    assert f"{n} latent variables z; 3 centres" in scenes.generate(n=n).picture().alt


def test_the_points_follow_the_story_and_more_of_them_keep_the_first():
    means, z, X = generate.world(3, 0.6, 300, 0)
    assert (X - means[z]).std() == pytest.approx(0.6, rel=0.1)
    assert np.array_equal(generate.world(3, 0.6, 20, 0).X, X[:20])


@pytest.mark.parametrize(("sigma", "wrong", "by_truth"), [(0.3, 0, 0), (0.8, 1, 2), (1.4, 26, 24)])
def test_overlap_defeats_even_the_true_centres(sigma, wrong, by_truth):
    scene = scenes.generate(sigma=sigma)
    means, z, X = generate.world(3, sigma, 150, scene.values["seed"])
    missed = cdist(X, means).argmin(axis=1) != z
    also = generate.inferred(3, sigma, 150, scene.values["seed"])[1][missed] != z[missed]
    assert missed.sum() == by_truth and also.sum() >= 0.6 * wrong
    alt = scene.picture().alt
    assert f"; {wrong} of 150 wrong" in alt and f"True centres get {by_truth} wrong" in alt


@pytest.mark.parametrize("seed", range(3))
def test_the_inferred_clusters_get_their_fairest_numbering(seed):
    _, z, X = generate.world(4, 1.0, 80, seed)
    centres, labels = generate.inferred(4, 1.0, 80, seed)
    assert np.array_equal(cdist(X, centres).argmin(axis=1), labels)
    assert (labels != z).sum() == min(
        (np.take(p, labels) != z).sum() for p in permutations(range(4))
    )


def test_hiding_z_gives_nothing_away():
    assert "wrong" not in scenes.generate.preset("only the data").picture().alt


@pytest.mark.parametrize("weight", scenes.animals.controls["weight"].values)
def test_the_best_split_flips_from_species_to_coat(weight):
    fit = animals.fitted(weight)
    assert np.array_equal(fit.labels, animals.IS_DOG if weight <= 0.5 else animals.IS_DARK)
    peer = KMeans(2, n_init=20, random_state=0).fit(animals.pets() * np.sqrt([1 - weight, weight]))
    assert fit.cost == pytest.approx(peer.inertia_)


def test_clusters_are_named_by_their_members():
    assert "“the cats” and “the dogs”" in scenes.animals.picture().alt
    assert "“the pale coats” and “the dark coats”" in scenes.animals(weight=0.7).picture().alt
    assert animals.trait_found(np.arange(20) < 10) is None


def test_the_tiger_joins_the_cats_and_only_its_density_objects():
    fit, x = animals.fitted(0.3), scenes.animals.values["place"] * np.sqrt([0.7, 0.3])
    assert np.array_equal(fit.labels == fit.predict([x])[0], ~animals.IS_DOG)
    parts = [multivariate_normal(mean, fit.cost / 40).pdf(x) / 2 for mean in fit.means]
    assert parts[0] / sum(parts) > 0.999
    assert f"Tiger: −{-np.log(sum(parts)):.1f}, below every pet" in scenes.animals.picture().alt
    assert "like a pet" in scenes.animals(place=(-1, 0.5)).picture().alt


def test_no_face_hides_another_and_the_tiger_can_be_dragged():
    assert pdist(animals.pets()).min() > 2 * animals.FACE
    picture = scenes.animals.picture()
    moved = scenes.animals.dragged(picture, "place", 0, *picture.frame[0].on_page((1, -0.5))[0])
    assert moved.values["place"] == pytest.approx((1, -0.5))
    assert "joins 2" in labels_on(moved.picture(), 0)
    assert moved.picture().backdrop is picture.backdrop  # so the pets are not sent again


def test_a_dark_theme_leaves_the_coats_as_they_are():
    pets = animals.portraits()
    assert np.array_equal(pets.tints(pets.facecolor, dark=True), pets.facecolor)


@pytest.mark.parametrize("k", [2, 5])
@pytest.mark.parametrize("point", [(-0.2, 0.9), (-1.3, -1.2), (2.0, -1.8)])
def test_a_new_point_joins_the_nearest_centre(k, point):
    means, picture = predict.fitted(FAITHFUL, k).means, scenes.predict(k=k, point=point).picture()
    distances = cdist([point], means)[0]
    assert picture.alt.endswith(f"joins cluster {distances.argmin() + 1}")
    warned = any("real eruptions" in words for words in labels_on(picture, 1))
    assert warned == (distances.min() > cdist(FAITHFUL.X, means).min(axis=1).max())


@pytest.mark.parametrize("preset", scenes.predict.presets)
def test_only_the_far_preset_is_called_unlike_the_data(preset):
    words = " ".join(labels_on(scenes.predict.preset(preset).picture(), 1))
    assert ("real eruptions" in words) == (preset == "like nothing seen")


@pytest.mark.parametrize(
    ("unit", "near", "far"), [(1, "5", "13.4"), (1e-9, "5\n×10⁻⁹", "1.34\n×10⁻⁸")]
)
def test_a_new_point_among_a_readers_points(unit, near, far):
    X = unit * np.array([(-1, 0), (1, 0), (0, -1), (0, 1), (16, 8), (16, 10)])
    picture = scenes.predict(data=X, point=(4 * unit, 3 * unit)).picture()
    first, second = predict.fitted(scenes.predict(data=X).arguments()["data"], 2).means[:, 0]
    shown = labels_on(picture, 1)
    assert shown[0:4:2] == ([near, far] if first < second else [far, near])
    assert picture.alt.endswith(f"joins cluster {1 if first < second else 2}")
    assert shown[-1].startswith("All 6 points shown") and "eruption" not in picture.alt


@pytest.mark.parametrize("narrow", [False, True])
@pytest.mark.parametrize("spread", [(1, 0), (1, 0.7), (1, 1), (0, 1)])
def test_the_star_stays_in_the_plane_and_its_bars_in_their_chart(spread, narrow):
    scene = scenes.predict(data=np.random.default_rng(0).random((50, 2)) * spread, k=5)
    means = predict.fitted(scene.arguments()["data"], 5).means
    plane, bars, *note = scene.picture(narrow).frame
    assert len(note) == (0 in spread)  # the other column then holds all the variance
    corners = np.array(scene.controls["point"].values)
    for axis, places in zip((plane.x, plane.y), corners.T, strict=True):
        assert abs(axis.fraction(places) - 0.5).max() <= 0.5
    assert cdist(corners, means).max() < 0.8 * bars.ylim[1]


def test_the_border_is_the_perpendicular_bisector_however_far_out():
    fit = predict.fitted(FAITHFUL, 2)
    across = fit.means[1] - fit.means[0]
    border = fit.means.mean(axis=0) + np.outer([-100, 0, 100], (-across[1], across[0]))
    assert fit.predict(border - 1e-6 * across).tolist() == [0, 0, 0]
    assert fit.predict(border + 1e-6 * across).tolist() == [1, 1, 1]
