"""Scenes in real JupyterLab, on a server that has none of kmem's settings."""

import re

import numpy as np
import pytest
from lab import command, jupyterlab
from playwright.sync_api import expect

from kmem_lib import scenes

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def lab(browser, tmp_path_factory):
    with jupyterlab(tmp_path_factory.mktemp("lab"), browser, plain=True) as running:
        yield running


def show(lab, name, scene, **options):
    lab.write(name, "from kmem_lib import scenes", f"scenes.{scene}", "answer = 42")
    page = lab.open(name, **options)
    page.set_default_timeout(45_000)
    command(page, "notebook:run-all-cells")
    picture = page.locator(".kmem-picture canvas[aria-label]")
    picture.scroll_into_view_if_needed()
    return page, picture


def close(page):
    command(page, "kernelmenu:shutdown")
    page.close()


def alt(name, **values):
    return getattr(scenes, name)(**values).picture().alt


def shows(picture, name, **values):
    expect(picture).to_have_attribute("aria-label", alt(name, **values))


def slider(page, label):
    return page.get_by_role("slider", name=label, exact=True)


def cells(page):
    return page.evaluate(
        "jupyterapp.shell.currentWidget.model.toJSON().cells.map(c => [c.cell_type, c.source])"
    )


def test_a_slider_changes_a_sharp_picture(lab):
    page, picture = show(lab, "slider.ipynb", "lloyd(k=2)", device_scale_factor=2)
    assert picture.evaluate("c => c.width / c.clientWidth") == pytest.approx(2, abs=0.01)
    before = picture.screenshot()
    slider(page, "k").press("ArrowRight")
    shows(picture, "lloyd", k=3)
    assert picture.screenshot() != before
    page.get_by_role("button", name="Reset").click()
    shows(picture, "lloyd", k=2)
    assert picture.screenshot() == before
    close(page)


def test_save_offers_three_formats_and_shows_the_command(lab):
    page, picture = show(lab, "save.ipynb", "lloyd(k=3)")
    typed = page.locator(".kmem-again code")
    expect(typed).to_be_hidden()
    page.get_by_role("button", name="Save", exact=True).click()
    for format in "png", "pdf", "svg":
        page.get_by_role("button", name=format.upper(), exact=True).click()
        expect(page.locator(".kmem-notice")).to_have_text(f"Saved lloyd.{format}.")
        expect(typed).to_have_text(f"kmem figures lloyd --set k=3 --format {format} --dpi 200")
        assert (lab.folder / f"lloyd.{format}").stat().st_size > 10_000
    assert typed.bounding_box()["y"] > page.locator(".kmem-controls").bounding_box()["y"]
    typed.click()
    assert page.evaluate("String(getSelection())").strip() == typed.inner_text()
    slider(page, "k").press("ArrowRight")
    expect(typed).to_be_hidden()  # it would no longer be true
    close(page)


def test_a_scene_wakes_after_a_reload_and_says_how_to_wake_it_without_a_kernel(lab):
    page, picture = show(lab, "saved.ipynb", "lloyd")
    still, hint = page.locator(".jp-RenderedImage img"), page.get_by_text("This is a still.")
    expect(still).to_be_hidden()
    expect(hint).to_be_hidden()
    command(page, "docmanager:save")
    page.reload()
    slider(page, "k").press("ArrowRight")
    shows(picture, "lloyd", k=3)
    expect(still).to_be_hidden()

    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    expect(page.get_by_text("lost its kernel. Run all cells")).to_be_visible()
    expect(slider(page, "k")).to_be_hidden()
    expect(picture).to_be_visible()
    command(page, "notebook:run-all-cells")
    slider(page, "k").press("End")
    shows(picture, "lloyd", k=8)
    command(page, "docmanager:save")

    command(page, "kernelmenu:shutdown")
    expect(page.get_by_text("lost its kernel. Run all cells")).to_be_visible()
    expect(slider(page, "k")).to_be_hidden()
    page.close()
    page = lab.open("saved.ipynb")
    error = page.get_by_text("model not found")
    error.wait_for(state="attached")
    expect(error).to_be_hidden()
    expect(page.locator(".jp-RenderedImage img")).to_be_visible()
    expect(page.get_by_text("This is a still.")).to_be_visible()
    close(page)


def test_a_key_in_a_control_acts_on_that_control_alone(lab):
    page, picture = show(lab, "keys.ipynb", "lloyd")
    before = cells(page)
    menu = page.get_by_role("combobox", name="data")
    menu.focus()
    page.keyboard.press("n")
    shows(picture, "lloyd", data="no clusters")
    page.keyboard.press("ArrowUp")
    shows(picture, "lloyd", data="five blobs")
    expect(menu).to_be_focused()
    controls = page.locator(".kmem-scene :is([role=slider], select, button)").all()
    assert len(controls) > 10
    for control in controls:
        control.focus()
        page.keyboard.type("xmabdd")
        expect(control).to_be_focused()
    for part in ".noUi-handle", ".noUi-base", ".widget-readout", ".kmem-handle", ".widget-button":
        page.locator(f".kmem-scene {part}").first.click()
        page.keyboard.type("xmabdd", delay=20)
    assert cells(page) == before
    close(page)


def test_controls_say_what_they_show(lab):
    page, picture = show(lab, "true.ipynb", "lloyd")
    knob, steps = slider(page, "k"), slider(page, "half-step")
    expect(knob).to_have_attribute("aria-valuetext", "2")
    readout = page.locator(".widget-readout").first
    readout.click()
    page.keyboard.type("4\n")
    expect(readout).to_have_text("2")
    for k in 3, 4:
        knob.press("ArrowRight")
        shows(picture, "lloyd", k=k)
    expect(knob).to_have_attribute("aria-valuetext", "4")
    last = str(scenes.lloyd(k=4).last_step("step"))
    assert int(last) > scenes.lloyd.last_step("step")
    expect(steps).to_have_attribute("aria-valuetext", last)
    steps.press("Home")
    shows(picture, "lloyd", k=4, step=0)
    steps.press("End")
    shows(picture, "lloyd", k=4)
    outline = page.locator(".kmem-scene").aria_snapshot()
    roles = re.findall(r"- '?(?:slider|button|combobox|checkbox|img)(.*)", outline)
    assert len(roles) > 10 and [r for r in roles if not re.match(r' "[^"]*[a-z]', r)] == []
    close(page)


def test_play_runs_to_the_end_unless_it_is_stopped(lab):
    page, picture = show(lab, "play.ipynb", "lloyd")
    steps = [alt("lloyd", step=step) for step in range(scenes.lloyd.last_step("step") + 1)]
    picture.evaluate(  # polling from here would miss pictures that show only briefly
        """canvas => { window.shown = [];
                       new MutationObserver(() => shown.push(canvas.ariaLabel))
                           .observe(canvas, {attributeFilter: ['aria-label']}) }"""
    )
    play = page.get_by_role("button", name="Play")
    play.click()  # at the end of a run, it starts again
    page.wait_for_function("last => shown.at(-1) == last", arg=steps[-1])
    shown = [steps.index(words) for words in page.evaluate("shown")]
    assert shown[0] == 0 and shown == sorted(shown) and len(set(shown)) > len(steps) / 2
    page.get_by_role("button", name="Step back").click()
    expect(picture).to_have_attribute("aria-label", steps[-2])

    presets = page.get_by_role("combobox", name="Presets…")
    for stop, step in (
        (lambda: presets.select_option("first refit"), 1),
        (page.get_by_role("button", name="Reset").click, -1),
    ):
        slider(page, "half-step").press("Home")
        play.click()
        expect(page.get_by_role("button", name="Stop")).to_be_visible()
        stop()
        expect(play).to_be_visible()
        page.wait_for_timeout(1000)
        expect(picture).to_have_attribute("aria-label", steps[step])
    close(page)


@pytest.mark.parametrize("by", ["mouse", "finger", "keyboard"])
def test_dragging_a_point(lab, by):
    page, picture = show(lab, f"{by}.ipynb", "lloyd(step=0)", has_touch=by == "finger")
    handle, before = page.locator(".kmem-handle").first, picture.get_attribute("aria-label")
    start = handle.bounding_box()
    x, y = start["x"] + start["width"] / 2, start["y"] + start["height"] / 2
    dx, dy = 100, 100
    if by == "mouse":
        page.mouse.move(x, y)
        page.mouse.down()
        page.mouse.move(x + dx, y + dy, steps=20)
    elif by == "finger":
        touch = page.context.new_cdp_session(page)
        for i in range(11):
            event = {"touchPoints": [{"x": x + dx * i / 10, "y": y + dy * i / 10}]}
            touch.send(
                "Input.dispatchTouchEvent", event | {"type": "touchMove" if i else "touchStart"}
            )
    else:
        dx, dy = 0, 6 * 18 * picture.bounding_box()["height"] / scenes.lloyd.picture().size[1]
        for _ in range(6):
            last = handle.get_attribute("style")
            handle.press("Shift+ArrowDown")
            expect(handle).not_to_have_attribute("style", last)
    page.wait_for_function(  # with the pointer still down
        """([x, y]) => { const box = document.querySelector('.kmem-handle').getBoundingClientRect();
                         return Math.hypot(box.x - x, box.y - y) < 2 }""",
        arg=[start["x"] + dx, start["y"] + dy],
    )
    assert picture.get_attribute("aria-label") != before
    expect(page.locator("option:checked", has_text="where you put them")).to_have_count(1)
    close(page)


def test_a_picture_follows_the_theme_and_stacks_on_a_phone(lab, tmp_path):
    page, picture = show(lab, "theme.ipynb", "stiffen")
    corner = "document.querySelector('.kmem-picture canvas').getContext('2d').getImageData(0,0,1,1)"
    for theme, paper in ("Dark", 17), ("Light", 255):
        change = "theme => jupyterapp.commands.execute('apputils:change-theme', {theme})"
        page.evaluate(change, f"JupyterLab {theme}")
        page.wait_for_function(f"{corner}.data[0] == {paper}")
        page.screenshot(path=tmp_path / f"{theme}.png")
    command(page, "application:toggle-left-area")
    page.set_viewport_size({"width": 430, "height": 1400})
    page.wait_for_function("c => c.height > 2 * c.width", arg=picture.element_handle())
    page.screenshot(path=tmp_path / "phone.png")
    parts = page.locator(".kmem-picture, .kmem-controls > *").all()
    assert np.max([part.evaluate("p => p.getBoundingClientRect().right") for part in parts]) <= 430
    slider(page, "k").press("Home")
    shows(picture, "stiffen", k=2)
    close(page)


def test_a_picture_suits_the_view_in_use_and_a_phone_shows_a_long_readout(lab, tmp_path):
    page, picture = show(lab, "views.ipynb", "annealing(data=[(0, 0), (3e-9, 0), (0, 1e-9)])")
    command(page, "docmanager:save")
    phone = lab.open("views.ipynb")
    phone.locator(".kmem-picture").wait_for()
    command(phone, "application:toggle-left-area")
    phone.set_viewport_size({"width": 390, "height": 1400})
    for view, stacked in (phone, True), (page, False), (phone, True):
        view.locator(".kmem-picture").hover()
        canvas = view.locator(".kmem-picture canvas").element_handle()
        view.wait_for_function(f"c => c.height > c.width == {int(stacked)}", arg=canvas)
        view.mouse.move(0, 0)  # here each page has a mouse of its own
    phone.screenshot(path=tmp_path / "phone.png")
    readout = phone.locator(".widget-readout", has_text="β").bounding_box()
    bar = phone.locator(".kmem-controls").bounding_box()
    assert readout["x"] + readout["width"] <= bar["x"] + bar["width"]
    phone.close()
    close(page)


@pytest.mark.parametrize("app", ["lab/tree", "notebooks"], ids=["JupyterLab", "Notebook"])
def test_any_front_end_runs_a_scene(lab, app):
    """It uses only what ipywidgets 7 has too, for `make test-oldest`."""
    name = f"{app[:3]}.ipynb"
    lab.write(name, "from kmem_lib import scenes", "scenes.lloyd")
    page = lab.browser.new_page(viewport={"width": 1280, "height": 900})
    page.goto(f"{lab.url}/{app}/{name}?token={lab.token}")
    page.get_by_text("Python 3 (ipykernel)", exact=True).first.wait_for()
    page.locator(".jp-Notebook-ExecutionIndicator[data-status=idle]").wait_for(state="attached")
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.get_by_text("Run All Cells", exact=True).click()
    picture = page.locator(".kmem-picture canvas")
    shows(picture, "lloyd")
    expect(page.locator(".jp-RenderedImage img")).to_be_hidden()
    page.locator(".widget-hslider [aria-label=k]").press("ArrowRight")
    shows(picture, "lloyd", k=3)
    page.keyboard.type("xmdd")  # which would cut the cell
    page.get_by_role("combobox", name="Presets…").select_option("the start")
    shows(picture, "lloyd", step=0)
    page.get_by_role("button", name="Play").click()
    shows(picture, "lloyd")
    page.locator(".kmem-handle").first.press("Shift+ArrowDown")
    expect(page.locator("option:checked", has_text="where you put them")).to_have_count(1)
    page.close()
