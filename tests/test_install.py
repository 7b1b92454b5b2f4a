"""A learner's copy of the course, and the ways to install it."""

import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
from hashlib import sha256
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import pytest
import yaml
from lab import KMEM, command, free_port, jupyterlab, wait_until_up
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet

from kmem_lib.cli import main
from kmem_lib.publish import course
from kmem_lib.publish.lab import RECORD, lay

ROOT = Path(__file__).parent.parent
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]


def release(folder, **notebooks):
    (folder / "part").mkdir(parents=True, exist_ok=True)
    for name, text in notebooks.items():
        (folder / "part" / f"{name}.ipynb").write_text(text)
    return folder


def contents(folder):
    return {path.stem: path.read_text() for path in course.notebooks(folder)}


def test_an_upgrade_replaces_only_what_the_learner_has_not_touched(tmp_path):
    mine = release(tmp_path / "mine", clash="there first")
    first = release(tmp_path / "1", edited="1", emptied="1", untouched="1", clash="1")
    assert lay(mine, first) == ["part/clash.ipynb"]
    release(mine, edited="my work", emptied="")
    second = release(tmp_path / "2", edited="2", emptied="2", untouched="2", clash="2", new="2")
    for _ in range(2):
        assert [Path(name).stem for name in lay(mine, second)] == ["clash", "edited", "emptied"]
    kept = {"clash": "there first", "edited": "my work", "emptied": ""}
    assert contents(mine) == kept | {"untouched": "2", "new": "2"}


def test_a_damaged_record_replaces_nothing(tmp_path):
    lay(tmp_path / "mine", release(tmp_path / "1", a="1"))
    (tmp_path / "mine" / RECORD).write_text("{")
    assert lay(tmp_path / "mine", release(tmp_path / "2", a="2")) == ["part/a.ipynb"]


def test_leaving_out_the_solutions_is_remembered_and_deletes_no_work(tmp_path):
    def run(*options):
        main(["lab", str(tmp_path), "--copy-only", *options])
        return files(tmp_path)

    everything = run()
    assert files(tmp_path, "[!.]*.toml") == files(ROOT / "notebooks", "[!.]*.toml") != {}
    mine = tmp_path / "solutions/02_cost_j.ipynb"
    mine.write_text("my notes")
    run("--no-solutions")
    assert contents(mine.parent) == {"02_cost_j": "my notes"}
    shutil.rmtree(mine.parent)
    left = run()
    assert set(left) == {path for path in everything if path.parts[0] != "solutions"}
    assert [path for path in left if re.search(rb"\]\([./]*solutions", left[path])] == []
    assert not mine.parent.exists() and run("--solutions") == everything


def test_the_first_releases_record_is_still_read(tmp_path):
    mine = release(tmp_path / "mine", untouched="1", edited="my work")
    (mine / "solutions").mkdir()
    (mine / "solutions/a.ipynb").write_text("1")
    names = "part/untouched.ipynb", "part/edited.ipynb", "solutions/a.ipynb"
    (mine / RECORD).write_text(json.dumps(dict.fromkeys(names, sha256(b"1").hexdigest())))
    new = release(tmp_path / "2", untouched="2", edited="2")
    (new / "solutions").mkdir()
    (new / "solutions/a.ipynb").write_text("2")
    assert lay(mine, new, solutions=False) == ["part/edited.ipynb"]
    assert contents(mine) == {"untouched": "2", "edited": "my work"}


def test_environment_yml_is_in_step_with_pyproject_and_names_one_python():
    environment = yaml.safe_load((ROOT / "environment.yml").read_text())
    python, *conda, pip = environment["dependencies"]
    listed = {name.replace("matplotlib-base", "matplotlib") for name in conda + pip["pip"]}
    assert listed == {*PROJECT["dependencies"], "-e .", "pip", "font-ttf-noto-cjk"}
    assert environment["channels"] == ["conda-forge", "nodefaults"]
    version = re.fullmatch(r"python=(3\.\d+)", python)[1]  # all that Binder understands
    assert version in SpecifierSet(PROJECT["requires-python"])


def test_the_runtime_has_ranges_that_admit_colab_and_the_pins():
    ranges = {r.name: r.specifier for r in map(Requirement, PROJECT["dependencies"])}
    assert [name for name in ranges if "==" in str(ranges[name])] == []
    assert not {"sphinx", "myst-nb", "furo"} & set(ranges)
    colab = ["numpy==2.1.3", "matplotlib==3.10.0", "pillow==11.3.0", "ipywidgets==7.7.1"]
    extras = PROJECT["optional-dependencies"]
    ranges = {r.name: r.specifier for r in map(Requirement, extras["zh"])} | ranges
    for pin in map(Requirement, colab + extras["pinned"]):
        [exact] = pin.specifier
        assert exact.version in ranges[pin.name]


@pytest.fixture
def clone(tmp_path):
    """A clone of the working tree's code and notebooks, checked out as git does on Windows."""
    if not shutil.which("git"):
        pytest.skip("There is no git on PATH.")
    origin = tmp_path / "origin"
    for name in "kmem_lib", "notebooks", ".ci":
        shutil.copytree(ROOT / name, origin / name)
    for name in "pyproject.toml", "hatch_build.py", "README.md", ".gitattributes", ".gitignore":
        shutil.copy(ROOT / name, origin)
    git = ["git", "-c", "user.name=kmem", "-c", "user.email=", "-c", "commit.gpgsign=false"]
    for words in "init", "add .", "commit -m course", "clone -c core.autocrlf=true . ../clone":
        subprocess.run([*git, *words.split()], cwd=origin, check=True, capture_output=True)
    return tmp_path / "clone"


def python_in(folder, *arguments):
    """Run Python with the kmem_lib that is in the folder."""
    environment = os.environ | {"PYTHONPATH": str(folder)}
    return subprocess.check_output([sys.executable, *arguments], cwd=folder, env=environment)


def files(folder, pattern="*.ipynb"):
    paths = [path for path in folder.rglob(pattern) if ".ipynb_checkpoints" not in path.parts]
    return {path.relative_to(folder): path.read_bytes() for path in paths}


def answer_exercises(folder):
    for name in "exercises/02_cost_j.ipynb", "02_cost_j.ipynb", "Untitled.ipynb", "marks.csv":
        (folder / "notebooks" / name).write_text("my work")


def test_a_checkout_on_windows_keeps_the_line_ends_of_scripts(clone):
    assert b"\r" not in (clone / ".ci/run").read_bytes()


def test_a_fresh_course_from_a_clone_has_none_of_the_learners_work(clone):
    answer_exercises(clone)
    python_in(clone, KMEM, "lab", "fresh", "--copy-only")
    assert files(clone / "fresh") == files(ROOT / "notebooks")
    python_in(clone, KMEM, "lab", "--copy-only")
    assert (clone / "notebooks/02_cost_j.ipynb").read_text() == "my work"


def test_a_download_without_git_is_worked_on_in_a_copy(clone):
    shutil.rmtree(clone / ".git")
    python_in(clone, KMEM, "lab", "--copy-only")
    assert files(clone / "kmem-course") == files(ROOT / "notebooks")


def test_packages_hold_no_learners_work_and_put_nothing_in_jupyters_folders(clone, tmp_path):
    answer_exercises(clone)
    python_in(clone, "-m", "hatchling", "build", "--directory", tmp_path)
    [wheel], [sdist] = tmp_path.glob("*.whl"), tmp_path.glob("*.tar.gz")
    shutil.unpack_archive(wheel, tmp_path / "wheel", "zip")
    shutil.unpack_archive(sdist, tmp_path / "sdist")
    for packed in tmp_path / "wheel/kmem_lib", *(tmp_path / "sdist").iterdir():
        for pattern in "*.ipynb", "[!.]*.toml":
            assert files(packed / "notebooks", pattern) == files(ROOT / "notebooks", pattern)
        assert not (packed / "notebooks/marks.csv").exists()
    assert {path.suffix for path in (tmp_path / "wheel").iterdir()} == {"", ".dist-info"}


@pytest.mark.parametrize("plain", [False, True])
def test_only_kmem_lab_has_no_news_and_stays_idle_while_a_slider_moves(browser, tmp_path, plain):
    with jupyterlab(tmp_path, browser, plain) as lab:
        lab.write("slider.ipynb", "from ipywidgets import interact\ninteract(lambda n=0: 7 * n);")
        page = lab.open("slider.ipynb")
        news = "jupyterapp.hasPlugin('@jupyterlab/apputils-extension:announcements')"
        assert page.evaluate(news) == plain
        assert "Jupyter news" not in page.content()

        page.evaluate("""() => {
            window.shown = [];
            const session = jupyterapp.shell.currentWidget.sessionContext;
            session.statusChanged.connect((sender, status) => shown.push(status));
        }""")
        command(page, "notebook:run-all-cells")
        page.get_by_role("slider").wait_for()
        assert "busy" in page.evaluate("shown.splice(0)")
        page.get_by_role("slider").press("ArrowRight")
        page.locator(".widget-output pre", has_text="7").wait_for()
        assert ("busy" in page.evaluate("shown")) == plain
        page.close()


def test_kmem_lab_sends_a_kernels_messages_without_delay(tmp_path):
    """Once a client is connected, ask the server's own socket."""
    script = """
import socket, sys
from jupyter_server.serverapp import ServerApp
from jupyter_server.services.kernels.websocket import KernelWebsocketHandler as Handler
from tornado.websocket import websocket_connect
from kmem_lib.cli import main

async def visit(server):
    kernel = await server.kernel_manager.start_kernel()
    address = f"127.0.0.1:{server.port}/api/kernels/{kernel}/channels"
    client = await websocket_connect(f"ws://{address}?token={server.identity_provider.token}")
    await client.read_message()

async def opened(handler, kernel_id, original=Handler.open):
    await original(handler, kernel_id)
    link = handler.ws_connection.stream.socket
    print("no delay:", bool(link.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)))
    ServerApp.instance().stop()

def start(server, original=ServerApp.start):
    server.io_loop.add_callback(visit, server)
    original(server)

Handler.open, ServerApp.start = opened, start
main(sys.argv[1:])
"""
    private = {f"JUPYTER_{kind}_DIR": str(tmp_path / kind) for kind in ("CONFIG", "RUNTIME")}
    command = [
        sys.executable,
        "-c",
        script,
        "lab",
        tmp_path,
        "--no-browser",
        f"--port={free_port()}",
    ]
    printed = subprocess.check_output(command, env=os.environ | private, text=True, timeout=90)
    assert "no delay: True" in printed


def check_lab(kmem, folder, *arguments):
    """`kmem lab` serves the first page on loopback, and only with its token."""
    port, log = free_port(), folder / "log"
    url, opener = f"http://127.0.0.1:{port}", build_opener(ProxyHandler({}))
    private = {f"JUPYTER_{kind}_DIR": str(folder / kind) for kind in ("CONFIG", "RUNTIME")}
    with log.open("w") as out:
        server = subprocess.Popen(
            [kmem, "lab", *arguments, "--no-browser", f"--port={port}"],
            cwd=folder,
            env=os.environ | private,
            stdout=out,
            stderr=out,
        )
    try:
        wait_until_up(url, server, log)
        page = f"{url}/api/contents/{course.FIRST_PAGE}"
        with pytest.raises(HTTPError, match="403"):
            opener.open(page)
        token = re.search(rf"{url}/lab/tree/{course.FIRST_PAGE}\?token=(\w+)", log.read_text())[1]
        assert b"cells" in opener.open(f"{page}?token={token}").read()
        assert not (folder / "CONFIG/labconfig").exists()
    finally:
        server.terminate()
        server.wait(60)


def test_kmem_lab_in_the_checkout(tmp_path):
    check_lab(KMEM, tmp_path)


@pytest.mark.skipif(not os.environ.get("CI"), reason="installs from scratch: set CI=true to run it")
@pytest.mark.timeout(1200)
def test_the_course_installs_from_a_wheel_and_from_git(tmp_path):
    def run(*command):
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout + done.stderr

    run(sys.executable, "-m", "venv", "env")
    pip, kmem, jupyter = (tmp_path / "env/bin" / name for name in ("pip", "kmem", "jupyter"))
    run(pip, "wheel", "--no-deps", ROOT)
    [wheel] = tmp_path.glob("kmem-*.whl")
    run(pip, "install", wheel)
    check_lab(kmem, tmp_path, "mine")
    with course.originals() as originals:
        assert files(tmp_path / "mine") == files(originals)
    assert "kmem_lib" not in run(jupyter, "server", "extension", "list")
    refusal = subprocess.run([kmem, "site"], cwd=tmp_path, capture_output=True, text=True).stderr
    assert 'pip install ".[site]"' in refusal
    run(jupyter, "execute", "mine/08_your_own_data.ipynb", "mine/exercises/02_cost_j.ipynb")

    (tmp_path / "mine/02_cost_j.ipynb").write_text("my notes")
    run(pip, "install", "--force-reinstall", "--no-deps", f"git+{ROOT.as_uri()}")
    assert "Kept your 02_cost_j.ipynb" in run(kmem, "lab", "mine", "--copy-only")
    assert (tmp_path / "mine/02_cost_j.ipynb").read_text() == "my notes"
    run(kmem, "lab", "--copy-only")
    assert (tmp_path / "kmem-course" / course.FIRST_PAGE).exists()
    run(kmem, "figures", "--format", "svg", "digits")
    assert "<svg" in (tmp_path / "figures/digits.svg").read_text()
