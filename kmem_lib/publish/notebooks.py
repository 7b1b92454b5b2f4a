"""`kmem notebooks`: run the notebooks, and save them so that they read well before they are run."""

import json
from base64 import b64decode, b64encode
from hashlib import sha256
from io import BytesIO
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode
from PIL import Image

from .. import saving
from ..words import _
from . import exercises, lectures
from .course import notebooks

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
METADATA = {
    "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}
NOTEBOOK_METADATA = ("kmem",)
CELL_METADATA = ("tags", "slideshow", "jupyter")


def read(path: Path) -> NotebookNode:
    notebook: NotebookNode = nbformat.read(path, as_version=4)
    return notebook


def write(notebook: NotebookNode, path: Path) -> None:
    saving.write(path, f"{nbformat.writes(notebook)}\n".encode())


def anchor(heading: str) -> str:
    """JupyterLab's anchor for a heading, which is what the notebooks link to."""
    return heading.replace(" ", "-")


def refresh(notebook: NotebookNode, path: Path) -> None:
    """Run a notebook from the top, tidy it and write it. A failure leaves the file alone."""
    run(notebook, path.parent)
    write(notebook, path)


def regenerate(notebook: NotebookNode, path: Path) -> None:
    """Refresh a generated notebook, unless someone has typed in the one that is there."""
    notebook.metadata.setdefault("kmem", NotebookNode())["digest"] = digest(notebook)
    path.parent.mkdir(exist_ok=True)
    run(notebook, path.parent)
    if typed_in(path):  # asked last, in case it was saved meanwhile
        print(" ", _("Kept as it is: it has been edited. Move it away to get a new one."))
    else:
        write(notebook, path)


def build_lecture(outline: Path) -> Path:
    """`kmem lecture`: make the slides beside their outline."""
    path = outline.with_suffix(".ipynb")
    if outline.suffix != ".toml":
        raise ValueError(_("Give an outline, whose name ends in .toml."))
    if typed_in(path):
        message = _("Kept {path}, which has been edited. Move it away to get a new one.")
        raise ValueError(message.format(path=path))
    regenerate(lectures.lecture(outline), path)
    return path


def digest(notebook: NotebookNode) -> str:
    """A fingerprint of what the cells say. Outputs and empty cells do not count."""
    sources = [cell.source for cell in notebook.cells if cell.source.strip()]
    return sha256(json.dumps(sources).encode()).hexdigest()


def typed_in(path: Path) -> bool:
    """Whether there is a file here that cannot be shown to be as it was generated."""
    try:
        notebook = read(path)
        return bool(notebook.metadata.kmem.digest != digest(notebook))
    except (OSError, ValueError, AttributeError, nbformat.ValidationError):
        return path.exists()


def run(notebook: NotebookNode, folder: Path) -> None:
    client = NotebookClient(
        notebook,
        kernel_name="python3",
        timeout=120,
        shutdown_kernel="immediate",  # a busy kernel that is asked to stop prints a traceback
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
        resources={"metadata": {"path": folder}},
    )
    client.km = client.create_kernel_manager()
    client.km.transport_encryption = "auto"  # or the kernel warns of eavesdroppers
    with client.setup_kernel():  # `client.execute` would turn Ctrl-C into an error of its own
        for index, cell in enumerate(notebook.cells):
            try:
                client.execute_cell(cell, index, client.code_cells_executed + 1)
            except CellExecutionError as error:
                message = _("This cell failed:\n\n{code}\n\n{kind}: {reason}")
                failure = message.format(code=cell.source, kind=error.ename, reason=error.evalue)
                raise ValueError(failure) from error
    tidy(notebook)


def tidy(notebook: NotebookNode) -> None:
    """Drop whatever differs from run to run or from machine to machine, and shrink the stills."""
    kept = {key: notebook.metadata[key] for key in NOTEBOOK_METADATA if key in notebook.metadata}
    notebook.metadata, notebook.nbformat_minor = nbformat.from_dict(METADATA | kept), 5
    for number, cell in enumerate(notebook.cells):
        cell.id = f"cell-{number}"
        cell.metadata = {key: cell.metadata[key] for key in CELL_METADATA if key in cell.metadata}
        if "outputs" in cell:  # a widget dies with its kernel, and a scene's still stays
            cell.outputs = [out for out in cell.outputs if WIDGET_VIEW not in out.get("data", {})]
        for output in cell.get("outputs", []):
            if "image/png" in output.get("data", {}):
                still, file = Image.open(BytesIO(b64decode(output.data["image/png"]))), BytesIO()
                still.save(file, "PNG", optimize=True)
                output.data["image/png"] = b64encode(file.getvalue()).decode()


def refresh_all(folder: Path, names: list[str]) -> None:
    """Refresh the notebooks whose path within the folder starts with any of the names, or all.

    One whose metadata has {"kmem": {"source": another's path}} is made again with that other.
    """
    generated = exercises.generate(folder) | lectures.generate(folder)
    written = [path for path in notebooks(folder) if path not in generated]

    def named(path: Path) -> bool:
        return path.relative_to(folder).as_posix().startswith(tuple(names) or "")

    chosen = list(filter(named, written))
    for path, notebook in generated.items():
        if named(path) or folder / notebook.metadata.get("kmem", {}).get("source", "") in chosen:
            chosen.append(path)
    if not chosen:
        message = _("No notebook in {folder} has a name that starts with any of {names}.")
        raise ValueError(message.format(folder=folder, names=names))
    for path in chosen:
        print(path.relative_to(folder), flush=True)
        if path in generated:
            regenerate(generated[path], path)
        else:
            refresh(read(path), path)
