"""Every scene, at every control's extremes, at its presets and at seeded mixtures of values."""

import subprocess
import sys

import numpy as np
import pytest
from looks import EVERY, extremes, faults_in_text, named, readers_data, settings, takes_data

from kmem_lib import scenes
from kmem_lib.view import wire
from kmem_lib.view.controls import Point, Slider

every_scene = pytest.mark.parametrize("name", scenes.CHAPTER_OF)
TEACHING = "lloyd side_by_side stiffen restarts annealing four_algorithms predict criteria dp_means"


def as_sent(scene):
    picture = scene.picture()
    return wire.backdrop(picture), wire.frame(picture)


def handles_off_their_panel(picture):
    return [
        (x, y)
        for panel in picture.frame
        for places in panel.handles.values()
        for x, y in places
        if not all(abs(at - 0.5) <= 0.5 + 1e-6 for at in (panel.x.fraction(x), panel.y.fraction(y)))
    ]


@pytest.mark.parametrize("narrow", [False, True], ids=["wide", "narrow"])
@pytest.mark.parametrize("name", EVERY)
def test_every_setting_draws_readable_text(name, narrow):
    for setting in settings(named(name), mixtures=3 if narrow else 10):
        picture = setting.picture(narrow)
        assert any(panel.marks for panel in picture.frame), setting.values
        assert faults_in_text(picture) == [], setting.values
        assert handles_off_their_panel(picture) == [], setting.values


@pytest.mark.parametrize("kind", readers_data())
@pytest.mark.parametrize("name", TEACHING.split())
def test_a_teaching_scene_takes_the_readers_data(name, kind):
    scene = named(name)(data=readers_data()[kind])
    assert takes_data(scene) and as_sent(scene) != as_sent(named(name))
    assert faults_in_text(scene.picture(narrow=True)) == []
    for setting in settings(scene, mixtures=1):
        picture = setting.picture()
        assert faults_in_text(picture) == [], setting.values
        assert handles_off_their_panel(picture) == [], setting.values
    data = scene.arguments()["data"]
    shown = [p for p in scene.picture().frame if p.x.label.startswith(data.labels[0][:5])]
    assert shown, "no axis has the name of the first column"
    for panel in shown:
        x, y = panel.x.fraction(data.X[:, 0]), panel.y.fraction(data.X[:, 1])
        assert min(x.min(), y.min()) >= 0 and max(x.max(), y.max()) <= 1
        assert max(np.ptp(x), np.ptp(y)) > 0.5
        across, up = np.ptp(panel.xlim) / panel.box.width, np.ptp(panel.ylim) / panel.box.height
        assert across / up == pytest.approx(1, rel=1e-4)


@pytest.mark.parametrize("kind", readers_data())
def test_lloyds_chart_has_room_for_any_start(kind):
    scene = scenes.lloyd(data=readers_data()[kind], k=1, init="where you put them", step=0)
    X = scene.arguments()["data"].X
    for corner in scene.controls["centres"].corners:
        stairs = scene(centres=[corner]).picture().frame[1]
        assert stairs.y.fraction(np.square(X - corner).sum()) < 0.9  # below the key


@every_scene
def test_a_picture_depends_on_the_controls_alone(name):
    scene = named(name)
    first, live = as_sent(scene), scene.live()
    for control_name, control in scene.controls.items():
        live.set(**{control_name: extremes(control)[-1]})
    live.reset()
    assert live.screen.error == ""
    assert as_sent(live.scene) == first


@every_scene
def test_main_controls_change_the_picture_and_no_slider_moves_an_axis(name):
    scene = named(name)
    assert scene.caption and 1 <= len(scene.main) <= 2
    for key in scene.main:
        first, *rest = (as_sent(scene(**{key: value})) for value in extremes(scene.controls[key]))
        assert any(other != first for other in rest)
    axes = [(panel.x, panel.y) for panel in scene.picture().frame]
    for key, control in scene.controls.items():
        for value in extremes(control) if isinstance(control, Slider | Point) else ():
            assert [(p.x, p.y) for p in scene(**{key: value}).picture().frame] == axes


def test_every_scene_runs_without_matplotlib_or_pillow():
    code = """if True:
        import sys
        sys.modules["matplotlib"] = sys.modules["PIL"] = None  # so that importing them fails
        from kmem_lib import scenes
        from kmem_lib.view import wire
        for name in scenes.CHAPTER_OF:
            scene = getattr(scenes, name)
            for each in scene, *map(scene.preset, scene.presets):
                picture = each.picture()
                assert wire.backdrop(picture)["block"] and wire.frame(picture)["block"]
            print(name)
    """
    ran = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert ran == list(scenes.CHAPTER_OF)
