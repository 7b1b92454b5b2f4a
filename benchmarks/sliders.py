"""Scenes in real JupyterLab and in a real kernel, beside `interact` with pyplot."""

import json
import tempfile
import time
from itertools import cycle
from statistics import median
from subprocess import DEVNULL

from jupyter_client.manager import run_kernel

from kmem_lib import scenes
from tests.lab import command, jupyterlab

from .timing import beside, seconds

PEER = """
import matplotlib.pyplot as plt
import numpy as np
from ipywidgets import interact
from sklearn.cluster import KMeans

X = np.random.default_rng(0).normal(size=(600, 2))

@interact(k=(2, 12))
def plain(k=2):
    fit = KMeans(k, n_init=1, random_state=0).fit(X)
    _, (left, right) = plt.subplots(1, 2, figsize=(9, 4))
    left.scatter(*X.T, c=fit.labels_, s=12)
    left.scatter(*fit.cluster_centers_.T, c="black", marker="x")
    right.bar(range(k), np.bincount(fit.labels_))
    plt.show()
"""

# Both sides are timed in the page, from the input event until the new picture is ready to show:
# the image's load event, or the canvas read back, which makes the browser finish painting it.
LISTEN = """() => {
    for (const kind of ['keydown', 'pointerup', 'change'])
        window.addEventListener(kind, () => { window.pressed = performance.now() }, true);
    window.loads = [];
    const loaded = () => { loads.push(performance.now()); window.told?.() };
    document.addEventListener('load', loaded, true);
    const canvas = document.querySelector('.kmem-picture canvas');
    const painted = () => {
        if (!window.dragging) canvas.getContext('2d').getImageData(0, 0, 1, 1);
        loaded();
    };
    if (canvas) new MutationObserver(painted).observe(canvas, {attributeFilter: ['aria-label']});
}"""
WAIT = """() => new Promise(done => {
    const first = () => loads.find(time => time > pressed);
    const check = () => first() && done((first() - pressed) / 1000);
    window.told = check; check(); setTimeout(() => done(null), 2000);
})"""


def show(lab, name, code, scale):
    lab.write(f"{name}-{scale}.ipynb", code)
    page = lab.open(f"{name}-{scale}.ipynb", device_scale_factor=scale)
    command(page, "notebook:run-all-cells")
    page.locator(
        ".kmem-picture canvas[aria-label]" if code != PEER else ".jp-OutputArea img"
    ).wait_for()
    time.sleep(1)
    page.evaluate(LISTEN)
    return page


def close(page):
    command(page, "kernelmenu:shutdown")
    page.close()


def settled(page):
    """Wait for the finished picture, where a slow scene shows drafts first."""
    time.sleep(0.05)
    kernel = "jupyterapp.shell.currentWidget.sessionContext.session.kernel"
    page.evaluate(f"{kernel}.requestKernelInfo().then(() => null)")  # it answers in order


def presses(page, slider, most=10):
    """The wait after each press of an arrow key, on values that have not been shown yet."""
    now, low, high = (float(slider.get_attribute(f"aria-value{x}")) for x in ("now", "min", "max"))
    key = "ArrowRight" if high - now >= now - low else "ArrowLeft"
    slider.focus()
    waits = []
    for _ in range(min(most, int(max(high - now, now - low)))):
        page.keyboard.press(key)
        waits.append(page.evaluate(WAIT))
        settled(page)
    return [wait for wait in waits if wait]  # none comes where the picture is the same


def choices(page, menu):
    """The wait after choosing each option of a menu for the first time."""
    waits = []
    for label in menu.locator("option:not(:checked)").all_inner_texts():
        menu.select_option(label=label)
        waits.append(page.evaluate(WAIT))
        settled(page)
    return [wait for wait in waits if wait]


def drag(page, grip, reach):
    """Drag to and fro for three seconds: pictures a second, and the wait after letting go.

    Playwright's own `mouse.move` runs two scripts in the page at each step, to catch drag-and-drop,
    and so can fall far below 60 moves a second. These events go straight to Chromium.
    """
    box, devtools = grip.bounding_box(), page.context.new_cdp_session(page)
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def mouse(kind, along):
        event = {"type": kind, "x": x + reach * along, "y": y, "button": "left", "clickCount": 1}
        devtools.send("Input.dispatchMouseEvent", event)

    mouse("mousePressed", 0)
    page.evaluate("window.dragging = true")
    before, start = page.evaluate("loads.length"), time.perf_counter()
    for step in cycle([*range(1, 21), *range(19, -1, -1)]):
        mouse("mouseMoved", step / 20)
        if step == 20 and time.perf_counter() - start > 3:
            break
    mouse("mouseReleased", 1)
    elapsed = time.perf_counter() - start
    time.sleep(1)
    count, late = page.evaluate("[loads.length, loads.at(-1) - pressed]")
    return (
        f"{(count - before) / elapsed:.0f} a second; the last {max(late, 0):.0f} ms after release"
    )


def sliders(seed):
    with tempfile.TemporaryDirectory() as folder, jupyterlab(folder) as lab:
        for scale, screen in ((1, ""), (2, ", at twice the pixel density")):
            waits, menus, peers = {}, {}, []
            for number, name in enumerate(scenes.CHAPTER_OF):
                if number % 6 == 0:  # so that both sides meet the same drift in the machine's speed
                    page = show(lab, f"peer{number}", PEER, scale)
                    peers += presses(page, page.get_by_role("slider"))
                    close(page)
                page = show(lab, name, f"from kmem_lib import scenes\nscenes.{name}", scale)
                for row in page.locator(".widget-hslider").all():
                    label = f"`{name}`, {row.locator('label').inner_text()}"
                    waits[label] = presses(page, row.get_by_role("slider"))
                    page.get_by_role("button", name="Reset").click()
                    time.sleep(0.3)
                for row in page.locator(".widget-dropdown:has(label:visible)").all():
                    label = f"`{name}`, {row.locator('label').inner_text()}"
                    menus[label] = choices(page, row.locator("select"))
                    page.get_by_role("button", name="Reset").click()
                    time.sleep(0.3)
                if name == "stiffen":
                    for what, grip, reach in (
                        ("σ", page.get_by_role("slider").first, 120),
                        ("star", page.locator(".kmem-handle"), 100),
                    ):
                        result = drag(page, grip, reach)
                        yield f"Dragging `stiffen`'s {what}{screen}", result, "", "", "55; 100 ms"
                close(page)
            medians = {label: median(times) for label, times in waits.items() if times}
            slowest, worst = (
                max(medians, key=medians.get),
                max(medians, key=lambda s: max(waits[s])),
            )
            overall, peer = median(medians.values()), median(peers)
            yield beside(f"Median of {len(medians)} sliders{screen}", overall, peer, 6)
            yield beside(f"Slowest slider ({slowest}){screen}", medians[slowest], peer, 1.5)
            yield beside(f"Slowest single press ({worst}){screen}", max(waits[worst]), peer)
            every = sorted((wait, label) for label, times in menus.items() for wait in times)
            yield beside(f"Median of {len(every)} choices{screen}", every[len(every) // 2][0], peer)
            yield beside(f"Slowest choice ({every[-1][1]}){screen}", every[-1][0], peer, 1)


def frame_sizes():
    """The bytes of each scene's frame, at the opening settings."""
    for name in scenes.CHAPTER_OF:
        frame = getattr(scenes, name).live().screen.frame
        yield len(frame.pop("block")) + len(json.dumps(frame)), name


def run(client, code):
    """Run code in a kernel, and return what it printed."""
    printed = []
    reply = client.execute_interactive(
        code, timeout=600, output_hook=lambda m: printed.append(m["content"].get("text", ""))
    )
    assert reply["content"]["status"] == "ok", reply["content"]
    return "".join(printed)


def kernel(seed):
    def first_picture(code):
        with run_kernel(stderr=DEVNULL) as client:
            return seconds(lambda: run(client, code))

    ours, theirs = (
        median(first_picture(code) for _ in range(5))
        for code in ("from kmem_lib import scenes\nscenes.lloyd", PEER)
    )
    yield beside("A fresh kernel to the first picture", ours, theirs, 1.5)

    sizes = sorted(frame_sizes())
    middle, (most, name) = median(size for size, name in sizes), sizes[-1]
    yield "Median frame on the wire", f"{middle / 1000:.1f} kB", "", "", "20 kB"
    yield f"Largest frame (`{name}`)", f"{most / 1000:.0f} kB", "", "", ""

    with run_kernel(stderr=DEVNULL) as client:

        def megabytes():
            return int(run(client, "print(psutil.Process().memory_info().rss)")) / 1e6

        run(client, "import psutil, random; from kmem_lib import scenes")
        run(client, "(live := scenes.stiffen.live())")  # shown, so that matplotlib is loaded
        before = megabytes()
        moves = f"""
            random.seed({seed})
            for _ in range(100):
                name = random.choice(["sigma", "k"])
                others = set(live.scene.controls[name].values) - {{live.inputs[name].value}}
                live.inputs[name].value = random.choice(sorted(others))
        """
        for _ in range(50):
            run(client, moves)
        yield "Growth after 5,000 moves", f"{megabytes() - before:.0f} MB", "", "", "50 MB"
        before = megabytes()
        for _ in range(50):
            run(client, "scenes.stiffen")
        yield "Growth after 50 reruns", f"{megabytes() - before:.0f} MB", "", "", "50 MB"
