"""The marks that a frame can make. They are drawn in the order in which they are made."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.path import Path
from matplotlib.transforms import Transform
from numpy.typing import ArrayLike

from ..core import Array
from ..core.mixture import Mixture
from . import geometry
from .artists import Colour, Extent, Label, Line, Markers, Raster, Shapes, outline
from .style import FAINT, GREY, INK, TEXT, blend, colour, shape

Place = Sequence[float] | Array


class Panel:
    """One axes of a backdrop, as a frame sees it. It collects marks and never changes the axes.

    `**style` goes to a class in artists.py. Sizes are in points, and places in data units.
    """

    def __init__(self, ax: Axes) -> None:
        self.ax = ax
        self.xlim, self.ylim = ax.get_xlim(), ax.get_ylim()
        self.marks: list[Artist] = []
        self.handles: dict[str, Place] = {}
        self.words: list[str] = []  # the title and footer, which double as alt text

    def add(self, mark: Artist, transform: Transform | None = None, clip: bool = True) -> None:
        """Any matplotlib artist."""
        mark.set_figure(self.ax.figure)
        mark.set_transform(transform or self.ax.transData)
        if clip:
            mark.set_clip_box(self.ax.bbox)
        self.marks.append(mark)

    # ---- Clusters

    def points(
        self, X: Array, labels: Array | None = None, size: float = 5.5, **style: Any
    ) -> None:
        """Data: grey without labels, and otherwise in each cluster's colour and shape."""
        if labels is None:
            self.markers(X, size=size, **{"color": GREY, "mew": 0, "alpha": 0.8, **style})
            return
        for k in np.flatnonzero(np.bincount(labels)).tolist():
            look = {"color": colour(k), "mew": 0, "alpha": 0.85, **style}
            self.markers(X[labels == k], shape(k), size, **look)

    def soft_points(self, X: Array, q: Array, size: float = 5.5) -> None:
        """Data in colours blended by q, (N, K), each with the shape of its likeliest cluster."""
        labels, colours = q.argmax(axis=1), blend(q)
        for k in np.flatnonzero(np.bincount(labels)).tolist():
            self.dots(X[labels == k], colours[labels == k], shape(k), size)

    def centres(self, means: Array, size: float = 13, **style: Any) -> None:
        """Each mean as a large, outlined copy of its cluster's shape."""
        for k, mean in enumerate(means):
            self.markers(
                mean, shape(k), size, **{"color": colour(k), "mec": INK, "mew": 2, **style}
            )

    def trails(self, path: Sequence[Array] | Array) -> None:
        """Where each mean has been, from a sequence of (K, 2) means."""
        tracks = np.swapaxes(path, 0, 1)
        self.lines(tracks, color=INK, lw=1.4)
        self.markers(tracks, size=4, color="white", mec=INK, mew=1)

    def cells(self, means: Array, fill: float = 0.13) -> None:
        """The region nearest to each mean, tinted with opacity `fill`."""
        (x0, x1), (y0, y1) = self.xlim, self.ylim
        cells = geometry.voronoi(means, np.array([(x0, y0), (x1, y0), (x1, y1), (x0, y1)]))
        tints = [(colour(k), fill) for k in range(len(means))] if fill else "none"
        self.polygons(cells, facecolor=tints, edgecolor=GREY, lw=0.8)

    def field(self, share: Callable[[Array], Array], tint: float = 0.25, n: int = 110) -> None:
        """Tint the plane by blended colours. `share` maps (M, 2) places to (M, K) shares."""
        (x0, x1), (y0, y1) = self.xlim, self.ylim
        steps = (np.arange(n) + 0.5) / n
        grid = np.reshape(np.meshgrid(x0 + (x1 - x0) * steps, y1 - (y1 - y0) * steps), (2, -1))
        self.image((1 - tint + tint * blend(share(grid.T))).reshape(n, n, 3), smooth=True)

    def ellipses(self, model: Mixture, sds: float = 2, **style: Any) -> None:
        """The outline of each component that has any weight, this many sds from its mean."""
        alive, covariances = np.flatnonzero(model.weights).tolist(), model.covariances
        outlines = [geometry.ellipse(model.means[k], covariances[k], sds) for k in alive]
        self.lines(outlines, **{"color": [colour(k) for k in alive], "lw": 2.2, **style})

    def handle(self, control: str, place: Place, ring: bool = True) -> None:
        """Let the reader drag a `Point` control from this place."""
        self.handles[control] = place
        if ring:
            self.markers(place, size=27, mfc="none", mec=INK, mew=1, clip=False)

    # ---- Plain shapes

    def markers(
        self, X: ArrayLike, marker: str = "o", size: float = 8, clip: bool = True, **style: Any
    ) -> None:
        """One look at one or many places."""
        self.add(Markers(np.array(X, dtype=float).reshape(-1, 2), marker, size, **style), clip=clip)

    def dots(self, X: Array, colours: Array, marker: str = "o", size: float = 5.5) -> None:
        """A colour of its own, (N, 3) or (N, 4), at each place. Slower than `markers`."""
        self.add(Shapes([outline(marker)], np.array(colours), places=np.array(X), size=size))

    def line(self, x: ArrayLike, y: ArrayLike, **style: Any) -> None:
        self.add(Line(np.column_stack([x, y]), **style))

    def hline(self, y: float, **style: Any) -> None:
        self.line(self.xlim, [y, y], **{"color": GREY, "lw": 1.2, "ls": "--", **style})

    def vline(self, x: float, **style: Any) -> None:
        self.line([x, x], self.ylim, **{"color": GREY, "lw": 1.2, "ls": "--", **style})

    def lines(self, paths: Iterable[ArrayLike], color: Colour = GREY, **style: Any) -> None:
        """Many polylines, each (n, 2). `color` may give one colour for each."""
        self.add(Shapes([Path(path) for path in paths], edgecolor=color, **style))

    def segments(self, starts: ArrayLike, ends: ArrayLike, **style: Any) -> None:
        """Straight lines from each start to its end, all in one look."""
        a, b = np.broadcast_arrays(np.reshape(starts, (-1, 2)), np.reshape(ends, (-1, 2)))
        x, y = np.stack([a, b, np.full(a.shape, np.nan)], axis=1).reshape(-1, 2).T
        self.line(x, y, **{"color": GREY, "lw": 0.8, **style})

    def polygons(self, outlines: Iterable[Any], **style: Any) -> None:
        """Many filled shapes, each (n, 2). `facecolor` may give one colour for each."""
        closed = [Path(np.vstack([each, each[:1]]), closed=len(each) > 0) for each in outlines]
        self.add(Shapes(closed, **{"facecolor": FAINT, **style}))

    def band(self, x: ArrayLike, low: ArrayLike, high: ArrayLike, **style: Any) -> None:
        """Fill between two curves."""
        x, low, high = np.broadcast_arrays(x, low, high)
        self.polygons([np.r_[np.c_[x, low], np.c_[x, high][::-1]]], **style)

    def bars(
        self, x: ArrayLike, tops: ArrayLike, width: float = 0.8, base: ArrayLike = 0, **style: Any
    ) -> None:
        x, y1, y0 = np.broadcast_arrays(np.atleast_1d(x), tops, base)
        x0, x1 = x - width / 2, x + width / 2
        self.polygons(np.transpose([(x0, y0), (x1, y0), (x1, y1), (x0, y1)], (2, 0, 1)), **style)

    def image(self, pixels: Array, extent: Extent | None = None, smooth: bool = False) -> None:
        """Grey, RGB or RGBA pixels, as uint8 or from 0 to 1. By default they fill the axes."""
        if pixels.dtype != np.uint8:
            pixels = (pixels.clip(0, 1) * 255 + 0.5).astype(np.uint8)
        self.add(Raster(pixels, extent or (*self.xlim, *self.ylim), smooth))

    # ---- Words

    def text(
        self,
        place: Place,
        words: str,
        nudge: tuple[float, float] = (0, 0),
        *,
        relative: bool = False,
        backed: bool = False,
        **style: Any,
    ) -> None:
        """A label, `nudge` points from its place. A `relative` place is in axes fractions.

        `backed` puts it on a white patch, for a label that lies over other marks.
        """
        look = {"patch": ("white", 0.85) if backed else None, **style}
        base = self.ax.transAxes if relative else self.ax.transData
        self.add(Label(np.array(place), str(words), nudge, **look), base, clip=False)

    def title(self, words: str, **style: Any) -> None:
        """One or two lines above the panel, saying what it shows now."""
        self.words.append(words)
        look = {"size": TEXT, "ha": "left", "va": "bottom", **style}
        self.text((0, 1), words, (0, 6), relative=True, **look)

    def footer(self, words: str, drop: float = 8, **style: Any) -> None:
        """Lines that start `drop` points below the panel. The backdrop must leave room."""
        self.words.append(words)
        look = {"size": TEXT, "ha": "left", "va": "top", **style}
        self.text((0, 0), words, (0, -drop), relative=True, **look)
