"""A picture for paint.js, which describes the format. Every place and colour is worked out here.

A layer is a list of marks as JSON, in points from the top left of the page, and one block of bytes.
Each array in a mark is [offset, length] in that block: float32 for places, and uint8 for colours.
"""

import json
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any

import numpy as np

from ..core import Array
from ..words import _
from .marks import (
    ACROSS,
    DASHES,
    OUTLINES,
    PATCH_MARGIN,
    Label,
    Line,
    Mark,
    Markers,
    Raster,
    Shapes,
)
from .panel import Panel
from .picture import Picture, ruler
from .style import PAPER, Colour

FAR = 1e6  # points: well off the page, and safe in a float32


def backdrop(picture: Picture, dark: bool = False) -> dict[str, Any]:
    panels = picture.backdrop.panels
    paper = bytes(levels(Mark(), PAPER, dark)).hex()
    return layer([*panels, *map(ruler, panels)], dark) | {
        "size": picture.size,
        "paper": f"#{paper}",
    }


def frame(picture: Picture, dark: bool = False) -> dict[str, Any]:
    """A frame may chart a panel that its backdrop left bare. It then brings its own ruler."""
    pairs = zip(picture.frame, picture.backdrop.panels, strict=True)
    rulers = [ruler(panel) for panel, under in pairs if panel.x is not under.x]
    return layer([*rulers, *picture.frame], dark) | {"alt": picture.alt}


def handles(picture: Picture, controls: Mapping[str, Any]) -> list[list[Any]]:
    """Each place that can be dragged: its control, its index there, its label, x and y."""
    words = _("{what}: drag it, or use the arrow keys")
    return [
        [name, index, words.format(what=controls[name].name_of(index)), *place]
        for panel in picture.frame
        for name, places in panel.handles.items()
        for index, place in enumerate(panel.on_page(places).tolist())
    ]


def layer(panels: Iterable[Panel], dark: bool) -> dict[str, Any]:
    block = bytearray()

    def stored(array: Array) -> tuple[int, int]:
        if array.dtype.kind == "f":
            array = array.clip(-FAR, FAR).astype("<f4")
        block.extend(bytes(-len(block) % 4))  # a typed array must start at a multiple of its size
        block.extend(array.tobytes())
        return len(block) - array.nbytes, array.size

    marks = []
    for panel in panels:
        clip = {"clip": [round(side, 2) for side in panel.box]}
        for mark in panel.marks:
            marks += [plain | clip if mark.clip else plain for plain in on_page(mark, panel, dark)]
    text = json.dumps(marks, default=stored, separators=(",", ":"), ensure_ascii=False)
    return {"marks": text, "block": bytes(block)}


def on_page(mark: Mark, panel: Panel, dark: bool) -> Iterator[dict[str, Any]]:
    match mark:
        case Markers():
            outline, (face, edge) = OUTLINES[mark.marker], mark.face_and_edge
            yield {
                "kind": "markers",
                "places": panel.on_page(mark.places, mark.relative),
                "outline": None if outline is None else outline * (1.0, -1.0),
                "size": float(mark.size),
                "faces": levels(mark, face, dark),
                "edges": levels(mark, edge, dark),
                "width": float(mark.mew),
            }
        case Line():
            cap = {"projecting": "square"}.get(mark.cap, mark.cap) if mark.ls == "-" else "butt"
            yield paths(mark, panel, [mark.places], "none", mark.color, dark) | {"cap": cap}
        case Shapes() if mark.paths:
            yield paths(mark, panel, mark.paths, mark.facecolor, mark.edgecolor, dark)
        case Raster():
            left, right, bottom, top = mark.extent
            yield {
                "kind": "raster",
                "corners": panel.on_page([(left, top), (right, bottom)], mark.relative),
                "columns": mark.pixels.shape[1],
                "colours": mark.levels(dark),
                "indices": None if mark.palette is None else mark.pixels,
                "smooth": bool(mark.smooth),
            }
        case Label():
            [(x, y)] = panel.on_page(mark.place, mark.relative).tolist()
            for line, right, up in mark.baselines() if abs(x + y) < FAR else ():
                yield {
                    "kind": "text",
                    "words": line,
                    "place": [round(x + right, 2), round(y - up, 2)],
                    "across": ACROSS[mark.ha],
                    "turn": mark.rotation,
                    "size": float(mark.size),
                    "weight": mark.weight,
                    "colour": levels(mark, mark.color, dark),
                    "patch": None if mark.patch is None else levels(mark, mark.patch, dark),
                    "margin": PATCH_MARGIN,
                }


def paths(
    mark: Line | Shapes, panel: Panel, outlines: Any, face: Any, edge: Any, dark: bool
) -> dict[str, Any]:
    return {
        "kind": "paths",
        "places": panel.on_page(np.concatenate(outlines), mark.relative),
        "lengths": [len(outline) for outline in outlines],
        "faces": levels(mark, face, dark),
        "edges": levels(mark, edge, dark),
        "width": float(mark.lw),
        "dashes": [mark.lw * length for length in DASHES[mark.ls]],
        "cap": "butt",
    }


def levels(mark: Mark, colours: Colour, dark: bool) -> Array:
    """A mark's colours as bytes. Most are named, and come again in every frame."""
    convert = as_bytes if isinstance(colours, str) else as_bytes.__wrapped__
    return convert(colours, mark.alpha, dark and mark.themed)


@lru_cache(maxsize=256)
def as_bytes(colours: Colour, alpha: float | None, dark: bool) -> Array:
    return np.array(Mark(alpha=alpha).tints(colours, dark) * 255 + 0.5, np.uint8)
