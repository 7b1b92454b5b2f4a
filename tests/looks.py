"""Ways to look at a scene: at many settings, through both painters, and for faults in its text.

`python tests/looks.py SCENE… --out FOLDER` writes contact sheets to look through.
"""

import json
from argparse import ArgumentParser
from base64 import b64decode, b64encode
from functools import cache
from io import BytesIO
from itertools import combinations
from pathlib import Path

import numpy as np
from lab import chromium
from matplotlib.backends.backend_agg import RendererAgg
from PIL import Image

import kmem_lib as km
from kmem_lib import scenes
from kmem_lib.draw.fonts import lettering
from kmem_lib.draw.still import Still
from kmem_lib.scenes import article
from kmem_lib.view import wire
from kmem_lib.view.controls import Data, Point, Points, Slider, Steps

PAINT = Path(km.__file__).parent / "draw/paint.js"
EVERY = [*scenes.CHAPTER_OF, *article.STILLS]


def named(name):
    return getattr(scenes, name) if name in scenes.CHAPTER_OF else article.load(name)


def takes_data(scene):
    return isinstance(scene.controls.get("data"), Data)


def extremes(control):
    ends = control.values[0], control.values[-1]
    return ends if isinstance(control, Slider) else control.values


def any_value(control, rng):
    if isinstance(control, Point):
        place = rng.uniform(*control.x), rng.uniform(*control.y)
        return [place] if isinstance(control, Points) else place
    values = control.values[:12] if isinstance(control, Steps) else control.values
    return values[rng.integers(len(values))]


def settings(scene, mixtures=10):
    """As it opens, at its presets, at every control's extremes, and at seeded mixtures."""
    yield scene
    yield from map(scene.preset, scene.presets)
    for name, control in scene.controls.items():
        yield from (scene(**{name: value}) for value in extremes(control))
    rng = np.random.default_rng(0)
    for _ in range(mixtures if scene.controls else 0):
        yield scene(**{name: any_value(control, rng) for name, control in scene.controls.items()})


@cache
def readers_data():
    """Data as lecturers bring them."""
    from pandas import DataFrame

    rng = np.random.default_rng(1)
    blobs = rng.normal(size=(120, 2)) + np.repeat([(0, 0), (5, 1), (2, 6)], 40, axis=0)
    long = "Annual household income before tax, in $ and $thousands, as reported"
    return {
        "raw units": DataFrame(km.datasets.faithful(), columns=["喷发时间（分钟）", long]),
        "long ticks": blobs * 900 - 9000,
        "long names and a factor": DataFrame(blobs * 3e11 + 2e12, columns=[long, long.upper()]),
        "unequal units": DataFrame(blobs * (7000, 4) + (50_000, 40), columns=["income", "age"]),
        "an outlier": np.vstack([blobs, (9999, 9999)]),
        "tiny": blobs * 1e-9,
        "huge and far": blobs * 3e7 + 1.7e15,
        "six points": [(0, 0), (1, 0), (0, 1), (10, 10), (11, 10), (10, 10)],
        "wide and long": rng.normal(size=(5000, 7)) + 4 * rng.integers(2, size=(5000, 1)),
    }


# ---- Text


@cache
def printed_width(words, size, weight):
    look = lettering(words, size, weight)
    measure = RendererAgg(1, 1, 720).get_text_width_height_descent
    return measure(look["text"], look["fontproperties"], False)[0] / 10


def lines_of(picture):
    """Every line of text, backdrop and ticks included, as paint.js is given it."""
    layers = wire.backdrop(picture), wire.frame(picture)
    return [m for layer in layers for m in json.loads(layer["marks"]) if m["kind"] == "text"]


def corners(line, width):
    """Of the box that holds a line's lower-case letters and digits."""
    x, size = -line["across"] * width, line["size"]
    box = [x + 0.1j * size, x + width + 0.1j * size, x + width - 0.72j * size, x - 0.72j * size]
    return complex(*line["place"]) + np.array(box) * 1j ** (-line["turn"] / 90)


def overlap(a, b):
    """Whether no side of either box separates the two."""
    for side in (*np.diff(a[:3]), *np.diff(b[:3])):
        one, other = (a * side.conjugate()).real, (b * side.conjugate()).real
        if one.max() <= other.min() or other.max() <= one.min():
            return False
    return True


def faults_in_text(picture, measure=printed_width):
    """Words that run off the picture, show a NaN, are too small, or lie on other words."""
    (width, height), faults, boxes = picture.size, [], []
    for line in lines_of(picture):
        words = line["words"]
        box = corners(line, measure(words.strip(), line["size"], line["weight"]))
        x0, x1, y0, y1 = box.real.min(), box.real.max(), box.imag.min(), box.imag.max()
        if min(x0, y0, width - x1, height - y1) < 0:
            faults.append(f"{words!r} runs off the picture")
        if {"nan", "inf"} & set(words.lower().replace(",", " ").split()):
            faults.append(f"{words!r} shows a NaN")
        if line["size"] < 9:
            faults.append(f"{words!r} is too small")
        boxes.append((words, box, x0, x1, y0, y1))
    for (a, one, *p), (b, other, *q) in combinations(boxes, 2):
        if p[0] < q[1] and q[0] < p[1] and p[2] < q[3] and q[2] < p[3] and overlap(one, other):
            faults.append(f"{a!r} overlaps {b!r}")
    return faults


# ---- The browser's painter, with no Jupyter


class Canvas:
    def __init__(self, browser):
        self.page = browser.new_page()
        code = PAINT.read_text(encoding="utf-8") + "window.Painter = Painter; window.FONTS = FONTS;"
        self.page.add_script_tag(content=code, type="module")
        self.page.wait_for_function("'Painter' in window")
        self.widths = {}

    def pixels(self, picture, dpi=100, dark=False, words=True):
        layers = [wire.backdrop(picture, dark), wire.frame(picture, dark)]
        for layer in () if words else layers:
            unseen = {"colour": [len(layer["block"]), 4]}
            layer["marks"] = json.dumps([mark | unseen for mark in json.loads(layer["marks"])])
            layer["block"] += bytes(4)
        url = self.page.evaluate(
            """([layers, pixels]) => {
                for (const layer of layers)
                    layer.block = Uint8Array.from(atob(layer.block), c => c.charCodeAt(0));
                const painter = new Painter(document.createElement('canvas'));
                painter.prepare(layers[0], pixels);
                painter.paint(layers[1]);
                return painter.canvas.toDataURL();
            }""",
            [
                [
                    json.loads(json.dumps(layer, default=lambda b: b64encode(b).decode()))
                    for layer in layers
                ],
                round(picture.size[0] * dpi / 72),
            ],
        )
        return Image.open(BytesIO(b64decode(url.partition(",")[2]))).convert("RGB")

    def measurer(self, pictures):
        """A `measure` for `faults_in_text`, from the browser's own fonts."""
        lines = (line for picture in pictures for line in lines_of(picture))
        keys = list({(line["words"].strip(), line["size"], line["weight"]) for line in lines})
        widths = self.page.evaluate(
            """keys => { const pen = document.createElement('canvas').getContext('2d');
                         return keys.map(([words, size, weight]) => {
                             pen.font = `${weight} ${size}px ${FONTS}`;
                             return pen.measureText(words).width }) }""",
            [list(key) for key in keys],
        )
        table = dict(zip(keys, widths, strict=True))
        return lambda *key: table[key]


# ---- Contact sheets


def sheet(images, across):
    width, height = (max(image.size[i] for image in images) + 8 for i in (0, 1))
    whole = Image.new("RGB", (across * width, -(-len(images) // across) * height), "#8899aa")
    for n, image in enumerate(images):
        whole.paste(image, (n % across * width, n // across * height))
    return whole


def main():
    parser = ArgumentParser()
    parser.add_argument("names", nargs="+")
    parser.add_argument("--out", type=Path, required=True)
    arguments = parser.parse_args()
    arguments.out.mkdir(parents=True, exist_ok=True)
    with chromium() as browser:
        canvas = Canvas(browser)
        for name in arguments.names:
            scene = named(name)
            opening = scene.picture()
            sheets = {
                "print-browser-dark": (
                    [Still(opening).pixels(100), canvas.pixels(opening)]
                    + [canvas.pixels(opening, dark=True)],
                    1,
                ),
                "narrow": ([canvas.pixels(s.picture(True), 75) for s in [*settings(scene)][:3]], 3),
                "settings": ([canvas.pixels(s.picture(), 55) for s in settings(scene, 3)], 3),
            }
            if takes_data(scene):
                pictures = [scene(data=data).picture() for data in readers_data().values()]
                sheets["data"] = [canvas.pixels(picture, 75) for picture in pictures], 2
            for kind, (images, across) in sheets.items():
                sheet(images, across).save(path := arguments.out / f"{name}-{kind}.png")
                print(path)


if __name__ == "__main__":
    main()
