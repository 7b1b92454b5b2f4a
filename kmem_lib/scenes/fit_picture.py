"""Any fit, drawn in a plane: the picture of `Fit.plot`, and the left side of the table scene."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ..core import Array
from ..core.mixture import Mixture
from ..fitting.result import Fit, KMeansFit
from ..view import layout
from ..view.dataset import Projection, notes_on_units, sample
from ..view.layout import Page
from ..view.panel import Panel
from ..view.scene import Scene
from ..view.style import (
    COLOURS,
    INCH,
    INK,
    SMALL,
    TEXT,
    colour,
    number,
    shape,
    shortened,
    subscript,
    width,
    wrapped,
)
from ..words import N_, _, ngettext, titled

CAPTION = N_(
    "A fit's points and centres, drawn on its columns or on the two principal axes of more than "
    "two. A Gaussian is outlined two standard deviations from its mean."
)
MOST_ROWS, FEWEST_ROWS, MOST_NUMBERS = 2000, 400, 80_000  # of a sample: wider ones are shorter
MOST_CELLS = 100  # finding them takes time k²
LABEL_ROOM, KEY_PITCH = 260, 18  # points


@dataclass(frozen=True, eq=False)
class View:
    """A sample of some points, and its place in the plane. It is small, so a cache may keep it."""

    X: Array  # (n, d)
    rows: Array  # each point's place among all of them
    total: int  # the number of points that it was drawn from
    columns: Sequence[str]
    project: Projection
    places: Array  # (n, 2)
    beyond: Array = field(default_factory=lambda: np.empty((0, 2)))  # other places to keep in sight

    @classmethod
    def of(cls, whole: Array, columns: Sequence[str]) -> "View":
        total, d = whole.shape
        rows = sample(total, np.clip(MOST_NUMBERS // d, FEWEST_ROWS, MOST_ROWS))
        X = whole[rows]
        project = Projection.of(X if total > 1 else X[[0, 0]])  # it takes two rows to have two axes
        places = project(X)
        if d == 1:
            places[:, 1] = np.random.default_rng(0).uniform(-0.2, 0.2, len(X)) * np.ptp(X)
        return cls(X, rows, total, columns, project, places)

    @property
    def point_size(self) -> float:
        return 5 if len(self.X) < 600 else 3

    def census(self) -> str:
        n, d = self.X.shape
        rows = ngettext("{n:,} row", "{n:,} rows", n).format(n=n)
        if n < self.total:
            rows = _("A sample of {some:,} from {n:,} rows").format(some=n, n=self.total)
        return ngettext("{rows}, {n:,} column", "{rows}, {n:,} columns", d).format(rows=rows, n=d)


# ---- The backdrop


def lay_out(page: Page, beside: float, below: float) -> list[Panel]:
    """A heading, the plane, and a panel so many inches `beside` it or, if narrow, `below` it."""
    left, top = (0.15, 1.05) if page.narrow else (1.25, 0.62)
    [heading] = layout.row(page, 1, height=top, left=left, top=top - 0.01, bottom=0)
    margins: dict[str, Any] = {"left": 1.25, "right": 0.15, "top": 0, "bottom": 0.8, "gap": 0.12}
    if not page.narrow:
        return [heading, *layout.row(page, page.width - 1.52 - beside, beside, **margins)]
    [plane] = layout.row(page, 1, height=4.1, **margins | {"top": 0.25})
    [rest] = layout.row(page, 1, height=below, left=0.15, right=0.15, top=0.05, bottom=0.05)
    return [heading, plane, rest]


def chart_view(plane: Panel, view: View, label: str = "{name}") -> None:
    """Limits, ticks and labels. `label` is for an axis that is one of the columns."""
    places, d = np.vstack([view.places, view.beyond]), len(view.columns)
    layout.plane(plane, places, ticks=5)
    axes = [plane.x, plane.y]
    for i, axis in enumerate(axes[:d]):  # so far, its label is any factor common to its ticks
        words, leader = label, int(np.abs(view.project.axes[:, i]).argmax())
        if d > 2:
            words = _("principal axis {i}: {share:.0%} of the variance\nled by {name}")
        words = f"{words} {axis.label}".strip()
        room = LABEL_ROOM - width(words.splitlines()[-1].replace("{name}", ""), TEXT)
        name = shortened(view.columns[leader], room)
        axes[i] = replace(
            axis, label=words.format(i=i + 1, share=view.project.shares[i], name=name)
        )
    if d == 1:
        axes[1] = replace(plane.y, label=_("spread out at random"), ticks=())
    plane.x, plane.y = axes


# ---- The frame


def draw_heading(heading: Panel, *lines: str) -> None:
    heading.title("\n".join(wrapped(line, heading.box.width) for line in lines))


def draw_fit(plane: Panel, view: View, fit: Fit, by_cluster: bool = True) -> None:
    """K-means has cells, if the plane is the whole space. A mixture has ellipses.

    Unless it is coloured `by_cluster`, the caller draws the points, and then the centres.
    """
    means, (k, d), hard = view.project(fit.means), fit.means.shape, isinstance(fit, KMeansFit)
    if hard and d <= 2 and k <= MOST_CELLS:
        plane.cells(means, fill=0.13 * by_cluster)
    if by_cluster and hard:
        plane.points(view.places, fit.predict(view.X), view.point_size)
    elif by_cluster:
        plane.soft_points(view.places, fit.predict_proba(view.X), view.point_size)
    if not hard:
        ink: dict[str, Any] = {} if by_cluster else {"color": INK}
        plane.ellipses(shadow(fit.model, view.project), lw=1.6, **ink)
    if by_cluster:
        size = 11 if k <= 30 else 6
        plane.centres(means, size, mew=size / 5.5)


def shadow(model: Mixture, project: Projection) -> Mixture:
    """A Gaussian's projection is a Gaussian, with covariance AᵀΣA."""
    A = project.axes
    stretched = model.spread @ A if model.spread.ndim == 3 else model.variances[:, :, None] * A
    return Mixture(project(model.means), model.weights, A.T @ stretched)


def draw_key(key: Panel, names: Sequence[str], sizes: Array) -> None:
    for j, (name, size) in enumerate(zip(names, sizes, strict=True)):
        room = key.box.width - 14 - width(count := titled("", f"{size:,}"), SMALL)
        key_line(key, j, shape(j), colour(j), shortened(name, room, SMALL) + count)


def key_line(key: Panel, row: int, marker: str, ink: str, words: str) -> None:
    place = key.in_data(key.box.left + 5, key.box.top + (row + 0.5) * KEY_PITCH)
    key.markers(place, marker, 8, color=ink, clip=False)
    key.text(place, words, (9, 0), ha="left")


# ---- Fit.plot


def backdrop(page: Page, view: View, k: int) -> list[Panel]:
    lines = min(k, len(COLOURS) + 1)
    heading, plane, key = panels = lay_out(page, 2.2, 0.1 + lines * KEY_PITCH / INCH)
    chart_view(plane, view)
    return panels


def frame(heading: Panel, plane: Panel, key: Panel, view: View, fit: Fit, k: int) -> None:
    draw_fit(plane, view, fit)
    sizes = fit.sizes[: len(COLOURS)]
    draw_key(key, [_("label {j}").format(j=j) for j in range(len(sizes))], sizes)
    if more := k - len(sizes):
        words = ngettext("{n:,} more cluster", "{n:,} more clusters", more).format(n=more)
        key_line(key, len(sizes), "o", "none", words)
    objective, value = fit.objective
    model = _("{model}, k = {k}").format(model=fit.name, k=k)
    result = titled(model, f"{objective} = {number(value)}")
    if not fit.converged:
        result = _("{result} (not converged)").format(result=result)
    draw_heading(heading, result, view.census())


def scene_of(fit: Fit) -> Scene:
    k, d = fit.means.shape
    view = View.of(fit.points, fit.columns or [f"x{subscript(j + 1)}" for j in range(d)])
    view = replace(view, beyond=view.project(fit.means))  # the sample may miss a small cluster
    extras = {"view": view, "fit": fit, "k": k}
    bare = Scene("fit", CAPTION, backdrop, frame, {}, {}, size=(8.4, 4.8), extras=extras)
    return replace(bare, footnotes=notes_on_units(view.X, view.columns))
