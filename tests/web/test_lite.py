"""A learner in the site's JupyterLite, on a small course of its own."""

import csv
import json
import re
import subprocess
import sys
from io import BytesIO
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import nbformat
import numpy as np
import pytest
import xlsxwriter
from hosting import PATIENCE, hosted
from lab import command, free_port
from lite import NOTEBOOK, outsiders, until_kernel_is, visit
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from PIL import Image, ImageCms
from playwright.sync_api import expect

import kmem_lib as km
from kmem_lib.cli import main
from kmem_lib.exercises.chapters import NOTEBOOK_OF
from kmem_lib.publish import course
from kmem_lib.publish.web import lite, serve, site

FIRST, LATER = f"exercises/{NOTEBOOK_OF['nearest']}", "exercises/99_later.ipynb"
ANSWER = "def nearest(X, means): return ((X[:, None] - means) ** 2).sum(2).argmin(1)  # γ"
SCENE = "from kmem_lib import scenes\nscenes.lloyd"
pytestmark = pytest.mark.timeout(1800)  # a test may build the site and start several kernels


def build(out, source, edition):
    books = {
        course.FIRST_PAGE: ["%pip install kmem", SCENE],
        "01_chapter.ipynb": [f"print({edition!r})"],
        NOTEBOOK_OF["nearest"]: ["1 + 1"],
        FIRST: ["nearest = ...", f"print({edition!r})"],
        LATER: ["from kmem_lib.exercises import bring\nnearest = bring('nearest')"],
        "lectures/1_talk.ipynb": ["1 + 1"],
    }
    for name, sources in books.items():
        (source / name).parent.mkdir(exist_ok=True)
        cells = [new_markdown_cell(f"# {name}"), *map(new_code_cell, sources)]
        notebook = new_notebook(cells=cells, metadata={"language_info": {"name": "python"}})
        nbformat.write(notebook, source / name)
    site.build(out, {"en": source, "zh": source})


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    out, source = tmp_path_factory.mktemp("site"), tmp_path_factory.mktemp("course")
    build(out, source, "first edition")
    return out, source


@pytest.fixture(scope="module")
def address(folders):
    with hosted(folders[0]) as running:
        yield running


@pytest.fixture
def context(browser, address):
    with browser.new_context() as opened, outsiders(opened, address) as asked:
        opened.set_default_timeout(PATIENCE)
        yield opened
    assert not asked


@pytest.fixture(scope="module")
def page(browser, address):
    """One kernel, for the tests that only run cells in it."""
    with browser.new_context() as opened, outsiders(opened, address) as asked:
        opened.set_default_timeout(PATIENCE)
        yield visit(opened, address, "01_chapter.ipynb")
    assert not asked


def type_in(page, text):
    """Replace the first code cell's text, as a learner does."""
    editor = page.locator(".jp-CodeCell .cm-content").first
    editor.click()
    page.keyboard.press("Control+a")
    page.keyboard.insert_text(text)


def run(page, code):
    """The first code cell's outputs, once it has run this."""
    type_in(page, code)
    command(page, "notebook:run-cell")
    return page.locator(".jp-CodeCell .jp-OutputArea").first


def reload(page):
    page.wait_for_function(f"!{NOTEBOOK}.model.dirty")  # until then, the browser asks first
    page.reload()
    until_kernel_is(page, "idle")


def downloaded(page, action):
    with page.expect_download() as download:
        action()
    return download.value.suggested_filename, download.value.path().read_bytes()


def upload(output, name, data):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": data}
    output.locator("input[type=file]").set_input_files(file)


def press(output, label):
    return lambda: output.get_by_role("button", name=label, exact=True).click()


def encoded(image, format, **options):
    image.save(buffer := BytesIO(), format, **options)
    return buffer.getvalue()


# ---- Getting there


def test_a_page_leads_to_its_notebook_with_live_scenes_and_no_install_cell(context, address):
    page = context.new_page()
    page.goto(f"{address}/")
    lecture = lite.address(Path("lectures/1_talk.ipynb"))
    assert page.locator(f"a[href='{lecture}']").count()
    page.get_by_role("link", name="Run this notebook").first.click()
    until_kernel_is(page, "idle")
    assert page.locator(".jp-CodeCell").count() == 1
    command(page, "notebook:run-all-cells")
    picture = page.locator(".kmem-scene canvas")
    before = picture.get_attribute("aria-label")
    page.get_by_role("slider", name="step").press("ArrowLeft")
    expect(picture).not_to_have_attribute("aria-label", before)
    name, data = downloaded(page, press(page.locator(".kmem-scene"), "Save"))
    assert name == "lloyd.png" and np.asarray(Image.open(BytesIO(data)).convert("L")).std() > 10

    type_in(page, f"{SCENE}  # mine")
    reload(page)  # the widget has died
    expect(page.get_by_text("Run all cells to see this picture.")).to_be_visible()
    expect(page.get_by_text("model not found")).to_be_hidden()


def test_a_page_on_a_disk_says_how_to_serve_it(browser, folders):
    with browser.new_page() as page:
        page.goto((folders[0] / "01_chapter.html").as_uri())
        page.get_by_role("link", name="Run this notebook").click()
        expect(page.get_by_text("kmem site --serve")).to_be_visible()
        page.goto((folders[0] / "zh/01_chapter.html").as_uri())
        page.get_by_role("link", name="运行").click()
        expect(page.locator("body")).to_contain_text(re.compile("服务器.*kmem site --serve"))


def test_serve_builds_and_then_serves_on_loopback(tmp_path):
    port = str(free_port())
    code = "from kmem_lib.publish.web import site; from kmem_lib.cli import main\n"
    code += "site.build = lambda out: (out / 'index.html').write_text('built')\nmain()"
    options = ["site", "--serve", "--port", port, "--out", str(tmp_path)]
    with subprocess.Popen([sys.executable, "-c", code, *options], stdout=subprocess.PIPE) as server:
        try:
            assert f"http://127.0.0.1:{port}/".encode() in server.stdout.readline()
            reply = build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{port}/", timeout=30)
            assert (reply.read(), reply.headers["Cache-Control"]) == (b"built", "no-cache")
            with pytest.raises(SystemExit, match=f"Cannot serve on port {port}"):
                main(options)
        finally:
            server.terminate()


# ---- A learner's work


def test_answers_outlive_an_endless_loop_a_reload_and_a_new_build(context, address, folders):
    with visit(context, address, "01_chapter.ipynb") as chapter:  # run, but not typed in
        command(chapter, "notebook:run-all-cells")
        chapter.wait_for_function(f"!{NOTEBOOK}.model.dirty")
    page = visit(context, address, FIRST)
    for body in "pass", "print('again')":
        type_in(page, f"{ANSWER}\nwhile True: {body}")
        page.keyboard.press("Control+Enter")
        until_kernel_is(page, "busy")
        page.wait_for_timeout(2000)
        page.locator("[data-command='notebook:interrupt-kernel']").first.click()
        expect(page.get_by_text("Python was restarted").first).to_be_visible()
        until_kernel_is(page, "idle")
        expect(page.locator(".jp-CodeCell").first).to_contain_text(ANSWER)
    expect(run(page, f"{ANSWER}\n6 * 7")).to_contain_text("42")

    build(*folders, "second edition")
    reload(page)
    expect(page.locator(".jp-CodeCell").first).to_contain_text(ANSWER)
    name, data = downloaded(page, lambda: command(page, "docmanager:download"))
    assert nbformat.reads(data.decode(), 4).cells[1].source.startswith(ANSWER)
    page.close()

    with visit(context, address, LATER) as later:
        command(later, "notebook:run-all-cells")
        expect(later.locator(".jp-OutputArea")).to_contain_text("nearest is yours")
        later.evaluate(
            "jupyterapp.commands.execute('docmanager:open', {path: '01_chapter.ipynb'}) && 0"
        )
        expect(later.get_by_text("second edition")).to_be_visible()


def test_a_notebook_with_the_name_of_an_open_one_has_its_own_kernel(context, address):
    page = visit(context, address, FIRST)
    page.evaluate(
        "path => void jupyterapp.commands.execute('docmanager:open', {path})",
        NOTEBOOK_OF["nearest"],
    )
    page.wait_for_function(f"{NOTEBOOK}.context.path == '{NOTEBOOK_OF['nearest']}'")
    until_kernel_is(page, "idle")
    assert page.evaluate("[...jupyterapp.serviceManager.kernels.running()].length") == 2


# ---- What a browser's Python lacks


@pytest.mark.parametrize(
    ("code", "library"),
    [
        ("scenes.lloyd.figure()", "matplotlib"),
        ("scenes.lloyd.save('a.pdf')", "matplotlib"),
        ("import matplotlib.pyplot as plt", "matplotlib"),
        ("from PIL import Image\nImage.open('a.png')", "Pillow"),
        ("from PIL import ImageDraw", "Pillow"),
    ],
)
def test_what_needs_a_missing_library_says_so_in_one_sentence(page, code, library):
    sentence = f"This needs {library}, which does not run in a browser: install the course."
    expect(run(page, f"from kmem_lib import scenes\n{code}")).to_have_text(sentence)


def test_an_array_is_shown_as_a_picture(page):
    code = "import numpy as np; from PIL import Image; Image.fromarray(np.eye(7, 9, dtype='u1'))"
    expect(run(page, code).locator("img")).to_have_js_property("naturalWidth", 9)


# ---- The reader's own files


def test_a_table_is_read_and_given_back_with_its_clusters(page):
    rows = [[f"é{n}", n % 3 * 50 + n / 10, n % 3 * 20 - n / 7] for n in range(30)]
    with xlsxwriter.Workbook(workbook := BytesIO()) as book:
        sheet = book.add_worksheet()
        for n, row in enumerate([["name", "x", "y"], *rows]):
            sheet.write_row(n, 0, row)
    text = "\n".join(",".join(map(str, row)) for row in [["name", "x", "y"], *rows])
    output = run(page, "from kmem_lib import scenes\nscenes.table")
    for stem, suffix, data in (
        ("mine", "csv", text.encode()),
        ("sheet", "xlsx", workbook.getvalue()),
    ):
        upload(output, f"{stem}.{suffix}", data)
        expect(output).to_contain_text(f"Options for {stem}.{suffix}")
        name, result = downloaded(page, press(output, "Save CSV"))
        back = list(csv.DictReader(result.decode("utf-8-sig").splitlines()))
        assert name == f"{stem}-clusters.csv"
        assert [row["name"] for row in back] == [row[0] for row in rows]
        assert km.adjusted_rand_index([row["cluster"] for row in back], np.arange(30) % 3) == 1


def test_a_photograph_is_given_back_upright_and_goes_to_no_server(page, monkeypatch):
    heard = []
    monkeypatch.setattr(serve.Handler, "log_request", lambda self, *a: heard.append(self.path))
    pixels = np.zeros((600, 400, 3), np.uint8)
    pixels[:300, :200], pixels[300:, :200], pixels[300:, 200:] = (250, 0, 0), (0, 250, 0), 250
    (exif := Image.Exif())[274] = 6  # a quarter turn clockwise
    output = run(page, "from kmem_lib import scenes\nscenes.palette")
    upload(output, "not.jpg", b"These are words.")
    expect(output.locator(".kmem-error")).to_contain_text("cannot read not.jpg")
    upload(output, "mine.jpg", encoded(Image.fromarray(pixels), "JPEG", exif=exif, quality=95))
    expect(output.locator(".kmem-error")).to_be_empty()
    name, result = downloaded(page, press(output, "Save full size"))
    assert name == "mine-4-colours.png"
    back = np.asarray(Image.open(BytesIO(result)).convert("RGB"), int)
    assert np.abs(back - np.rot90(pixels, -1)).mean() < 2
    assert not [path for path in heard if "/api/drive" in path or "/api/photograph" in path]


def test_the_browser_decodes_a_picture_as_pillow_does(page, tmp_path):
    noise = np.random.default_rng(0).integers(256, size=(300, 7, 4), dtype=np.uint8)
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    files = {
        "opaque.png": encoded(Image.fromarray(noise[..., :3]), "PNG"),
        "clear.png": encoded(Image.fromarray(noise), "PNG"),
        "grey.jpg": encoded(Image.fromarray(noise[..., 0]), "JPEG"),
        "profile.png": encoded(Image.fromarray(noise[..., :3]), "PNG", icc_profile=profile),
    }
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
        code = f"import kmem_lib as km\nopen({name!r}, 'wb').write(bytes.fromhex('{data.hex()}'))\n"
        output = run(page, f"{code}print(km.load_image({name!r}).tolist(), {name!r})")
        expect(output).to_contain_text(f"]]] {name}")
        there = output.text_content().partition(name)[0]
        np.testing.assert_allclose(json.loads(there), km.load_image(tmp_path / name), atol=1)


def test_a_picture_that_is_too_big_or_cut_short_is_refused(page):
    output = run(page, "from kmem_lib import scenes\nscenes.palette")
    upload(output, "huge.png", encoded(Image.new("1", (9000, 8000)), "PNG"))
    expect(output.locator(".kmem-error")).to_contain_text("70 megapixels")
    whole = encoded(Image.effect_noise((500, 500), 50), "JPEG")
    upload(output, "half.jpg", whole[: len(whole) // 2])
    expect(output.locator(".kmem-error")).to_contain_text("cannot read half.jpg")
