"""Peak memory when the biggest promised files are uploaded, fitted and saved through a scene."""

import resource
import sys
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image

import kmem_lib as km
from kmem_lib import scenes
from kmem_lib.data.disk import File

from .sets import clusters
from .timing import in_new_process

TARGET = 2  # GB


def write_table(path, seed):
    header = {"header": ",".join("abcdefghij"), "comments": ""}
    np.savetxt(path, clusters(1_000_000, 10, 5, seed), "%.16g", ",", **header)


def write_photo(path, seed):
    """The cat, enlarged, with noise like a camera's."""
    cat = Image.fromarray(km.load_image(km.datasets.FILES / "chelsea.png"))
    pixels = np.array(cat.resize((8660, 5774)))
    noise = np.random.default_rng(seed).integers(-8, 9, pixels.shape, dtype=np.int16)
    Image.fromarray((pixels + noise).clip(0, 255).astype(np.uint8)).save(path, quality=92)


def peak(scene, path):
    """In GB. It is the whole process's, so each call needs a process of its own."""
    live = getattr(scenes, scene).live()
    live.open(File(path.name, path.read_bytes()))
    assert not live.screen.error, live.screen.error
    live.set(k=10)
    with chdir(path.parent):
        live.save_result()
    assert not live.screen.error, live.screen.error
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e9


def memory(seed):
    with TemporaryDirectory() as folder:
        for scene, what, name, write in (
            ("table", "1,000,000 × 10 at 16 digits", "big.csv", write_table),
            ("palette", "a 50-megapixel JPEG", "big.jpg", write_photo),
        ):
            in_new_process(write, Path(folder, name), seed)
            used = in_new_process(peak, scene, Path(folder, name))
            target = f"{TARGET} GB{', missed' * (used > TARGET)}"
            yield f"Peak memory of `{scene}`, {what}", f"{used:.2f} GB", "", "", target
