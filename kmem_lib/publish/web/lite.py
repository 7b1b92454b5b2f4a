"""The real notebooks, in JupyterLite, with a kernel that asks nothing of any other host."""

import json
import sys
from hashlib import sha256
from html import escape
from io import BytesIO
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote
from zipfile import ZIP_DEFLATED, ZipFile

import nbformat
from packaging.utils import parse_wheel_filename

from ...draw.scripts import joined
from ...words import _, speaking
from .. import course
from ..notebooks import read
from . import bundle, package, runtime
from .editions import Sources, inside

FOLDER = "lite"  # a browser files a learner's answers under this address: never change it
ANYWIDGET = "anywidget==0.11.0"
EXTENSIONS = (
    "jupyterlite-pyodide-kernel==0.9.0",
    "jupyterlab-widgets==3.0.17",
    "jupyterlab-deck==0.2.0",
    "jupyterlab-fonts==3.0.0",  # which jupyterlab-deck needs
    ANYWIDGET,
)
KERNEL = (  # all that the kernel imports, since a wheel's dependencies are not fetched
    *bundle.WHEELS,
    ANYWIDGET,
    "asttokens==3.0.2",
    "comm==0.2.3",
    "decorator==5.3.2",
    "executing==2.3.0",
    "ipython==9.12.0",
    "ipython-pygments-lexers==1.2.0",
    "ipywidgets==8.1.9",
    "jedi==0.20.2",
    "micropip==0.11.1",
    "parso==0.8.8",
    "prompt-toolkit==3.0.53",
    "psygnal==0.17.0",
    "pure-eval==0.2.4",
    "pygments==2.21.1",
    "python-calamine==0.12.0",
    "stack-data==0.6.3",
    "traitlets==5.16.1",
    "typing-extensions==4.16.0",
    "wcwidth==0.9.7",
)
WHEELS = (*KERNEL, *EXTENSIONS, "jupyterlite-core==0.9.0")  # whose licences the site carries
PYODIDE = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip")
STUBS = "jedi/third_party/typeshed/stubs/"  # 3 MB on libraries that cannot be installed here
KERNELSPEC = {"name": "python", "display_name": "Python (Pyodide)", "language": "python"}
STARTUP = f"/lib/python{runtime.PYTHON}/site-packages/kmem_lib/publish/web/browser/startup.ipy"


def address(name: Path) -> str:
    """Where a notebook runs, from the top of the site."""
    return f"{FOLDER}/lab/index.html?path={quote(name.as_posix())}"


def files(sources: Sources) -> dict[str, bytes]:
    """By their paths in the site."""
    python, options = kernel()
    given: dict[str, bytes] = {}
    messages = {}
    for language, source in sources.items():
        with speaking(language):
            given |= notebooks(source, f"files/{inside(language)}")
            messages[inside(language)] = words()
    given |= extension(messages)
    given["jupyter-lite.json"] = as_json({"jupyter-config-data": settings(options)})
    with TemporaryDirectory() as scratch:
        package.put(Path(scratch), given)
        command = [sys.executable, "-m", "jupyterlite_core", "build", "--apps=lab"]
        command += ["--no-sourcemaps", "--no-unused-shared-packages", "--ignore-sys-prefix"]
        for wheel in runtime.wheels(*EXTENSIONS):
            command.append(f"--LiteBuildConfig.federated_extensions={wheel}")
        runtime.run([*command, "--LiteBuildConfig.federated_extensions=kmem"], scratch)
        made = package.contents(Path(scratch, "_output")) | python
    made["service-worker.js"] += f"\n{joined(bundle.BROWSER / 'photograph.js')}".encode()
    page = made["lab/index.html"]
    made["lab/index.html"] = page.replace(b"</body>", on_disk(messages) + b"</body>")
    return {f"{FOLDER}/{name}": data for name, data in made.items()}


def as_json(value: object) -> bytes:
    return json.dumps(value).encode()


def notebooks(source: Path, folder: str) -> dict[str, bytes]:
    """Each notebook for this kernel, without any cell that installs the course."""
    made = {}
    for path in course.notebooks(source):
        notebook = read(path)
        notebook.metadata.kernelspec = KERNELSPEC
        notebook.cells = [
            cell for cell in notebook.cells if cell.cell_type != "code" or "%pip" not in cell.source
        ]
        for cell in notebook.cells:
            drop_stills(cell.get("outputs", []))
        made[folder + path.relative_to(source).as_posix()] = nbformat.writes(notebook).encode()
    return made


def drop_stills(outputs: list[nbformat.NotebookNode]) -> None:
    """Leave each scene as this kernel would save it. Its still would add 10 MB to a language."""
    for still, hint in pairwise(outputs):
        if "kmem" in still.get("metadata", {}):
            del still.data["image/png"]
            old, new = hint.data["text/plain"], _("Run all cells to see this picture.")
            html = hint.data["text/html"].replace(escape(old), escape(new))
            hint.data = {"text/html": html, "text/plain": new}


def without_stubs(wheel: bytes) -> bytes:
    with ZipFile(BytesIO(wheel)) as archive:
        used = [name for name in archive.namelist() if not name.startswith(STUBS)]
        if used == archive.namelist():
            return wheel
        return package.zipped({name: archive.read(name) for name in used}, ZIP_DEFLATED)


def kernel() -> tuple[dict[str, bytes], dict[str, object]]:
    """Pyodide's files, with a lock file of our wheels alone, and the options that load them."""
    pyodide = runtime.pyodide()
    made = {name: pyodide[name] for name in PYODIDE}
    wheels = [(path.name, without_stubs(path.read_bytes())) for path in runtime.wheels(*KERNEL)]
    packages = {}
    for file, data in *wheels, package.wheel({}):
        name, version, *tags = parse_wheel_filename(file)
        digest = sha256(data).hexdigest()
        made[path := f"{digest[:10]}/{file}"] = data  # so that no cache gives an older kmem
        packages[name] = {
            "name": name,
            "version": str(version),
            "file_name": path,
            "sha256": digest,
            "package_type": "package",
            "install_dir": "site",
            "imports": [],
            "depends": [],
        }
    lock = json.loads(pyodide["pyodide-lock.json"]) | {"packages": packages}
    made["pyodide-lock.json"] = as_json(lock)
    options = {
        "pyodideUrl": "./static/pyodide/pyodide.mjs",
        "disablePyPIFallback": True,
        "loadPyodideOptions": {"packages": list(packages), "env": {"PYTHONSTARTUP": STARTUP}},
    }
    return {f"static/pyodide/{name}": data for name, data in made.items()}, options


def settings(kernel: dict[str, object]) -> dict[str, object]:
    return {
        "appName": "kmem",
        "exposeAppInBrowser": True,  # for the tests and the benchmark
        "litePluginSettings": {"@jupyterlite/pyodide-kernel-extension:kernel": kernel},
        # A link opens its own notebook alone, and not the last visit's too, each with a kernel.
        "enableMemoryStorage": True,
        "workspacesStorageDrivers": ["memoryStorageDriver"],
        "contentsStorageDrivers": ["asyncStorage"],  # IndexedDB: an answer is never in memory alone
        "disabledExtensions": ["@jupyterlab/application-extension:faviconbusy"],
    }


def words() -> dict[str, str]:
    return {
        "stopped": _("Python was restarted to stop it. Your text is kept: run the cells again."),
        "noFiles": _(
            "In this window Python cannot read or write your files, so `bring` and photographs "
            "will not work. Use an https address, and a window that is not private."
        ),
        "onDisk": _(
            "A notebook cannot run from a file on a disk: it needs a web server. "
            "Run `kmem site --serve`, and open the address that it prints."
        ),
    }


def extension(messages: dict[str, dict[str, str]]) -> dict[str, bytes]:
    """browser/notebooks.js, as a JupyterLab extension. It has each language's `words`."""
    script = f"{{\n{joined(bundle.BROWSER / 'notebooks.js')}register({json.dumps(messages)});\n}}"
    name = f"static/{sha256(script.encode()).hexdigest()[:10]}.js"
    about = {"extension": True, "_build": {"load": name, "extension": "./extension"}}
    return {
        f"kmem/{name}": script.encode(),
        "kmem/package.json": as_json({"name": "kmem", "version": "0.0.0", "jupyterlab": about}),
    }


def on_disk(messages: dict[str, dict[str, str]]) -> bytes:
    """What JupyterLite's page says where it cannot start."""
    return f"""<script>
if (location.protocol === "file:") {{
  document.body.style = "font: 1.2rem/1.5 sans-serif; max-width: 40em; padding: 2em";
  const messages = {json.dumps(messages)};
  const [folder] = (new URLSearchParams(location.search).get("path") ?? "").split("/");
  document.body.textContent = (messages[folder + "/"] ?? messages[""]).onDisk;
}}
</script>""".encode()
