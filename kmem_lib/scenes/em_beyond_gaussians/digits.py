"""A Bernoulli mixture learns handwritten digits, and writes some of its own."""

from functools import cache, lru_cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ...core import Array
from ...core.loop import Step
from ...data import datasets
from ...view.controls import Choice, Steps
from ...view.layout import chart, row
from ...view.marks import Panel
from ...view.scene import scene
from ...view.style import FAINT, GREY, RGB, SMALL, signed
from .. import common
from . import bernoulli

MOST, SHOWN = 12, 2  # components, and images of each kind under each
TILE = 9  # an image's 8 pixels, and one of margin
TOPS = {"prototypes": 0, "real": 16, "new": 37}  # where each band of images starts, in pixels


@cache
def images() -> tuple[Array, Array]:
    """The digits in black and white, (N, 64), and their true values, which no fit sees."""
    greys, values = datasets.digits()
    X = (greys >= 8).astype(float)
    X.flags.writeable = values.flags.writeable = False
    return X, values


@lru_cache(maxsize=16)
def run(k: int, seed: int, assign: str) -> list[Step[bernoulli.Coins]]:
    """The state after each whole iteration."""
    return bernoulli.fit(images()[0], k, assign == "hard", seed)[::2]


def last_step(k: int, seed: int, assign: str) -> int:
    return len(run(k, seed, assign)) - 1


def purity(labels: Array, values: Array) -> float:
    """The share of images whose digit is the commonest in their cluster."""
    return float(
        sum(np.bincount(values[labels == j]).max() for j in set(labels.tolist())) / len(labels)
    )


def show(sheet: Panel, band: str, pictures: Array, ink: Array) -> None:
    """Lay out (rows, K, 64) pictures as tiles. Where a picture is NaN, leave a gap."""
    rows, k, _ = pictures.shape
    tiles = np.full((rows, k, TILE, TILE), np.nan)
    tiles[:, :, :8, :8] = pictures.reshape(rows, k, 8, 8)
    amount = tiles.swapaxes(1, 2).reshape(rows * TILE, k * TILE, 1)
    pixels = np.nan_to_num(0.95 + amount * (ink - 0.95), nan=1)
    sheet.image(pixels, (0, k * TILE, -TOPS[band] - rows * TILE, -TOPS[band]))


def backdrop(figure: Figure) -> list[Axes]:
    sheet, curve = row(figure, 5.75, 1.85, left=1.25, right=0.2, bottom=0.62, gap=0.7)
    width, height = sheet.bbox.size
    sheet.set(xlim=(0, MOST * TILE), ylim=(-MOST * TILE * height / width, 0))
    sheet.set_axis_off()
    names = {
        "prototypes μ": 4,
        "weights π": 11,
        "real digits\nthat each\none claims": 24.5,
        "new digits\nthat each\none draws": 45.5,
    }
    for name, depth in names.items():
        sheet.text(-1.8, -depth, name, size=SMALL, ha="right", va="center")
    curve.set_xscale("function", functions=(np.log1p, np.expm1))  # early steps matter most
    chart(
        curve,
        (-0.1, 100),
        (-54, -17),
        "iteration",
        xticks=[0, 3, 10, 30, 100],
        yticks=[-50, -40, -30, -20],
    )
    return [sheet, curve]


@scene(
    backdrop,
    main=("step", "assign"),
    presets={
        "noise": {"step": 0},
        "one iteration": {"step": 1},
        "hard EM": {"assign": "hard"},
        "one component": {"k": 1},
    },
    k=common.k_slider(10, 1, MOST),
    seed=common.seed_slider(),
    assign=Choice("E-step", ["soft", "hard"]),
    step=Steps("iteration", last_step),
)
def digits(sheet: Panel, curve: Panel, k: int, seed: int, assign: str, step: int) -> None:
    """EM fits a mixture of coins, one coin for each pixel, to unlabelled handwritten digits. Under
    each prototype are real digits that it claims, and new ones made by tossing its coins."""
    (X, values), history = images(), run(k, seed, assign)
    model, labels = history[step].model, history[step].q.argmax(axis=1)

    claimed = np.full((SHOWN, k, 64), np.nan)
    for j in range(k):
        first = X[np.flatnonzero(labels == j)[:SHOWN]]
        claimed[: len(first), j] = first
    new = bernoulli.sample(model, np.tile(np.arange(k), (SHOWN, 1)), np.random.default_rng(seed))
    show(sheet, "prototypes", model.means[None], np.zeros(3))
    show(sheet, "real", claimed, np.full(3, 0.3))
    show(sheet, "new", np.where(model.weights[:, None] > 0, new, np.nan), RGB[0])
    for j, weight in enumerate(model.weights):
        sheet.text((j * TILE + 4, -11), f"{weight:.0%}", color=GREY)
    sheet.title(
        f"Iteration {step} of {assign} EM, on {len(X):,} images with no labels\n"
        f"{purity(labels, values):.0%} show their cluster's commonest digit"
    )

    scores = [-past.objective / len(X) for past in history]
    curve.line(range(len(scores)), scores, color=FAINT)
    curve.line(range(step + 1), scores[: step + 1])
    curve.markers((step, scores[step]))
    name = "ln L" if assign == "soft" else "ELBO"
    curve.title(f"{name} per image\n{signed(scores[step], 2)}")
