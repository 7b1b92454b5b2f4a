"""From a scene to pixels or to a file. A backdrop is drawn once, and each frame over a copy."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from io import BytesIO
from pathlib import Path
from threading import RLock
from typing import TYPE_CHECKING, Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.transforms import Transform
from PIL import Image

from ..core import Array
from .marks import Panel
from .stamps import Stamper
from .style import RC

if TYPE_CHECKING:
    from .scene import Scene

UNDATED: dict[str, Any] = {".png": {}, ".pdf": {"CreationDate": None}, ".svg": {"Date": None}}
_look = {**dict.copy(matplotlib.rcParamsDefault), **dict.copy(matplotlib.RcParams(RC))}
del _look["backend"]
_drawing = RLock()  # a kernel may serve widgets on one thread and cells on another


@dataclass(frozen=True)
class Picture:
    image: Image.Image
    alt: str
    panels: list[Panel]

    def encode(self, format: str, **options: Any) -> bytes:
        file = BytesIO()
        self.image.save(file, format, **options)
        return file.getvalue()

    def handles(self) -> dict[str, tuple[Any, Transform]]:
        """Each handle's place in data units, and the map from those to fractions of the picture."""
        return {
            name: (place, panel.ax.transData + panel.ax.figure.transFigure.inverted())
            for panel in self.panels
            for name, place in panel.handles.items()
        }


@contextmanager
def styled() -> Iterator[None]:
    """The course's look. The reader's own matplotlib settings neither affect it nor change."""
    with _drawing:  # `rc_context` would check every setting again, at each frame
        theirs = dict(dict.items(matplotlib.rcParams))
        del theirs["backend"]
        dict.update(matplotlib.rcParams, _look)
        try:
            yield
        finally:
            dict.update(matplotlib.rcParams, theirs)


def picture(scene: "Scene", dpi: float) -> Picture:
    with styled():
        arguments = scene.backdrop_arguments()
        renderer, axes, blank = drawn_backdrop(scene.backdrop, scene.size, dpi, **arguments)
        panels = scene.mark(axes)
        pixels = np.asarray(renderer.buffer_rgba())
        pixels[:] = blank
        for panel in panels:
            for mark in panel.marks:
                mark.draw(renderer)
        image = Image.frombytes("RGB", pixels.shape[1::-1], pixels, "raw", "RGBX")
    lines = (line for panel in panels for words in panel.words for line in words.splitlines())
    return Picture(image, f"{scene.caption} {'; '.join(lines)}".strip(), panels)


@lru_cache(maxsize=6)
def drawn_backdrop(
    backdrop: Callable[..., Sequence[Axes]], size: tuple[float, float], dpi: float, /, **values: Any
) -> tuple[Stamper, Sequence[Axes], Array]:
    """A renderer to draw marks with, the backdrop's axes, and its pixels."""
    canvas = FigureCanvasAgg(Figure(size, dpi))
    axes = backdrop(canvas.figure, **values)
    canvas.draw()
    return Stamper(*canvas.get_width_height(), dpi), axes, np.asarray(canvas.buffer_rgba())


def figure(scene: "Scene") -> Figure:
    """A new matplotlib figure that holds the backdrop and the marks. Use it within `styled`."""
    result = Figure(scene.size)
    for panel in scene.mark(scene.backdrop(result, **scene.backdrop_arguments())):
        for mark in panel.marks:
            mark.set_zorder(1)  # so that they keep their order, as in the live picture
            result.add_artist(mark)
    return result


def save(scene: "Scene", path: Path, dpi: float) -> None:
    suffix = path.suffix.lower()
    if suffix not in UNDATED:
        raise ValueError(f"Cannot save {path.name!r}: end the name in {', '.join(UNDATED)}.")
    with styled():
        figure(scene).savefig(path, dpi=dpi, metadata=UNDATED[suffix])
