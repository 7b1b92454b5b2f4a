"""An image mark. `imshow` resamples with great care, and would take a third of a frame's time."""

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from PIL import Image

from ..core import Array

Extent = tuple[float, float, float, float]  # left, right, bottom, top


class Raster(Artist):
    """uint8 pixels, top row first, stretched over an extent in data units."""

    def __init__(self, pixels: Array, extent: Extent, smooth: bool) -> None:
        super().__init__()
        self.pixels, self.extent, self.smooth = pixels, extent, smooth

    def draw(self, renderer: RendererBase) -> None:
        low, high = self.get_transform().transform(np.reshape(self.extent, (2, 2)).T)
        width, height = np.rint((high - low) * renderer.get_image_magnification()).clip(1)
        resample = Image.Resampling.BILINEAR if self.smooth else Image.Resampling.NEAREST
        image = Image.fromarray(self.pixels[::-1]).resize((int(width), int(height)), resample)
        context = renderer.new_gc()
        context.set_clip_rectangle(self.get_clip_box())
        renderer.draw_image(context, round(low[0]), round(low[1]), np.array(image.convert("RGBA")))
        context.restore()
