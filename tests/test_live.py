"""The live scene, driven from Python through the same traits that the browser sets."""

import re
import subprocess
import sys
from io import BytesIO

import matplotlib
import numpy as np
import pytest
from looks import lines_of
from matplotlib.axes import Axes
from pandas import DataFrame
from PIL import Image
from pytest import approx

import kmem_lib as km
from kmem_lib import scenes
from kmem_lib.draw.still import Still
from kmem_lib.view.axis import LINEAR, LOG, ruled
from kmem_lib.view.controls import Point, Slider, Steps
from kmem_lib.view.geometry import contour, voronoi
from kmem_lib.view.layout import plane, row
from kmem_lib.view.scene import scene


def alt(live):
    return live.screen.frame["alt"]


def backdrop(figure):
    [ax] = row(figure, 1)
    plane(ax, np.array([(-2, -2), (2, 2)]))
    return [ax]


@scene(
    backdrop,
    presets={"odd": {"n": 3, "scale": 1.25}},
    n=Slider("n", range(1, 6), 2),
    scale=Slider("scale", [1.0, 2.0], 1.0),
    step=Steps("step", lambda n: 2 * n),
    spot=Point("spot", (0, 0), x=(-1, 1), y=(-1, 1)),
)
def toy(panel, n, scale, step, spot):
    """A toy."""
    panel.image(np.array([[0.9, 0.5], [0.7, 0.3]]), (-2, 0, -2, 1))
    panel.handle("spot", spot)
    panel.title(f"n={n} step={step} $a$ {scale / (n - 5):.2f}")


def test_a_slider_redraws_only_its_own_copy_and_reset_restores_it():
    one, other = toy.live(), toy.live()
    first, under = one.screen.frame, one.screen.backdrop
    one.inputs["n"].value = 3
    assert "n=3" in alt(one) and one.screen.frame != first and one.screen.backdrop is under
    assert other.screen.frame == first and toy.values["n"] == 2
    one.reset()
    assert one.screen.frame == first and one.inputs["n"].value == 2


def test_the_step_slider_follows_the_length_of_the_run():
    live = toy.live()
    live.inputs["n"].value = 4
    assert (live.inputs["step"].max, live.inputs["step"].value) == (8, 8)
    live.inputs["step"].value = 5
    live.inputs["n"].value = 1
    assert "step=2" in alt(live) and live.inputs["step"].value == 2


@pytest.mark.parametrize("stop", ["reset", "preset", "button", "step"])
def test_a_tick_that_was_on_its_way_does_not_play_on(stop):
    live = toy.live()
    live.players["step"].click()
    live.screen.tick = 1
    assert live.screen.playing and "step=1" in alt(live)
    {
        "reset": live.reset,
        "preset": lambda: setattr(live.presets, "value", "odd"),
        "button": live.players["step"].click,
        "step": lambda: live.step("step", -1),
    }[stop]()
    live.set(step=2)
    live.screen.tick = 2
    assert not live.screen.playing and "step=2" in alt(live)


def test_a_slow_frame_shows_its_drafts_and_a_quick_one_does_not(monkeypatch):
    clock = [0]
    monkeypatch.setattr("kmem_lib.view.session.monotonic", lambda: clock[0])

    @scene(backdrop, pause=Slider("pause", [0, 0.001, 1], 0))
    def slow(panel, pause):
        for part in "abc":
            panel.title(f"{part}{pause:g}")
            clock[0] += pause
            yield

    live, sent = slow.live(), []
    live.screen.observe(lambda change: sent.append(change.new["alt"]), "frame")
    live.set(pause=0.001)
    live.set(pause=1)
    assert sent == ["a0.001; b0.001; c0.001", "a1", "a1; b1", "a1; b1; c1"]


def test_a_preset_may_lie_between_the_stops():
    live = toy.live()
    live.presets.value = "odd"
    assert (live.inputs["scale"].value, live.presets.value) == (1.25, "odd")
    live.inputs["n"].value = 1
    assert live.presets.value == ""


def test_an_error_in_a_frame_is_shown_and_raised_and_then_clears():
    live = toy.live()
    with pytest.raises(ZeroDivisionError):
        live.inputs["n"].value = 5
    assert "ZeroDivisionError" in live.screen.error
    live.inputs["n"].value = 4
    assert live.screen.error == ""


def test_a_drag_lands_under_the_pointer_and_stays_in_range():
    live = toy.live()
    live.screen.drag = ["spot", 0, 380.5, 120, 1]
    assert live.screen.frame["handles"][0][3:] == approx([380.5, 120])
    live.screen.drag = ["spot", 0, 9000, 9000, 2]
    assert live.scene.values["spot"] == (1, -1)


def test_save_writes_what_is_showing_and_overwrites_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "toy.png").write_text("mine")
    live = toy.live()
    live.set(n=4, spot=(1, 1))
    live.save_as("png")
    assert (tmp_path / "toy.png").read_text() == "mine"
    toy(n=4, spot=(1, 1)).save("expected.png")
    assert (tmp_path / "toy-2.png").read_bytes() == (tmp_path / "expected.png").read_bytes()


def test_a_failed_save_harms_nothing(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("os.fsync", full)
    (tmp_path / "toy.pdf").write_text("mine")
    with pytest.raises(OSError, match="toy.pdf"):
        toy.save("toy.pdf")
    live = toy.live()
    live.save_as("png")
    assert "No space" in live.screen.error
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("toy.pdf", "mine")]


def test_a_figure_has_real_axes_in_the_datas_units():
    figure = scenes.lloyd.figure()
    ax, panel = figure.axes[0], scenes.lloyd.picture().frame[0]
    assert type(ax) is Axes and ax.get_xlabel() == "eruption length (standardised)"
    ax.plot(1.5, -1.5, "s", color="#ff00ff", ms=10)
    figure.savefig(file := BytesIO(), dpi=72)
    [(x, y)] = panel.on_page((1.5, -1.5))
    assert Image.open(file).getpixel((round(x), round(y)))[:3] == (255, 0, 255)
    assert ax.get_xlim() == panel.xlim


@pytest.mark.parametrize(
    "call, cause",
    [
        (lambda: toy(n=9), "whole number from 1 to 5"),
        (lambda: toy(n=1.5), "whole number"),
        (lambda: toy(scael=1), "Did you mean 'scale'"),
        (lambda: toy(spot=(5, 0)), "from -1 to 1"),
        (lambda: toy.preset("od"), "Did you mean 'odd'"),
        (lambda: toy.save("toy.bmp"), ".png"),
        (lambda: scenes.lloyd(data="Mars"), "Old Faithful"),
    ],
)
def test_bad_settings(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


THEIRS = {
    "font.family": "serif",
    "font.size": 7,
    "font.weight": "bold",
    "font.style": "italic",
    "text.color": "red",
    "text.usetex": True,
    "lines.markeredgewidth": 5,
    "lines.marker": "x",
    "lines.linestyle": ":",
    "patch.force_edgecolor": True,
    "axes.facecolor": "black",
    "axes.grid": True,
    "axes.linewidth": 4,
    "axes.labelweight": "bold",
    "axes.spines.left": False,
    "xtick.top": True,
    "xtick.direction": "in",
    "ytick.minor.visible": True,
    "image.origin": "lower",
    "figure.facecolor": "green",
    "figure.autolayout": True,
    "savefig.bbox": "tight",
    "path.sketch": (1, 100, 2),
}


@pytest.mark.parametrize("name", ["stiffen", "landscape"])
def test_the_readers_matplotlib_settings_do_not_change_a_still(name):
    picture = getattr(scenes, name).picture()
    plain = Still(picture).pixels(77).tobytes()
    with matplotlib.rc_context(THEIRS):
        assert Still(picture).pixels(77).tobytes() == plain


def test_the_readers_settings_are_their_own_at_every_moment_of_a_drawing(tmp_path):
    """JupyterLab 4.6 answers a widget on one thread while a cell runs on another."""
    settings, seen = matplotlib.rcParams, set()

    def look(*event):
        seen.add(tuple(dict.get(settings, key) for key in ("font.size", "pdf.fonttype")))

    with matplotlib.rc_context({"font.size": 7, "pdf.fonttype": 3}):
        live = toy.live()
        sys.setprofile(look)
        try:
            live.set(n=3)
            toy.save(tmp_path / "toy.pdf")
        finally:
            sys.setprofile(None)
    assert seen == {(7, 3)}


def test_a_dark_or_narrow_screen_gets_its_own_picture():
    live = scenes.stiffen.live()
    wide = live.screen.backdrop
    live.screen.set_state({"dark": True, "narrow": True})
    width, height = live.screen.backdrop["size"]
    assert wide["paper"] == "#ffffffff" and live.screen.backdrop["paper"] == "#111111ff"
    assert width <= wide["size"][0] / 2 and height == approx(3 * wide["size"][1])
    assert len({panel.box.top for panel in live.picture.frame}) == 3


# ---- The reader's data


def test_a_table_gives_its_names_and_says_what_was_done_to_it():
    table = km.load_table(km.datasets.FILES / "iris.csv")
    picture = scenes.lloyd(data=table).picture()
    variances = np.linalg.eigvalsh(np.cov(table.values.T))
    assert (
        "4 columns" in picture.alt and f"{variances[2:].sum() / variances.sum():.0%}" in picture.alt
    )
    assert any("projected" in line["words"] for line in lines_of(picture))

    frame = DataFrame(np.random.default_rng(0).normal(size=(5000, 2)), columns=["$a$ <b>", "身高"])
    picture = scenes.lloyd(k=3)(data=frame).picture()
    assert (picture.frame[0].x.label, picture.frame[0].y.label) == ("$a$ <b>", "身高")
    assert "600 of the 5,000 rows" in picture.alt and len(picture.frame[0].handles["centres"]) == 3
    assert Still(picture).figure.axes[0].get_ylabel() == "身高"  # and not a box for each character


@pytest.mark.parametrize(
    "data, cause",
    [
        (None, "None"),
        ([1, 2, 3, 4], "one column"),
        ([(1, 2), (3, 4), (1, 2)], "fewer than 3 distinct"),
        ([(1, 2), (3, np.nan), (5, 6)], "NaN"),
        (DataFrame({"x": [1, 2, 3], "kind": list("abc")}), r"\['kind'\] holds text"),
        (DataFrame({"x": [1, 2, np.nan], "y": [1, 2, 3]}), r"\['x'\] holds NaN at row 2"),
        (DataFrame({"x": [1, 2, 3], "y": [1, None, 3]}, dtype="Int64"), r"\['y'\] holds"),
        ({"x": np.arange(99), "y": np.arange(99)}, "is a dict"),
        ((np.arange(99), -np.arange(99)), r"shape \(2, 99\).* one point in each row"),
        (np.zeros((3, 2, 2)), "shape"),
    ],
)
def test_bad_data_get_one_sentence(data, cause):
    with pytest.raises(ValueError, match=cause) as error:
        scenes.lloyd(data=data)
    assert ". " not in str(error.value) and len(str(error.value)) < 120
    assert error.value._render_traceback_() == [str(error.value)]  # all that a notebook shows


def test_a_column_that_swamps_the_others_is_named():
    X = np.random.default_rng(0).normal(size=(200, 3))
    for stretch, swamps in (5, False), (30, True):
        data = DataFrame(X * (1, stretch, 1), columns=["age", "{income}", "height"])
        assert ("{income} holds over 99%" in scenes.lloyd(data=data).picture().alt) == swamps


def test_the_readers_array_is_left_alone():
    X = np.random.default_rng(0).normal(size=(30, 2))
    scene = scenes.stiffen(data=X)
    before = scene.picture().alt
    X *= 2
    assert scene(k=2)(k=3).picture().alt == before


# ---- Geometry


def test_a_ticks_words_give_its_value_in_any_units():
    rng = np.random.default_rng(0)
    powers = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹−×", "-0123456789-*")
    for _ in range(300):
        span = 10 ** rng.uniform(-12, 12)
        low = span * rng.choice([-1, 1]) * 10 ** rng.uniform(-1, 9)
        logarithmic = rng.random() < 0.3
        limits = (span, span * 10 ** rng.uniform(1, 3)) if logarithmic else (low, low + span)
        axis = ruled(limits, "", 5, LOG if logarithmic else LINEAR)
        formula = re.sub("10(?=[⁻⁰¹²³⁴⁵⁶⁷⁸⁹])", "1e", axis.label.strip("[]")).translate(powers)
        assert 2 <= len(axis.ticks) <= 6
        for value, words in axis.ticks:
            assert len(words) <= 7
            assert abs(eval(words.translate(powers) + formula) - value) <= 1e-4 * np.ptp(limits)


def test_a_contour_of_a_bowl_is_a_circle():
    x, y = np.linspace(-2, 2, 41), np.linspace(-1.5, 3, 60)
    pieces = contour(x, y, x**2 + y[:, None] ** 2, 1.01)
    assert np.linalg.norm(pieces, axis=2) == approx(1.005, abs=2e-3)
    assert np.linalg.norm(np.diff(pieces, axis=1), axis=2).sum() == approx(2.01 * np.pi, rel=2e-3)


def test_voronoi_cells_tile_the_box_and_hold_their_nearest_points():
    means = np.random.default_rng(0).random((7, 2))[[0, 1, 2, 3, 4, 5, 6, 0]]
    cells = voronoi(means, np.array([(0, 0), (1, 0), (1, 1), (0, 1)]))
    areas = [(x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2 for x, y in (c.T for c in cells)]
    assert sum(areas) == approx(1) and areas[7] == 0
    for k, cell in enumerate(cells[:7]):
        distances = np.linalg.norm(cell[:, None] - means, axis=2)
        assert distances[:, k] == approx(distances.min(axis=1))


@pytest.mark.parametrize(
    "code, unwanted",
    [
        ("import kmem_lib", "matplotlib ipywidgets PIL pandas polars IPython sklearn"),
        ("from kmem_lib import scenes; scenes.lloyd.picture()", "matplotlib PIL ipywidgets"),
    ],
)
def test_imports_stay_light(code, unwanted):
    report = f"{code}; import sys; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", report], text=True).split()
    assert "numpy" in loaded and not set(loaded) & set(unwanted.split())
