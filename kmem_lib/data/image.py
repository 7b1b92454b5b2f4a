"""A reader's own photograph, as a viewer would show it."""

import warnings
from io import BytesIO

import numpy as np
from PIL import Image, ImageCms, ImageOps, UnidentifiedImageError

from ..core import Array
from . import disk

MOST_PIXELS = 70_000_000
FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF")


def load_image(path: disk.Source) -> Array:
    """A JPEG or PNG as (H, W, 3) uint8: upright, in RGB, and white where it is transparent."""
    name, data = disk.read(path)
    too_big = f"{name} is past the limit of {MOST_PIXELS / 1e6:g} megapixels: use a smaller copy."
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            image: Image.Image = Image.open(BytesIO(data), formats=FORMATS)  # reads only the header
        if image.width * image.height > MOST_PIXELS:
            raise Image.DecompressionBombError
        if image.mode in ("I", "F"):  # measurements, with no agreed black and white
            raise UnidentifiedImageError
        ImageOps.exif_transpose(image, in_place=True)
        image = as_rgb(image)
        return np.array(image)
    except Image.DecompressionBombError:
        raise ValueError(too_big) from None
    except UnidentifiedImageError:
        raise ValueError(f"{name} is not a JPEG or PNG picture: export it as one.") from None
    except (OSError, SyntaxError, ValueError, ImageCms.PyCMSError):
        raise ValueError(f"{name} is cut short or damaged: copy or export it again.") from None


def as_rgb(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I;16"):  # 16-bit grey, which `convert` would clip at 255
        levels = np.rint(np.arange(65_536) / 257).astype(np.uint8)
        if "transparency" in image.info:
            levels[image.info["transparency"]] = 255
        image = Image.fromarray(levels[np.asarray(image)])
    elif image.mode == "CMYK" and (inks := image.info.get("icc_profile") or b"")[16:20] == b"CMYK":
        screen = ImageCms.createProfile("sRGB")
        image = ImageCms.profileToProfile(image, BytesIO(inks), screen, outputMode="RGB") or image
    elif image.has_transparency_data:
        ink = image if image.mode == "RGBA" else image.convert("RGBA")
        image = Image.new("RGB", ink.size, "white")
        image.paste(ink, mask=ink)
    return image if image.mode == "RGB" else image.convert("RGB")
