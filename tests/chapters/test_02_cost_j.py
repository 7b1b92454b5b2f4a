"""Chapter 02: its claims, its scenes' verdicts and the numbers in its prose."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from scipy.optimize import minimize
from sklearn.cluster import KMeans

import kmem_lib as km
from kmem_lib import scenes
from kmem_lib.core.starts import STARTS
from kmem_lib.scenes import common
from kmem_lib.scenes.cost_j import beat_the_mean, landscape, lloyd, restarts
from kmem_lib.view.artists import Label


def column(*values):
    return np.array(values, dtype=float)[:, None]


def nearest_cost(X, *centres):
    return km.KMEANS.assign(X, km.Mixture.spherical(column(*centres)))[1]


def labels_on(scene, panel):
    return [m.words for m in scene.picture().panels[panel].marks if isinstance(m, Label)]


def staircase(scene):
    history, rule = lloyd.run(*(scene.values[name] for name in ("data", "k", "init", "seed")))
    return np.array([step.objective for step in history]), rule


# ---- Common claims


def test_claim_2_the_mean_wins_on_squares_and_loses_on_distances():
    X = column(0, 0, 3)
    fit = km.kmeans(X, 1)
    assert (fit.means.item(), fit.cost, abs(X - fit.means).sum()) == pytest.approx((1, 6, 4))
    median = beat_the_mean.median(X).item()
    assert (median, nearest_cost(X, median), abs(X - median).sum()) == pytest.approx((0, 9, 3))


def test_claim_3_the_farthest_centre_swaps_labels_for_ever():
    def assign_farthest(X, model):
        q = np.eye(2)[abs(X - model.means.T).argmax(axis=1)]
        return q, km.KMEANS.objective(X, q, model)

    X, start = column(0, 1, 10, 11), km.Mixture.spherical(column(0.5, 10.5))
    history, rule = km.alternate(X, start, replace(km.KMEANS, assign=assign_farthest), max_iter=9)
    assert rule == "iteration cap"
    assert [step.objective for step in history[::2]] == pytest.approx([401] * 10)
    assert [step.q[0].argmax() for step in history[::2]] == [1, 0] * 5
    assert km.exact_kmeans(X, 2).cost == pytest.approx(1)


def test_claim_4_a_small_change_is_not_a_fixed_point():
    X = km.datasets.iris()[0]
    start = km.Mixture.spherical(X[[68, 33, 44]])
    early, rule = km.alternate(X, start, km.KMEANS, small=lambda change, J: change < 0.5)
    assert (round(early[-1].objective, 2), rule) == (144.30, "small change")
    assert round(km.kmeans(X, 3, init=start.means).cost, 2) == 142.75


def test_claim_7_j_has_local_optima_and_is_not_convex():
    costs = [km.kmeans([0, 3, 5], 2, init=start).cost for start in ([0, 5], [3, 5])]
    assert costs == pytest.approx([2, 4.5])
    costs = [nearest_cost(column(-1, 1), *centres) for centres in ((-1, 1), (0, 0), (1, -1))]
    assert costs == pytest.approx([0, 2, 0])


@pytest.mark.parametrize("k, J", [(2, 35.748112), (3, 16.499825), (4, 11.073977), (5, 6.996815)])
def test_the_exact_optimum_of_the_eruption_lengths(k, J):
    assert km.exact_kmeans(km.datasets.faithful()[:, 0], k).cost == pytest.approx(J, abs=5e-7)


# ---- beat_the_mean


@pytest.mark.parametrize("cost", beat_the_mean.COSTS)
def test_a_general_optimiser_cannot_beat_the_update(cost):
    power, _, winner, _ = beat_the_mean.COSTS[cost]
    found = minimize(lambda c: beat_the_mean.total(c.reshape(2, 2), power), np.zeros(4))
    assert beat_the_mean.rivals()[winner].ravel() == pytest.approx(found.x, abs=1e-3)
    assert f"The {winner} beat you by" in scenes.beat_the_mean(cost=cost).picture().alt
    assert f"The {winner} tie" in scenes.beat_the_mean(cost=cost, update=1.0).picture().alt


def test_the_margin_is_size_times_squared_miss():
    placed = np.array([scenes.beat_the_mean.values[name] for name in ("first", "second")])
    misses = zip(beat_the_mean.CLUSTERS, placed, strict=True)
    excess = sum(len(X) * np.square(centre - X.mean(axis=0)).sum() for X, centre in misses)
    assert scenes.beat_the_mean.picture().alt.endswith(f"beat you by {excess:.2f}")


# ---- lloyd


def test_the_default_run_takes_visible_steps_to_scikit_learns_answer():
    J, _ = staircase(scenes.lloyd)
    peer = KMeans(2, init=lloyd.on_a_circle(2, 0), tol=0).fit(common.points())
    assert J[-1] == pytest.approx(peer.inertia_)
    assert round(J[0], 1) == 1260.8
    assert np.count_nonzero(J[1:] < 0.85 * J[:-1]) >= 4


def test_the_three_rules_stop_in_three_places():
    assert lloyd.stops(*staircase(scenes.lloyd)) == [4, 8, 12]
    assert labels_on(scenes.lloyd, 2) == ["J = 216.46", "J = 79.67", "J = 79.58"]
    assert labels_on(scenes.lloyd(step=5), 2) == ["J = 216.46"]


def test_the_title_says_what_each_half_step_did():
    J, _ = staircase(scenes.lloyd)
    assert scenes.lloyd(step=1).picture().alt.endswith(f"J went down by {J[0] - J[1]:.2f}")
    assert scenes.lloyd.picture().alt.endswith("J did not change, and the run is over")


def test_after_the_false_plateau_j_falls_by_more_than_half():
    J, rule = staircase(scenes.lloyd.preset("a false plateau"))
    assert J[-1] < J[lloyd.stops(J, rule)[1]] / 2


def test_the_local_optimum_is_one():
    J, rule = staircase(scenes.lloyd.preset("a local optimum"))
    assert rule == "assignments unchanged"
    assert J[-1] > 2 * km.best_kmeans(common.points("five blobs"), 5).cost


@pytest.mark.parametrize("data", common.PLANES)
@pytest.mark.parametrize("init", scenes.lloyd.controls["init"].values)
def test_every_staircase_descends_to_a_fixed_point(data, init):
    for k in range(1, 9):
        J, rule = staircase(scenes.lloyd(data=data, init=init, k=k, seed=k))
        assert (np.diff(J) < 1e-9).all() and rule == "assignments unchanged"


def test_a_learners_faulty_algorithm_is_drawn_as_it_runs():
    def drift(X, q, model):
        return model._replace(means=-model.means + 0.01 * np.sign(-model.means))

    scene = scenes.lloyd.given(algorithm=replace(km.KMEANS, refit=drift))
    assert "up by" in scene(step=1).picture().alt
    assert labels_on(scene, 2)[-1] == "never"


# ---- landscape


def test_the_marked_optimum_is_the_best_of_every_split():
    X = landscape.X
    groups = (np.isin(X, part) for n in range(1, len(X)) for part in combinations(X, n))
    least = min(g.sum() * X[g].var() + (~g).sum() * X[~g].var() for g in groups)
    assert landscape.optimum().cost == pytest.approx(least)
    assert landscape.surface(*landscape.optimum().means).item() == pytest.approx(least)


def test_every_start_ends_where_its_basin_says():
    basins = landscape.basins()
    assert {round(fit.cost, 1) for *_, fit in basins} == {8.2, 13.7}
    for start in np.random.default_rng(0).uniform(*landscape.RANGE, (300, 2)):
        [shown] = [fit for low, high, fit in basins if low < start.mean() <= high]
        assert km.kmeans(landscape.X, 2, init=start).cost == pytest.approx(shown.cost)


def test_the_basins_differ_in_lightness():
    picture = scenes.landscape.picture()
    grey, to_pixels = np.array(picture.image.convert("L"))[::-1], picture.panels[0].ax.transData

    def lightness(place):
        x, y = to_pixels.transform(place).astype(int)
        return np.median(grey[y - 5 : y + 5, x - 5 : x + 5])

    assert lightness((2.5, 1)) > lightness((6.4, 1.6)) + 40


def test_an_empty_cluster_rescues_the_corners_and_the_diagonal():
    for start in [(-1.5, -1), (6.5, 7), (4, 4)]:
        fit = km.kmeans(landscape.X, 2, init=start)
        assert 0 in fit.history[0].q.sum(axis=0) and landscape.is_best(fit)


def test_the_landscapes_verdicts():
    assert scenes.landscape.picture().alt.endswith("a local optimum")
    for preset in scenes.landscape.presets:
        assert scenes.landscape.preset(preset).picture().alt.endswith("the global optimum")


# ---- restarts


def test_the_success_counts_match_scikit_learn_from_the_same_starts():
    X, counts = restarts.X, []
    best = KMeans(8, n_init=30, random_state=0).fit(X).inertia_
    for init in ("random points", "farthest first", "k-means++"):
        starts = (STARTS[init](X, 8, np.random.default_rng(seed)) for seed in range(40))
        counts.append(sum(KMeans(8, init=s, tol=0).fit(X).inertia_ < 1.01 * best for s in starts))
    assert counts == [9, 1, 38]
    assert labels_on(scenes.restarts, 1)[:5:2] == [f"{count} of 40" for count in counts]


def test_no_miss_is_a_near_miss():
    ratios = restarts.ratios(8)
    assert ratios[ratios > restarts.NEAR].min() > 1.5


def test_farthest_first_wins_with_centres_to_spare():
    successes = (restarts.ratios(10) < restarts.NEAR).sum(axis=1)
    assert list(STARTS)[successes.argmax()] == "farthest first"


def test_the_histograms_hold_every_run():
    edges = restarts.bins()
    assert edges[1] == pytest.approx(restarts.NEAR)
    for k in restarts.KS:
        assert np.histogram(restarts.ratios(k), edges)[0].sum() == restarts.ratios(k).size
