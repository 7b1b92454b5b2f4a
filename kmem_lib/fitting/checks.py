"""What counts as valid input. Each check returns a clean value, or names the cause and the cure."""

from collections.abc import Collection, Mapping
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..core import Array
from ..core.mixture import Mixture
from ..numerics.blocks import by_columns
from ..words import N_, _, ngettext, said, series

LARGEST = 1e70  # (distance / σ)² must stay within float64, which ends near 1e308
MOST_NUMBERS = 100_000_000  # in any one array: 800 MB
Columns = list[str] | None


def refusal(message: str, **blanks: object) -> ValueError:
    return ValueError(message.format(**blanks))


def numbers(values: Any, name: str, largest: float = LARGEST) -> Array:
    """A float64 copy of finite real numbers, stored column by column."""
    if hasattr(values, "toarray"):
        raise refusal(_("{name} is a sparse matrix: make it dense with .toarray()."), name=name)
    if isinstance(values, Mapping):
        message = _(
            "{name} is a dict: make it a DataFrame, or an array with one point in each row."
        )
        raise refusal(message, name=name)
    columns = column_names(values)

    def holder(index: int) -> str:
        """What holds the value at this flat index: its column, if the columns have names."""
        return f"{name}[{columns[index % len(columns)]!r}]" if columns else name

    if columns is not None and not hasattr(values, "__array__"):
        values = getattr(values, "values", values)
    try:
        array = np.asarray(values)
    except ValueError:
        raise refusal(_("{name} is ragged: give every row the same length."), name=name) from None
    if array.size == 0:
        raise refusal(_("{name} is empty: give it at least one number."), name=name)
    fits_in_memory(array.size, N_("Use a sample of the rows."))
    if array.dtype.kind not in "biuf":
        for index, value in enumerate(array.flat):
            if isinstance(value, str | bytes):
                message = _("{name} holds text: convert it to numbers or leave it out.")
            elif isinstance(value, list | tuple | np.ndarray):
                message = _("{name} holds a vector in a cell: make rows with np.stack(column).")
            elif array.dtype.kind != "O" or not hasattr(value, "__float__"):
                message = _("{name} holds {value!r}: give real numbers, with none missing.")
            else:
                continue
            raise refusal(message, name=holder(index), value=value)
    if np.ma.is_masked(values):
        raise refusal(_("{name} has masked values: drop or fill them."), name=name)
    too_large = N_("{name} holds a value past the limit of {limit:g}: rescale it.")
    try:
        array = by_columns(array)
    except OverflowError:  # a Python int can be too large for a float
        raise refusal(said(too_large), name=name, limit=largest) from None
    if not -largest <= array.min() <= array.max() <= largest:
        place = np.argwhere(~(np.abs(np.atleast_1d(array)) <= largest))[0]
        value, message = np.atleast_1d(array)[tuple(place)], said(too_large)
        if np.isnan(value):
            message = _("{name} holds NaN at row {row}: drop or replace that value.")
        elif np.isinf(value):
            message = _("{name} holds infinity at row {row}: drop or replace that value.")
        raise refusal(message, name=holder(place[-1]), row=place[0], limit=largest)
    return array


def column_names(X: Any) -> Columns:
    """Those of a DataFrame or a `Table`. An array has none."""
    return [str(name) for name in X.columns] if hasattr(X, "columns") else None


def points(X: ArrayLike, name: str = "X", columns: Columns = None) -> Array:
    """(N, d) floats. A flat list is N points in one dimension.

    If X names its columns, they must be these `columns`, and are put in the same order.
    """
    names = column_names(X)
    if not names or not columns or names == columns:
        array = numbers(X, name)
    elif sorted(names) == sorted(set(names)) == sorted(columns):
        array = numbers(X, name).T[[names.index(column) for column in columns]].T
    else:
        message = _("{name} has the columns {names}, but needs {columns}: select or rename them.")
        raise refusal(message, name=name, names=names, columns=columns)
    if array.ndim not in (1, 2):
        message = _("{name} has shape {shape}: reshape it to one row for each point.")
        raise refusal(message, name=name, shape=array.shape)
    return array.reshape(len(array), -1)


def new_points(X: ArrayLike, d: int, columns: Columns) -> Array:
    """Points with the same d columns as some earlier ones."""
    X = points(X, columns=columns)
    if X.shape[1] != d:
        message = _("X has shape {shape}, unlike the points that were fitted: give (N, {d}).")
        raise refusal(message, shape=X.shape, d=d)
    return X


def problem(X: ArrayLike, k: int) -> Array:
    """The points, provided that they can be split into k clusters."""
    X, k = points(X), whole(k, "k", least=1)
    fits_in_memory(min(k, len(X)) * len(X), N_("Lower k, or use a sample of the rows."))
    n = 2 * k
    while (distinct := len(set(map(tuple, X[:n].tolist())))) < k and n < len(X):
        n *= 8  # the first few rows nearly always settle it
    if distinct < k:
        message = ngettext(
            "k = {k}, but X has only {n} distinct point: use k ≤ {n}.",
            "k = {k}, but X has only {n} distinct points: use k ≤ {n}.",
            distinct,
        )
        raise refusal(message, k=k, n=distinct)
    ends_differ = np.abs(X[-1] - X[0]).max() >= 1 / LARGEST  # which saves a pass over X
    if not ends_differ and 0 < np.ptp(X, axis=0).max() < 1 / LARGEST:
        raise refusal(_("X spans less than the limit of {limit:g}: rescale it."), limit=1 / LARGEST)
    return X


def means(
    values: ArrayLike, name: str, d: int, k: int | None = None, columns: Columns = None
) -> Array:
    array = points(values, name, columns)
    if array.shape != (k or len(array), d):
        message = _(
            "{name} has shape {shape}, but needs shape ({k}, {d}): "
            "one row for each mean, and as many columns as X."
        )
        raise refusal(message, name=name, shape=np.shape(values), k=k or "k", d=d)
    return np.ascontiguousarray(array)


def sigma(value: ArrayLike, k: int | None = None) -> Array:
    """One positive σ or, where k is given, one for each mean."""
    array = numbers(value, "sigma")
    if array.shape not in ((), (k,)):
        message = _("sigma has shape {shape}: give one number.")
        if k:
            message = _("sigma has shape {shape}: give one number, or one for each mean.")
        raise refusal(message, shape=array.shape)
    if array.min() < 1 / LARGEST:
        message = _(
            "sigma must be positive (at least {limit:g}), not {value:g}. "
            "For the limit σ → 0, use kmeans."
        )
        raise refusal(message, limit=1 / LARGEST, value=array.min())
    return array


def weights(values: ArrayLike, k: int) -> Array:
    """k weights, scaled to sum to 1."""
    array = numbers(values, "weights")
    if array.shape != (k,) or array.min() < 0 or not array.any():
        raise refusal(_("weights must have shape ({k},), with none negative and not all 0."), k=k)
    return array / float(array.sum())


def mixture(model: Mixture, d: int, k: int) -> Mixture:
    spread = numbers(model.spread, "init.spread", (2 * LARGEST) ** 2)
    if spread.shape not in ((k,), (k, d), (k, d, d)):
        raise refusal(_("init.spread needs shape ({k},), ({k}, {d}) or ({k}, {d}, {d})."), k=k, d=d)
    if (np.linalg.eigvalsh(spread) if spread.ndim == 3 else spread).min() <= 0:
        raise refusal(_("init.spread must hold positive variances or positive definite matrices."))
    return Mixture(means(model.means, "init.means", d, k), weights(model.weights, k), spread)


def whole(value: object, name: str, least: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        message = _("{name} must be a whole number, {least} or more, not {value!r}.")
        raise refusal(message, name=name, least=least, value=value)
    return int(value)


def amount(value: object, name: str) -> float:
    if not isinstance(value, Real) or not 0 <= float(value) < np.inf:
        message = _("{name} must be a finite number, 0 or more, not {value!r}.")
        raise refusal(message, name=name, value=value)
    return float(value)


def option(value: object, name: str, options: Collection[str]) -> str:
    if not isinstance(value, str) or value not in options:
        message = _("Unknown {name} {value!r}: choose from {options}.")
        raise refusal(message, name=name, value=value, options=series(map(repr, options)))
    return value


def fits_in_memory(size: int, cure: N_) -> None:
    if size > MOST_NUMBERS:
        message = _("That needs {size:,} numbers in memory, past the limit of {limit:,}. {cure}")
        raise refusal(message, size=size, limit=MOST_NUMBERS, cure=said(cure))
