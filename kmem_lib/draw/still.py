"""A picture as a matplotlib figure, of stock artists on real axes.

matplotlib takes what it is not told from the reader's own `rcParams`, so each artist is told all
that shows. Nothing here changes those settings.
"""

import pathlib
from collections.abc import Iterator
from io import BytesIO
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import PathCollection
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.lines import Line2D
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import IdentityTransform, offset_copy
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from ..core import Array
from ..saving import FORMATS, write
from ..view.axis import LINEAR, LOG
from ..view.marks import DASHES, OUTLINES, PATCH_MARGIN, Label, Line, Mark, Markers, Raster, Shapes
from ..view.panel import Panel
from ..view.picture import EDGE, NOTCH, TICK_PAD, Picture, label_distances
from ..view.style import INCH, INK, PAPER, SMALL, TEXT
from ..words import _
from .fonts import lettering
from .vector import vector

BACKDROP, RULER, FRAME = 0.4, 0.5, 0.6  # z-orders, all below whatever the reader adds
PLAIN: dict[str, Any] = {"path_effects": [], "sketch_params": None}


class Still:
    """`scale` enlarges the whole picture, text and all, so that its layout never shifts."""

    def __init__(
        self, picture: Picture, scale: float = 1, dark: bool = False, transparent: bool = False
    ) -> None:
        self.scale, self.dark, self.alt = scale, dark, picture.alt
        self.paper, self.transparent = self.tint(PAPER), transparent
        width, height = picture.size
        inches = width * scale / INCH, height * scale / INCH
        self.figure = Figure(inches, 100, facecolor=self.paper, frameon=not transparent)
        self.figure.set_layout_engine("none")
        self.figure.patch.set(**PLAIN)
        for under, panel in zip(picture.backdrop.panels, picture.frame, strict=True):
            left, top, across, down = panel.box
            box = left / width, 1 - (top + down) / height, across / width, down / height
            ax = self.figure.add_axes(box, facecolor="none")
            self.rule(ax, panel)
            for marks, zorder in (under.marks, BACKDROP), (panel.marks, FRAME):
                for mark in marks:
                    for artist in self.artists(mark, ax):
                        ax.add_artist(artist).set(zorder=zorder, clip_on=mark.clip, **PLAIN)

    def pixels(self, dpi: float) -> Image.Image:
        self.figure.set_dpi(dpi)
        canvas = FigureCanvasAgg(self.figure)
        canvas.draw()
        image = Image.fromarray(np.asarray(canvas.buffer_rgba()))
        return image.convert("RGBA" if self.transparent else "RGB")

    def encoded(self, format: str, dpi: float, **options: Any) -> bytes:
        """A PNG, PDF or SVG file. A PNG carries the alt text."""
        if format != "png":
            return vector(self.figure, format, dpi)
        file, info = BytesIO(), PngInfo()
        info.add_itxt("Description", self.alt)
        self.pixels(dpi).save(file, "PNG", dpi=(dpi, dpi), pnginfo=info, **options)
        return file.getvalue()

    def save(self, path: pathlib.Path, dpi: float) -> None:
        if (format := path.suffix.lower()[1:]) not in FORMATS:
            words = _("Cannot save {name}: end the name in .png, .pdf or .svg.")
            raise ValueError(words.format(name=repr(path.name)))
        write(path, self.encoded(format, dpi))

    def close(self) -> None:
        """Free the pixels now. A figure refers to itself, so they would wait for the collector."""
        self.figure.clear()
        FigureCanvasAgg(self.figure)

    def tint(self, colour: Any) -> Any:
        return tuple(Mark().tints(colour, self.dark)[0])

    def rule(self, ax: Axes, panel: Panel) -> None:
        """Give the axes the panel's limits, sides, ticks and labels, where `ruler` puts them."""
        scale, edge, ink = self.scale, self.tint(panel.edge), self.tint(INK)
        ax.set(axisbelow=True, autoscale_on=False)
        ax.grid(False, which="both")
        for side, spine in ax.spines.items():
            spine.set(visible=side in panel.sides, color=edge, lw=EDGE * scale, ls="-", **PLAIN)
            spine.set(zorder=RULER, facecolor="none")
        below, beside = label_distances(panel)
        for name, ours, side, place in (
            ("x", panel.x, "bottom", (0.5, -below / panel.box.height)),
            ("y", panel.y, "left", (-beside / panel.box.width, 0.5)),
        ):
            axis, set_scale = getattr(ax, f"{name}axis"), getattr(ax, f"set_{name}scale")
            if ours.scale is LOG:
                set_scale("log", nonpositive="mask")
            elif ours.scale is not LINEAR:
                set_scale("function", functions=ours.scale)
            axis.minorticks_off()
            notch = NOTCH * (side in panel.sides)
            axis.set_tick_params(
                **{"tick1On": True, "tick2On": False, "label1On": True, "label2On": False},
                **{"length": notch * scale, "width": EDGE * scale, "direction": "out"},
                **{"pad": (TICK_PAD - notch) * scale, "color": edge, "labelcolor": ink},
            )
            axis.set_ticks([value for value, words in ours.ticks])
            looks = [lettering(words, SMALL * scale) for value, words in ours.ticks]
            labels = axis.set_ticklabels([look["text"] for look in looks])
            for label, look in zip(labels, looks, strict=True):
                label.set(**look, **PLAIN, va="top" if name == "x" else "center")
                label.set(ha="center" if name == "x" else "right")
            axis.label.set(**lettering(ours.label, TEXT * scale), color=ink, ha="center", **PLAIN)
            axis.set_label_coords(*place)
        ax.set(xlim=panel.xlim, ylim=panel.ylim)

    def artists(self, mark: Mark, ax: Axes) -> Iterator[Artist]:
        scale, dark = self.scale, self.dark
        to_page = ax.transAxes if mark.relative else ax.transData
        match mark:
            case Markers():
                outline = OUTLINES[mark.marker]
                face, edge = (mark.tints(c, dark) for c in mark.face_and_edge)
                yield PathCollection(
                    [Path.circle(radius=0.5) if outline is None else path(outline)],
                    [(mark.size * scale) ** 2],
                    offsets=mark.places,
                    offset_transform=to_page,
                    transform=IdentityTransform(),
                    joinstyle="round",
                    snap=False,
                    **self.look(face, edge, mark.mew, "-"),
                )
            case Line():
                line = Line2D(*mark.places.T, transform=to_page, marker="", antialiased=True)
                line.set(color=mark.tints(mark.color, dark)[0], lw=mark.lw * scale)
                line.set_linestyle((0, DASHES[mark.ls]) if DASHES[mark.ls] else "-")
                line.set(solid_capstyle=mark.cap, dash_capstyle="butt")
                line.set(solid_joinstyle="round", dash_joinstyle="round")
                yield line
            case Shapes():
                face, edge = (mark.tints(c, dark) for c in (mark.facecolor, mark.edgecolor))
                look = self.look(face, edge, mark.lw, mark.ls)
                paths = [path(outline) for outline in mark.paths]
                yield PathCollection(paths, transform=to_page, joinstyle="round", **look)
            case Raster():
                blur = "bilinear" if mark.smooth else "nearest"
                image = AxesImage(ax, interpolation=blur, origin="upper", extent=mark.extent)
                levels = mark.levels(dark)
                image.set(transform=to_page, resample=True)
                image.set_data(levels if mark.palette is None else levels[mark.pixels])
                yield image
            case Label() if np.isfinite(mark.place).all():
                for words, right, up in mark.baselines():
                    text = Text(*mark.place, ha=mark.ha, va="baseline", rotation_mode="anchor")
                    text.set(**lettering(words, mark.size * scale, mark.weight))
                    text.set(color=mark.tints(mark.color, dark)[0], rotation=mark.rotation)
                    nudge = right * scale, up * scale
                    text.set_transform(offset_copy(to_page, self.figure, *nudge, units="points"))
                    if mark.patch is not None:
                        patch = {"fc": mark.tints(mark.patch, dark)[0], "lw": 0, **PLAIN}
                        text.set_bbox({**patch, "pad": PATCH_MARGIN * scale})
                    yield text

    def look(self, faces: Array, edges: Array, width: float, dashes: str) -> dict[str, Any]:
        return {
            "facecolors": faces,
            "edgecolors": edges,
            "linewidths": width * self.scale,
            "linestyles": [(0, DASHES[dashes] or None)],
            "antialiaseds": [True, True],  # given one of everything, it snaps marks to pixels
            "capstyle": "butt",
        }


def path(outline: Array) -> Path:
    closed = len(outline) > 2 and np.allclose(outline[0], outline[-1], rtol=1e-12, atol=0)
    return Path(np.reshape(outline, (-1, 2)), closed=closed)
