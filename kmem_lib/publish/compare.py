"""Whether two image files show the same thing, allowing for what another CPU may change.

A different last digit in a sum can move a mark by one pixel, or alter a GIF's palette. It cannot
put a colour where there was nothing like it nearby, as a changed number, word or point does.
"""

from io import BytesIO
from itertools import zip_longest

import numpy as np
from PIL import Image, ImageSequence

from ..core import Array

SLACK = {"PNG": 8, "GIF": 40}  # levels out of 255


def alike(one: bytes, other: bytes) -> bool:
    if one == other:
        return True
    first, second = Image.open(BytesIO(one)), Image.open(BytesIO(other))
    if (first.format, first.size) != (second.format, second.size):
        return False
    for a, b in zip_longest(ImageSequence.Iterator(first), ImageSequence.Iterator(second)):
        if a is None or b is None or a.info.get("duration") != b.info.get("duration"):
            return False
        a, b = (np.asarray(frame.convert("RGB"), np.int16) for frame in (a, b))
        if max(novelty(a, b), novelty(b, a)) > SLACK[str(first.format)]:
            return False
    return True


def novelty(a: Array, b: Array) -> int:
    """The furthest that a pixel of `a` lies outside the range of the nine round its place in b."""
    rows, columns = np.nonzero((a != b).any(axis=2))
    padded = np.pad(b, ((1, 1), (1, 1), (0, 0)), mode="edge")
    near = np.array([padded[rows + i, columns + j] for i in range(3) for j in range(3)])
    own = a[rows, columns]
    return int(np.maximum(near.min(axis=0) - own, own - near.max(axis=0)).max(initial=0))
