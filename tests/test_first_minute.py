"""The first page, on a laptop: its first screen, its 20-minute route and its set-up for Colab."""

import re
import shlex
import shutil
import sys
from types import SimpleNamespace

import pytest
from IPython.core.inputtransformer2 import TransformerManager
from lab import command
from looks import faults_in_text
from playwright.sync_api import expect

from kmem_lib.publish import notebooks
from kmem_lib.publish.course import FIRST_PAGE, NOTEBOOKS
from kmem_lib.scenes.stiffness_limit.harden import harden

LAPTOP = {"width": 1366, "height": 650}  # what a browser's toolbars leave of 1366 × 768
CELLS = notebooks.read(NOTEBOOKS / FIRST_PAGE).cells
ROUTE = re.findall(r"\[0\d, `(\w+)`\]\((\w+\.ipynb)#[\w-]+\)", CELLS[-1].source)
WHOLE = 0.99


@pytest.fixture
def page(lab):
    for path in NOTEBOOKS.glob("0[0-5]_*.ipynb"):
        shutil.copy(path, lab.folder)
    with lab.open(FIRST_PAGE, **LAPTOP) as page:
        expect(page.locator("#filebrowser")).to_be_visible()
        yield page


@pytest.mark.parametrize("narrow", [False, True])
def test_the_first_picture_has_one_symbol_and_hardens_to_the_right(narrow):
    slider = harden.controls["sigma"]
    stops = slider.values[0], slider.values[-1]
    for sigma, sharing in zip(stops, (3, 1), strict=True):
        picture = harden(sigma=sigma).picture(narrow)
        assert set(re.findall("[α-ω]", picture.alt + slider.text(sigma))) == {"σ"}
        assert not faults_in_text(picture)
        shares = [mark.words for mark in picture.frame[1].marks if hasattr(mark, "words")]
        assert sum(bool(re.fullmatch(r"\d\d+%", share)) for share in shares) == sharing


def test_the_first_screen_holds_the_picture_and_then_its_slider(page):
    title, sign = page.locator(".jp-Notebook h1"), page.locator(".kmem-when-live")
    expect(page.locator(".jp-OutputArea img")).to_be_in_viewport(ratio=WHOLE)
    expect(title).to_be_in_viewport(ratio=WHOLE)
    assert sign.bounding_box()["width"] == 0
    for _ in range(2):
        command(page, "runmenu:run-all")
        sigma = page.locator(".kmem-controls .widget-slider", has_text="σ")
        for part in sigma, page.locator(".kmem-picture"), title, sign:
            expect(part).to_be_in_viewport(ratio=WHOLE, timeout=30_000)
        assert sign.bounding_box()["width"] > 100
        expect(page.locator(".jp-Cell.jp-mod-active h1")).to_be_visible()  # the cursor is back too


def test_a_reader_who_scrolls_on_at_once_is_not_pulled_back(page):
    command(page, "runmenu:run-all")
    picture = page.locator(".kmem-picture")
    expect(picture).to_be_in_viewport(timeout=30_000)
    page.mouse.move(800, 400)
    page.mouse.wheel(0, 900)
    page.wait_for_timeout(2000)
    expect(picture).not_to_be_in_viewport()


def test_each_link_of_the_route_lands_on_its_scene(page):
    assert len(ROUTE) == 5
    command(page, "runmenu:run-all")
    expect(page.locator(".kmem-picture")).to_be_in_viewport(timeout=30_000)
    for scene, chapter in ROUTE:
        page.get_by_role("tab", name=FIRST_PAGE).click()
        page.get_by_role("link", name=scene).click()
        expect(page.get_by_role("tab", name=chapter, selected=True)).to_be_visible(timeout=30_000)
        source = page.locator(".cm-content", has_text=re.compile(rf"^scenes\.{scene}$"))
        cell = page.locator(".jp-CodeCell:visible", has=source)
        expect(cell.locator("img")).to_be_in_viewport(ratio=0.6, timeout=30_000)
        prediction = cell.locator("xpath=preceding-sibling::*[1]").locator("p", has_text="Predict.")
        expect(prediction).to_be_in_viewport(ratio=WHOLE)


def pip_commands(monkeypatch, colab, installed, typed=None):
    """What the set-up cell asks of pip. IPython fills a magic's {blanks} from the cell's names."""
    asked = []

    def run_line_magic(magic, line):
        asked.append([magic, *shlex.split(line.format_map(names))])

    names = {
        "get_ipython": lambda: SimpleNamespace(run_line_magic=run_line_magic),
        "input": lambda prompt: typed,
    }
    with monkeypatch.context() as patch:
        patch.setattr("importlib.util.find_spec", lambda name: installed)
        if colab:
            patch.setitem(sys.modules, "google.colab", SimpleNamespace())
        exec(TransformerManager().transform_cell(CELLS[1].source), names)
    return asked


@pytest.mark.parametrize("colab, installed", [(False, False), (False, True), (True, True)])
def test_the_set_up_does_nothing_unless_colab_needs_it(monkeypatch, colab, installed):
    assert pip_commands(monkeypatch, colab, installed) == []


@pytest.mark.parametrize("source", ["my files/kmem-1-py3-none-any.whl", "git+https://a.test/k.git"])
def test_on_colab_it_installs_what_the_reader_gives(monkeypatch, source):
    assert pip_commands(monkeypatch, True, False, source) == [["pip", "install", source]]


@pytest.mark.parametrize("typed", ["", "kmem"])
def test_it_never_installs_by_name(monkeypatch, typed):
    with pytest.raises(ValueError, match="not on PyPI"):
        pip_commands(monkeypatch, True, False, typed)
