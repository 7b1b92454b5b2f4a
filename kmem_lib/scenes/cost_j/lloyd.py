"""Lloyd's algorithm, one half-step at a time."""

from functools import lru_cache

import numpy as np

from ...core import Array
from ...core.loop import Algorithm, Step, alternate
from ...core.mixture import Mixture
from ...fitting.fits import KMEANS, kmeans, starting_means
from ...numerics.distances import squared_distances
from ...view.controls import Choice, Points, Steps
from ...view.dataset import Dataset
from ...view.layout import Page, chart, column, row
from ...view.panel import Panel
from ...view.scene import scene
from ...view.style import ALERT, FAINT, GREY, INK, colour, number, significant
from ...words import N_, _, ngettext
from .. import common

CAP = 2  # iterations: one rival to the true stopping rule. The other is ΔJ < δ.
CIRCLE, PLACED = N_("on a circle"), N_("where you put them")
ACROSS = -0.02, 1.03  # every run is drawn at the same width, from 0 to 1
Places = tuple[tuple[float, float], ...]


def delta(data: Dataset) -> float:
    """The δ of the rule ΔJ < δ: 1 for a few hundred standardised points."""
    return float(f"{len(data.X) * data.scale**2 / 280:.0e}")


def on_a_circle(data: Dataset, k: int, seed: int) -> Array:
    """A start that ignores the clusters, and so has far to go. Each seed turns it by 10°."""
    angles = np.radians(135 + 10 * seed + 360 * np.arange(k) / k)
    circle: Array = np.column_stack([np.cos(angles), np.sin(angles)])
    if not data.is_own:
        return 1.9 * circle
    low, high = data.X.min(axis=0), data.X.max(axis=0)
    means: Array = (low + high + 0.95 * (high - low) * circle) / 2
    return means


def start(data: Dataset, k: int, init: str, seed: int, centres: Places) -> Array:
    """Centres that the reader has not placed are on the circle."""
    if init not in (CIRCLE, PLACED):
        return starting_means(data.X, k, init, seed)
    placed = centres[:k] if init == PLACED else ()
    return np.array([*placed, *on_a_circle(data, k, seed)[len(placed) :]])


@lru_cache(maxsize=32)
def run(
    data: Dataset,
    k: int,
    init: str,
    seed: int,
    centres: Places = (),
    algorithm: Algorithm[Mixture] = KMEANS,
) -> tuple[list[Step[Mixture]], str]:
    model = Mixture.spherical(start(data, k, init, seed, centres))
    return alternate(data.X, model, algorithm, max_iter=60)


def last_step(
    data: Dataset,
    k: int,
    init: str,
    seed: int,
    centres: Places,
    algorithm: Algorithm[Mixture] = KMEANS,
) -> int:
    return len(run(data, k, init, seed, centres, algorithm)[0]) - 1


def stops(J: Array, rule: str, least_fall: float) -> list[int | None]:
    """The half-step at which each of the three rules would end this run, or None if never."""
    last = len(J) - 1
    settled = last if rule == "assignments unchanged" else None
    slow = np.flatnonzero(np.abs(np.diff(J[::2])) < least_fall)
    return [min(2 * CAP, last), 2 * int(slow[0]) + 2 if len(slow) else settled, settled]


def change(J: Array, step: int) -> str:
    """What this half-step did to J."""
    if step == 0:
        return _("The cost of the starting centres")
    before, after = J[step - 1], J[step]
    if np.isclose(before, after, rtol=1e-9, atol=0):
        over = step == len(J) - 1
        return _("J did not change, and the run is over") if over else _("J did not change")
    words = _("J went down by {amount}") if after < before else _("J went up by {amount}")
    return words.format(amount=number(abs(before - after), 2))


def backdrop(page: Page, data: Dataset) -> list[Panel]:
    plane, right = row(page, 1.1, 1)
    common.data_plane(plane, data)
    stairs, rules = column(right, 2, 1, gap=0)
    rules.box = rules.box._replace(height=rules.box.height + 38)  # it has no x axis below it
    spread = len(data.X) * data.scale**2  # J for one cluster, over 2
    least = kmeans(data.X, min(8, data.distinct)).cost
    low = max(min(spread / 20, least / 1.5), spread / 1000)  # a lower J is drawn on the axis
    worst = squared_distances(data.X, np.array(placeable(data).corners)).sum(axis=0).max()
    high = max(32 * spread, worst * (worst / low) ** (1 / 8))  # the top ninth is for the key
    chart(stairs, ACROSS, (low, high), "", _("J (log scale)"), log="y", xticks=[], yticks=6)
    stairs.text((0.03, 0.96), _("half-steps →"), relative=True, ha="left", color=GREY)
    for place, phase, face in ((0.59, _("assign"), "white"), (0.83, _("refit"), INK)):
        stairs.markers((place, 0.96), size=6, mfc=face, relative=True)
        stairs.text((place, 0.96), phase, (8, 0), relative=True, ha="left")

    chart(rules, ACROSS, (2.5, -0.85), xticks=[], yticks=[], sides="")
    names = (
        _("stop after {n} iterations").format(n=CAP),
        _("stop when ΔJ < {delta}").format(delta=significant(delta(data))),
        _("stop when labels repeat"),
    )
    for i, name in enumerate(names):
        rules.text((0, i - 0.24), name, ha="left", va="baseline")
    return [plane, stairs, rules]


def placeable(data: Dataset) -> Points:
    reach = data.reach if data.is_own else {"x": (-2.8, 2.8), "y": (-2.1, 2.1)}
    hint = N_("Drag a ring to move a start.")
    return Points(N_("starting centre {n}"), **reach, sets={"init": PLACED}, hint=hint)


@scene(
    backdrop,
    main=("step", "k"),
    presets={
        N_("the start"): {"step": 0},
        N_("first refit"): {"step": 1},
        N_("a false plateau"): {"data": "five blobs", "k": 5, "init": "random points", "seed": 13},
        N_("a local optimum"): {"data": "five blobs", "k": 5, "init": "random points", "seed": 4},
    },
    k=common.k_for_data(2),
    init=Choice(N_("start"), (CIRCLE, *common.STARTS, PLACED), shown=common.STARTS),
    seed=common.seed_slider(),
    data=common.data_choice(),
    centres=placeable,
    step=Steps(N_("half-step"), last_step),
)
def lloyd(
    plane: Panel,
    stairs: Panel,
    rules: Panel,
    k: int,
    init: str,
    seed: int,
    data: Dataset,
    centres: Places,
    step: int,
    algorithm: Algorithm[Mixture] = KMEANS,
) -> None:
    """Lloyd's algorithm assigns points and moves centres in turn, and J never rises. The bars
    show how far three stopping rules let it run.
    """
    history, rule = run(data, k, init, seed, centres, algorithm)
    draw_clusters(plane, history[: step + 1])
    plane.handle("centres", history[0].model.means)

    J, floor = np.array([past.objective for past in history]), stairs.ylim[0]
    time = np.linspace(0, 1, len(J))
    heights = J.clip(floor)
    corners = np.column_stack([time, heights])[: step + 1]
    size = min(6, 200 / len(J))
    treads = np.column_stack([time.repeat(2)[1:], heights.repeat(2)[:-1]])  # across, then down
    stairs.line(*treads.T, color=FAINT)
    stairs.line(*treads[: 2 * step + 1].T)
    stairs.markers(corners[::2], size=size, mfc="white")
    stairs.markers(corners[1::2], size=size)
    stairs.markers(corners[-1], size=13, mfc="none")
    stairs.title(f"J = {number(J[step], 2)}\n{change(J, step)}")

    for i, stop in enumerate(stops(J, rule, delta(data))):
        end = len(J) - 1 if stop is None else stop
        rules.line((0, time[end]), (i, i), color=FAINT, lw=4)
        rules.line((0, time[min(step, end)]), (i, i), color=GREY, lw=4)
        if step >= end:
            ink = ALERT if stop is None or J[end] > 1.01 * J[-1] else INK  # over 1% short
            words = _("never") if stop is None else f"J = {number(J[end], 2)}"
            rules.markers((time[end], i), "|", 9, color=ink, mew=3)
            rules.text((1, i - 0.24), words, ha="right", va="baseline", color=ink)
            stairs.segments((time[end], J[end] / 1.15), (time[end], floor), color=ink, ls=":")


def draw_clusters(plane: Panel, history: list[Step[Mixture]]) -> None:
    """The state after the last of these half-steps, with each point tied to its centre."""
    step, now = len(history) - 1, history[-1]
    labels, means = now.q.argmax(axis=1), now.model.means
    plane.cells(now.assigned_by.means, fill=0.09)
    for k, mean in enumerate(means):
        plane.segments(now.X[labels == k], mean, color=colour(k), alpha=0.3, lw=0.6)
    plane.points(now.X, labels)
    if now.phase == "refit":
        empty = len(np.unique(labels)) < len(means)
        news = (
            _("An empty cluster takes a far point") if empty else _("Centres move to their means")
        )
    elif step == 0:
        news = _("Each point joins its nearest centre")
    else:
        movers = now.X[labels != history[-2].q.argmax(axis=1)]
        plane.markers(movers, size=8, mfc="none", mew=0.7, alpha=0.7)
        n = len(movers)
        news = ngettext("{n} point changes cluster", "{n} points change cluster", n).format(n=n)
        news = news if n else _("No point changes cluster")
    plane.trails([past.model.means for past in history])
    plane.centres(means)
    heading = _("Half-step {n}: refit") if now.phase == "refit" else _("Half-step {n}: assign")
    plane.title(f"{heading.format(n=step)}\n{news}")
