"""Where JupyterLite's kernel must differ: it has no matplotlib or Pillow, and it shares a page."""

import sys
from types import ModuleType
from typing import Any

import numpy as np
from IPython.display import Image
from numpy.typing import ArrayLike
from tqdm import tqdm

from ...data.png import as_png
from ...words import Plain, _

ABSENT = {"matplotlib": "matplotlib", "PIL": "Pillow"}
MOST_WRITES = 2000  # by one cell. A `print` writes twice: its text, and then a new line.


class NotInBrowser(Plain, ModuleNotFoundError):
    def __init__(self, module: str) -> None:
        message = _("This needs {library}, which does not run in a browser: install the course.")
        super().__init__(message.format(library=ABSENT[module.partition(".")[0]]))


class Finder:
    """Python asks this for a module after every other finder has failed."""

    def find_spec(self, name: str, path: object, target: object = None) -> None:
        if name.partition(".")[0] in ABSENT:
            raise NotInBrowser(name)


class Pillow(ModuleType):
    """The exercises show an array as a picture with `PIL.Image.fromarray`. There is no more."""

    __path__: list[str] = []

    def fromarray(self, pixels: ArrayLike) -> Image:
        return Image(as_png(np.asarray(pixels)))

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(name) if name.startswith("_") else NotInBrowser(self.__name__)


def limit(stream: Any, events: Any) -> None:
    """An endless loop that prints would freeze the page, and with it the button that stops it."""
    write, writes = stream.write, 0

    def limited(text: str) -> int:
        nonlocal writes
        writes += 1
        if writes <= MOST_WRITES:
            write(text)
        if writes == MOST_WRITES:
            words = _("The rest of this cell's output is not shown. If it does not end, press ■.")
            write(f"\n{words}\n")
        return len(text)

    def start_again(*about: object) -> None:
        nonlocal writes
        writes = 0

    stream.write = limited
    for event in "pre_run_cell", "post_run_cell":
        events.register(event, start_again)


def prepare(shell: Any) -> None:
    for name in "stdout_stream", "stderr_stream":
        limit(getattr(sys.modules["pyodide_kernel"], name), shell.events)
    tqdm.monitor_interval = 0  # or it warns that it cannot start a thread
    sys.meta_path.append(Finder())
    sys.modules["PIL"], sys.modules["PIL.Image"] = Pillow("PIL"), Pillow("PIL.Image")
    vars(sys.modules["PIL"])["Image"] = sys.modules["PIL.Image"]
