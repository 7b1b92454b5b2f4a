"""Every scene, at every control's extremes, at its presets and at seeded mixtures of values."""

from itertools import combinations

import numpy as np
import pytest
from matplotlib.backends.backend_agg import RendererAgg

from kmem_lib import scenes
from kmem_lib.view.artists import Label
from kmem_lib.view.controls import Point, Slider, Steps
from kmem_lib.view.render import styled

every_scene = pytest.mark.parametrize("name", scenes.CHAPTER_OF)


def extremes(control):
    return (
        (control.values[0], control.values[-1]) if isinstance(control, Slider) else control.values
    )


def sample(control, rng):
    if isinstance(control, Point):
        return rng.uniform(*control.x), rng.uniform(*control.y)
    values = control.values[:12] if isinstance(control, Steps) else control.values
    return values[rng.integers(len(values))]


def settings(scene):
    yield scene
    yield from map(scene.preset, scene.presets)
    for name, control in scene.controls.items():
        yield from (scene(**{name: value}) for value in extremes(control))
    rng = np.random.default_rng(0)
    for _ in range(10):
        yield scene(**{name: sample(control, rng) for name, control in scene.controls.items()})


def faults_in_text(picture):
    """Words that run off the picture, that show a NaN, or a title that runs into another."""
    figure = picture.panels[0].ax.figure
    with styled():
        texts = [m for panel in picture.panels for m in panel.marks if isinstance(m, Label)]
        boxes = {
            text: text.layout(RendererAgg(1, 1, figure.dpi))[0] for text in texts if text.words
        }
    page = figure.bbox.padded(1)
    for text, box in boxes.items():
        if not (page.contains(*box.min) and page.contains(*box.max)):
            yield f"{text.words!r} runs off the picture"
        if "nan" in text.words.lower().split():
            yield f"{text.words!r} shows a NaN"
    headings = [t for t in boxes if any(t.words in panel.words for panel in picture.panels)]
    for a, b in combinations(headings, 2):
        if boxes[a].overlaps(boxes[b]):
            yield f"{a.words!r} overlaps {b.words!r}"


@every_scene
def test_every_setting_draws_readable_text(name):
    for setting in settings(getattr(scenes, name)):
        picture = setting.picture()
        assert np.ptp(picture.image) > 0, setting.values
        assert list(faults_in_text(picture)) == [], setting.values


@every_scene
def test_a_picture_depends_on_the_controls_alone(name):
    scene = getattr(scenes, name)
    first = scene.picture().image.tobytes()
    live = scene.live()
    for control_name, control in scene.controls.items():
        live.set(**{control_name: extremes(control)[-1]})
    live.reset()
    assert live.screen.error == ""
    assert live.scene.picture().image.tobytes() == first


@every_scene
def test_main_controls_change_the_picture(name):
    scene = getattr(scenes, name)
    assert scene.caption and 1 <= len(scene.main) <= 2
    for key in scene.main:
        ends = extremes(scene.controls[key])
        assert len({scene(**{key: value}).picture().image.tobytes() for value in ends}) > 1
