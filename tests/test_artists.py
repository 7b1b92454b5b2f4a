"""Our quick marks against matplotlib's own artists, pixel for pixel."""

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.text import Text

from kmem_lib.view.marks import Panel
from kmem_lib.view.render import styled
from kmem_lib.view.style import SHAPES

X = np.random.default_rng(0).uniform(0.8, 11, (12, 2))  # some lie outside the axes
TRIANGLES, TINTS = list(X.reshape(4, 3, 2)), ["red", ("blue", 0.3), "green", "none"]


def pixels(draw):
    with styled():
        canvas = FigureCanvasAgg(Figure((3, 2), 110))
        panel = Panel(canvas.figure.add_subplot(xlim=(1, 10), ylim=(1, 10), yscale="log"))
        draw(panel)
        for mark in panel.marks:
            mark.draw(canvas.get_renderer())
    result = np.array(canvas.get_renderer().buffer_rgba(), dtype=int)
    assert result[..., 3].any()
    return result


def assert_same(ours, theirs):
    assert np.abs(pixels(ours) - pixels(lambda panel: panel.add(theirs))).max() <= 1


@pytest.mark.parametrize("marker", [*SHAPES, "*", "+", "x", "|"])
@pytest.mark.parametrize("look", [{"mfc": "none", "mew": 2}, {"mec": "black", "alpha": 0.5}])
def test_markers(marker, look):
    theirs = Line2D(*X.T, ls="", marker=marker, ms=9, color="red", **look)
    assert_same(lambda panel: panel.markers(X, marker, 9, color="red", **look), theirs)


@pytest.mark.parametrize("ls", ["-", "--", ":", "-."])
def test_a_line_with_a_gap(ls):
    x, y = np.insert(X, 5, np.nan, axis=0).T
    look = {"color": "red", "lw": 3, "ls": ls, "alpha": 0.5}
    assert_same(lambda panel: panel.line(x, y, **look), Line2D(x, y, **look))


def test_many_shapes():
    look = {"facecolor": TINTS, "edgecolor": "black", "lw": 2}
    assert_same(lambda panel: panel.polygons(TRIANGLES, **look), PolyCollection(TRIANGLES, **look))
    look = {"color": TINTS, "lw": 2, "ls": "--"}
    assert_same(lambda panel: panel.lines(TRIANGLES, **look), LineCollection(TRIANGLES, **look))


@pytest.mark.parametrize("ha", ["left", "center", "right"])
@pytest.mark.parametrize("va", ["bottom", "baseline", "center", "top"])
def test_a_label_lies_within_a_pixel(ha, va):
    def corners(draw):
        inked = np.argwhere(pixels(draw)[..., 3] > 100)
        return np.array([inked.min(axis=0), inked.max(axis=0)])

    look = {"ha": ha, "va": va, "size": 13}
    ours = corners(lambda panel: panel.text((5, 3), "J = $12$", **look))
    theirs = corners(lambda panel: panel.add(Text(5, 3, "J = $12$", **look)))
    assert np.abs(ours - theirs).max() <= 1


def test_a_label_keeps_its_place_and_takes_one_family():
    def draw(panel):
        place = np.array([5.0, 3])
        panel.text(place, "iii", family="monospace")
        place += 2

    expected = pixels(lambda panel: panel.text((5, 3), "iii", family=["DejaVu Sans Mono"]))
    assert np.array_equal(pixels(draw), expected)


def test_an_unknown_style_is_named():
    with pytest.raises(ValueError, match="Unknown ls 'dashed': choose from '-', '--'"):
        pixels(lambda panel: panel.hline(3, ls="dashed"))
