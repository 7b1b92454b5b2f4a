"""Points for a scene to show: one of the course's data sets, or a view of the reader's own."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..core import Array
from ..fitting import checks
from ..words import N_, Plain, _
from .style import shortened, subscript

MOST_ROWS = 600  # more would hide each other, and slow the sliders
FEWEST_POINTS = 3
DOMINANT = 0.99  # of the variance, in one column
OWN = N_("your data")


@dataclass(frozen=True, eq=False)
class Dataset:
    """Points in the plane. It is small and never changes, so a cache may keep it.

    A scene's ranges suit standardised data. For other units, multiply them by `scale`.
    """

    name: str
    X: Array  # (N, 2)
    labels: tuple[str, str] = ("x₁", "x₂")
    scale: float = 1
    notes: tuple[str, ...] = ()  # what was done to the reader's data, to be shown under them

    def __post_init__(self) -> None:
        self.X.flags.writeable = False

    @property
    def is_own(self) -> bool:
        return self.name is OWN

    @property
    def distinct(self) -> int:
        return len(np.unique(self.X, axis=0))

    @property
    def reach(self) -> dict[str, Any]:
        """The ranges `x` and `y` for a `Point`: about what a plane of these points has in view."""
        low, high = self.X.min(axis=0), self.X.max(axis=0)
        middle, half = (low + high) / 2, np.maximum(0.55 * (high - low), 0.38 * max(high - low))
        x, y = np.column_stack([middle - half, middle + half]).tolist()
        return {"x": tuple(x), "y": tuple(y)}


@dataclass(frozen=True, eq=False)
class Projection:
    """From any number of columns to a plane: two stay as they are, and more get principal axes."""

    origin: Array  # (d,)
    axes: Array  # (d, 2)
    shares: Array  # of the variance, along each axis

    @classmethod
    def of(cls, X: Array) -> "Projection":
        d = X.shape[1]
        if d <= 2:
            return cls(np.zeros(d), np.eye(d, 2), np.ones(2) / 2)
        singular, axes = np.linalg.svd(X - X.mean(axis=0), full_matrices=False)[1:]
        axes, variances = axes[:2].T, (singular / (singular[0] or 1)) ** 2
        signs = np.sign(axes[np.abs(axes).argmax(axis=0), [0, 1]])  # which svd leaves open
        return cls(X.mean(axis=0), axes * signs, variances[:2] / (variances.sum() or 1))

    def __call__(self, X: Array) -> Array:
        places: Array = (X - self.origin) @ self.axes
        return places


def sample(n: int, most: int = MOST_ROWS) -> Array:
    """The numbers of at most this many of n rows, in order, and the same each time."""
    return np.sort(np.random.default_rng(0).choice(n, min(n, most), replace=False))


def notes_on_units(X: Array, names: Sequence[str]) -> tuple[str, ...]:
    """Why points look like a line, if one of several columns swamps the others."""
    variances = X.var(axis=0)
    if len(names) < 2 or variances.max() <= DOMINANT * variances.sum():
        return ()
    words = _(
        "In the units given, {name} holds over {share:.0%} of the variance. "
        "Unless the columns are standardised, distances depend mostly on it."
    )
    return (words.format(name=shortened(names[variances.argmax()], 200), share=DOMINANT),)


class BadData(Plain, ValueError):
    """Why a scene cannot show the reader's data."""


def own(data: Any) -> Dataset:
    """A reader's array, DataFrame or `Table`, or a refusal of one sentence."""
    try:
        return viewed(data)
    except ValueError as error:
        raise BadData(error) from None


def viewed(data: Any) -> Dataset:
    whole, notes = checks.points(data, "data"), []
    n, d = whole.shape
    if d < 2:
        raise ValueError(_("The data have only one column: give at least two."))
    X = whole[sample(n)]
    if len(X) < n:
        words = _("This is a random sample of {shown:,} of the {n:,} rows.")
        notes.append(words.format(shown=len(X), n=n))
    if len(np.unique(X, axis=0)) < FEWEST_POINTS:
        words = _(
            "The data, of shape {shape}, have fewer than {least} distinct rows: "
            "give more, with one point in each row."
        )
        raise ValueError(words.format(shape=whole.shape, least=FEWEST_POINTS))
    names = checks.column_names(data) or [f"x{subscript(j + 1)}" for j in range(d)]
    notes += notes_on_units(X, names)
    first, second, *rest = names
    if rest:
        projection = Projection.of(X)
        X, (first, second) = projection(X), (_("principal axis 1"), _("principal axis 2"))
        words = _(
            "The {d:,} columns are projected onto two principal axes, which hold {share:.0%} of "
            "the variance. The fits use those two."
        )
        notes.append(words.format(d=d, share=projection.shares.sum()))
    checks.problem(X, FEWEST_POINTS)
    return Dataset(OWN, X, (first, second), float(np.sqrt(X.var(axis=0).mean())), tuple(notes))
