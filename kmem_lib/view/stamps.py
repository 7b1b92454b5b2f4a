"""Quick text for live frames, where shaping and rasterising glyphs would take half the time.

From one frame to the next, little changes in a label but its digits. So each digit, and each run
of other characters, is drawn once by matplotlib and then stamped wherever it is needed.
"""

import re
from functools import lru_cache
from math import ceil
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.font_manager import FontProperties

from ..core import Array

PIECE = re.compile(r".*[\u0590-\u08ff].*|[0-9]|[^0-9]+")  # right-to-left text stays whole


class Stamper(RendererAgg):
    """Matplotlib's pixel renderer, with level text made from stamps."""

    def get_text_width_height_descent(self, s: str, prop: FontProperties, ismath: Any) -> Any:
        if ismath or not s:
            return RendererAgg.get_text_width_height_descent(self, s, prop, ismath)
        sizes = [measure(piece, prop, self.dpi) for piece in PIECE.findall(s)]
        advances, ascents, descents = zip(*sizes, strict=True)
        return sum(advances), max(ascents) + max(descents), max(descents)

    def draw_text(
        self, gc: Any, x: float, y: float, s: str, prop: Any, angle: float, *rest: Any, **more: Any
    ) -> None:
        if angle or more.get("ismath"):
            RendererAgg.draw_text(self, gc, x, y, s, prop, angle, *rest, **more)
            return
        ink, plain = tuple(gc.get_rgb()), self.new_gc()
        for piece in PIECE.findall(s):
            left, quarter = divmod(round(4 * x), 4)
            pixels, margin = stamp(piece, prop, self.dpi, ink, quarter / 4)
            self.draw_image(plain, left - margin, round(self.height - y) - margin, pixels)
            x += measure(piece, prop, self.dpi)[0]


@lru_cache(maxsize=4096)
def measure(piece: str, font: FontProperties, dpi: float) -> tuple[float, float, float]:
    """A piece's advance, ascent and descent, in pixels."""
    size: Any = RendererAgg(1, 1, dpi).get_text_width_height_descent
    _, height, descent = size(piece, font, False)
    advance = size(f"|{piece}|", font, False)[0] - size("||", font, False)[0]  # spaces count too
    return advance, height - descent, descent


@lru_cache(maxsize=768)
def stamp(
    piece: str, font: FontProperties, dpi: float, ink: Any, shift: float
) -> tuple[Array, int]:
    """RGBA pixels, bottom row first, and the margin to the left of and below the text's origin."""
    advance, ascent, descent = measure(piece, font, dpi)
    margin = ceil(max(descent, 0) + dpi / 24)
    sheet = RendererAgg(ceil(advance) + 2 * margin, ceil(max(ascent, 0)) + margin + 2, dpi)
    pen = sheet.new_gc()
    pen.set_foreground(ink, isRGBA=True)
    sheet.draw_text(pen, margin + shift, sheet.height - margin, piece, font, 0)
    return np.asarray(sheet.buffer_rgba())[::-1].copy(), margin
