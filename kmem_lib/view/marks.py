"""The five things that a picture is made of. Places are in data units, and sizes in points."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np

from ..core import Array
from .style import INK, SMALL, Colour, on_dark, rgba, width

Extent = tuple[float, float, float, float]  # left, right, bottom, top
DASHES = {"-": (), "--": (3.7, 1.6), ":": (1, 1.65), "-.": (6.4, 1.6, 1, 1.6)}  # in line widths
ASCENT = 0.76  # the part of a line's height that lies above its baseline
ACROSS = {"left": 0, "center": 0.5, "right": 1}
UP = {"bottom": 0, "baseline": 1 - ASCENT, "center": 0.5, "top": 1}
PATCH_MARGIN = 2
BOLD = 1.15  # how much wider bold letters are


def ring(radii: Sequence[float], turn: float = 0) -> Array:
    """A closed outline with evenly spaced corners, the first `turn` degrees from the top."""
    angles = np.radians(90 + turn + np.linspace(0, 360, len(radii) + 1))
    reach = np.array([*radii, radii[0]])
    return np.column_stack([reach * np.cos(angles), reach * np.sin(angles)])


def cross(arm: Sequence[tuple[float, float]]) -> Array:
    """A closed outline of four arms, from the corners of one."""
    corners = np.outer(1j ** np.arange(5), [complex(*corner) for corner in arm]).ravel()
    return np.column_stack([corners.real, corners.imag])[: 4 * len(arm) + 1]


TRIANGLE, GAP = np.array([(0, 0.5), (-0.5, -0.5), (0.5, -0.5), (0, 0.5)]), (np.nan, np.nan)
OUTLINES: dict[str, Array | None] = {  # one unit wide
    "o": None,  # each painter has a true circle
    "^": TRIANGLE,
    "v": -TRIANGLE,
    ">": TRIANGLE[:, ::-1],
    "<": -TRIANGLE[:, ::-1],
    "s": ring([0.5**0.5] * 4, 45),
    "D": ring([0.5**0.5] * 4),
    "p": ring([0.5] * 5),
    "*": ring([0.5, 0.191] * 5),
    "P": cross([(0.5, -1 / 6), (0.5, 1 / 6), (1 / 6, 1 / 6)]),
    "X": cross([(0.25, 0), (0.5, 0.25), (0.25, 0.5)]),
    "|": np.array([(0, -0.5), (0, 0.5)]),
    "_": np.array([(-0.5, 0), (0.5, 0)]),
    "+": np.array([(0, -0.5), (0, 0.5), GAP, (-0.5, 0), (0.5, 0)]),
    "x": np.array([(-0.5, -0.5), (0.5, 0.5), GAP, (-0.5, 0.5), (0.5, -0.5)]),
}


@dataclass(eq=False)
class Mark:
    _: KW_ONLY
    alpha: float | None = None
    relative: bool = False  # its places are fractions of the panel
    clip: bool = True  # it stops at the panel's edge
    themed: bool = True  # its colours follow a dark theme, which a photograph's must not

    def tints(self, colours: Colour, dark: bool) -> Array:
        """The colours as they are painted, (n, 4)."""
        numbers = rgba(colours) if self.alpha is None else rgba(colours) * (1, 1, 1, self.alpha)
        return on_dark(numbers) if dark and self.themed else numbers


@dataclass(eq=False)
class Markers(Mark):
    """One marker at each place, in one colour or one each.

    `mfc` and `mec` override `color` for its face and its edge, and `mew` is the edge's width.
    """

    places: Array
    marker: str = "o"
    size: float = 8
    color: Colour = INK
    mfc: Colour = None
    mec: Colour = None
    mew: float = 1

    @property
    def face_and_edge(self) -> list[Colour]:
        return [self.color if each is None else each for each in (self.mfc, self.mec)]


@dataclass(eq=False)
class Line(Mark):
    """A line through the places, with a break at each NaN."""

    places: Array
    color: Colour = INK
    lw: float = 2
    ls: str = "-"
    cap: str = "projecting"  # or "butt" or "round". Dashes always have "butt".


@dataclass(eq=False)
class Shapes(Mark):
    """Many outlines, each (n, 2), in one colour or one each. To close one, repeat its start."""

    paths: Sequence[Array]
    facecolor: Colour = "none"
    edgecolor: Colour = "none"
    lw: float = 1
    ls: str = "-"


@dataclass(eq=False)
class Raster(Mark):
    """Pixels over an extent, top row first: uint8 RGBA or, (h, w), places in a `palette`."""

    pixels: Array
    extent: Extent
    smooth: bool = False
    palette: Colour = None

    def levels(self, dark: bool) -> Array:
        """The uint8 RGBA of each colour in the palette or, if there is none, of each pixel."""
        if self.palette is None and self.alpha is None and not (dark and self.themed):
            return self.pixels
        colours = self.pixels.reshape(-1, 4) / 255 if self.palette is None else self.palette
        levels: Array = (self.tints(colours, dark) * 255 + 0.5).astype(np.uint8)
        return levels.reshape(self.pixels.shape) if self.palette is None else levels


@dataclass(eq=False)
class Label(Mark):
    """Lines of plain text, `nudge` points from a place, on a `patch` of colour if one is given."""

    place: Any
    words: str
    nudge: tuple[float, float] = (0, 0)
    size: float = SMALL
    color: Colour = INK
    ha: str = "center"
    va: str = "center"
    weight: str = "normal"
    rotation: float = 0  # degrees anticlockwise
    linespacing: float = 1.2
    patch: Colour = None

    def baselines(self) -> list[tuple[str, float, float]]:
        """Each line, and how far its baseline's anchor is to the right of the place, and above."""
        lines, pitch = self.words.split("\n"), self.size * self.linespacing
        height = self.size + pitch * (len(lines) - 1)
        first = (1 - UP[self.va]) * height - ASCENT * self.size
        upwards = 1j ** (1 + self.rotation / 90)
        shifts = [complex(*self.nudge) + (first - i * pitch) * upwards for i in range(len(lines))]
        return [(line, z.real, z.imag) for line, z in zip(lines, shifts, strict=True) if line]

    def corners(self) -> Array:
        """About where each line's four corners are, to the right of the place and above: (n, 2)."""
        found = []
        for line, right, up in self.baselines():
            length = width(line, self.size) * (BOLD if self.weight == "bold" else 1)
            box = length * (np.array([0, 1]) - ACROSS[self.ha])[:, None]
            box = box + 1j * self.size * np.array([ASCENT - 1, ASCENT])
            found += [*(complex(right, up) + box.ravel() * 1j ** (self.rotation / 90))]
        return np.column_stack([np.real(found), np.imag(found)])
