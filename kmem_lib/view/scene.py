"""A scene is a backdrop, a frame and some controls. Every output comes from that one definition."""

import reprlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import lru_cache, partial
from inspect import signature
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from .. import words
from ..words import N_, _, said, sentences
from .controls import Control, Data, Point, Steps
from .dataset import Dataset, own
from .layout import Page, row
from .panel import Panel
from .picture import Picture
from .style import GREY, INCH, NARROW, SAVED_DPI, SIZE, SMALL, wrapped

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from ..draw.live import Live

T = TypeVar("T")
Values = Mapping[str, Any]
Backdrop = Callable[..., Sequence[Panel]]  # (a Page, any controls by name) → the frame's panels
Frame = Callable[..., Iterator[None] | None]  # (those panels, any controls by name)
Recipe = Control | Callable[[Dataset], Control]  # for a control whose range depends on the data


@dataclass(frozen=True, eq=False)
class Scene:
    """An immutable picture recipe. As the last line of a cell, it shows a new live copy."""

    name: str
    caption: str  # what the picture shows, at any setting: also its alt text
    backdrop: Backdrop
    frame: Frame
    controls: Mapping[str, Control]
    values: Values
    main: tuple[str, ...] = ()  # the one or two controls that carry its point
    presets: Mapping[str, Values] = field(default_factory=dict)
    size: tuple[float, float] = SIZE
    extras: Values = field(default_factory=dict)
    recipes: Mapping[str, Recipe] = field(default_factory=dict)
    footnotes: tuple[str, ...] = ()  # about the reader's data

    # ---- Other settings

    def __call__(self, **values: Any) -> "Scene":
        """The same scene with these controls set."""
        takes_points = isinstance(self.controls.get("data"), Data)
        if takes_points and not isinstance(values.get("data", ""), str):
            return self.on(own(values.pop("data")))(**values)
        checked = dict(self.values)
        for name, value in values.items():
            control = look_up(name, self.controls, _("{name} is not a control of this scene."))
            try:
                checked[name] = control.check(value)
            except ValueError as error:
                refusal = _("{name} cannot be {value}.").format(name=name, value=brief(value))
                raise ValueError(sentences(refusal, str(error))) from None
        return replace(self, values=checked)

    def on(self, data: Dataset) -> "Scene":
        """The scene on other points, with controls to suit. The presets were for the old ones."""
        chosen = {k: v for k, v in self.values.items() if v != self.controls[k].default}
        controls = made({**self.recipes, "data": Data(data)})
        bare = replace(self, controls=controls, presets={}, footnotes=data.notes)
        return bare(**{**bare.defaults(), **chosen, "data": data.name})

    def defaults(self) -> Values:
        return {name: control.default for name, control in self.controls.items()}

    def preset(self, name: str) -> "Scene":
        """The scene at a named moment. Controls that the preset leaves out take their defaults."""
        moment = look_up(name, self.presets, _("{name} is not a preset of this scene."))
        return self(**{**self.defaults(), **moment})

    def given(self, **extras: Any) -> "Scene":
        """The scene with arguments that are not controls, such as a learner's own algorithm."""
        accepted = {**signature(self.frame).parameters, **signature(self.backdrop).parameters}
        for name in extras:
            look_up(name, accepted, _("{name} is not an argument of this scene."))
        return replace(self, extras={**self.extras, **extras})

    def dragged(self, picture: Picture, name: str, index: int, x: float, y: float) -> "Scene":
        """The scene after a handle of its picture is moved to a place on the page."""
        control = self.controls[name]
        for panel in picture.frame:
            if name in panel.handles and isinstance(control, Point):
                value = control.moved(panel.handles[name], index, panel.in_data(x, y))
                return self(**control.sets, **{name: value})
        return self

    def last_step(self, name: str) -> int:
        """Where a `Steps` control ends, at the other controls' present values."""
        control = self.controls[name]
        assert isinstance(control, Steps)
        last = control.last(**wanted_by(control.last, self.arguments()))
        return int(min(last, control.values[-1]))

    def shown(self, name: str) -> Any:
        """A control's value as the frame sees it: a step goes no further than its run."""
        value = self.values[name]
        return min(value, self.last_step(name)) if isinstance(self.controls[name], Steps) else value

    def arguments(self) -> dict[str, Any]:
        """All that a backdrop or a frame may take by name."""
        meant = {name: self.controls[name].meaning(value) for name, value in self.values.items()}
        return {**meant, **self.extras}

    # ---- Outputs

    def picture(self, narrow: bool = False, width: float | None = None) -> Picture:
        """The axes, the marks and the alt text. A `narrow` picture stacks its panels.

        Given a `width` in inches, the panels stretch to fill it and the text keeps its size.
        """
        *drafts, finished = self.drafts(narrow, width)
        return finished

    def drafts(self, narrow: bool = False, width: float | None = None) -> Iterator[Picture]:
        """The picture so far at each `yield` of a slow frame, and then the finished one."""
        arguments, notes = self.arguments(), self.footnotes
        fixed = wanted_by(self.backdrop, arguments)
        size = width or (NARROW if narrow else self.size[0]), self.size[1]
        page, wanted = laid_out(self.backdrop, size, narrow, notes, words.catalogue, **fixed)
        blanks = {panel: panel.blank() for panel in page.panels}
        so_far = partial(Picture, page, [*blanks.values()], sentences(said(self.caption), *notes))
        steps = {k: self.shown(k) for k, c in self.controls.items() if isinstance(c, Steps)}
        pauses = self.frame(*map(blanks.get, wanted), **wanted_by(self.frame, arguments | steps))
        yield from (so_far() for pause in pauses or ())
        yield so_far()

    def figure(self) -> "Figure":
        """A new matplotlib figure to draw on. Its `axes` are the panels, in the data's units."""
        from ..draw.still import Still

        return Still(self.picture()).figure

    def save(self, path: str | Path, dpi: float = SAVED_DPI) -> None:
        """Write a still. The suffix chooses PNG, PDF or SVG."""
        from ..draw.still import Still

        Still(self.picture()).save(Path(path), dpi)

    def live(self) -> "Live":
        from ..draw.live import Live

        return Live(self)

    def _ipython_display_(self) -> None:
        self.live()._ipython_display_()

    def __repr__(self) -> str:
        return _("Scene {name}: {caption}").format(name=self.name, caption=said(self.caption))


def scene(
    backdrop: Backdrop,
    *,
    main: Sequence[str] = (),
    presets: Mapping[str, Values] | None = None,
    size: tuple[float, float] = SIZE,
    **recipes: Recipe,
) -> Callable[[Frame], Scene]:
    """Turn a frame function into a Scene of the same name, with its docstring as the caption."""

    def define(frame: Frame) -> Scene:
        caption = N_(" ".join((frame.__doc__ or "").split()))
        parts = frame.__name__, caption, backdrop, frame, made(recipes)
        bare = Scene(*parts, {}, tuple(main), presets or {}, size, recipes=recipes)
        return bare(**bare.defaults())

    return define


def made(recipes: Mapping[str, Recipe]) -> dict[str, Control]:
    """The controls, with those that depend on the data made for the default data set."""
    menu: Any = recipes.get("data")
    return {
        name: recipe if isinstance(recipe, Control) else recipe(menu.meaning(menu.default))
        for name, recipe in recipes.items()
    }


@lru_cache(maxsize=32)
def laid_out(
    backdrop: Backdrop,
    size: tuple[float, float],
    narrow: bool,
    notes: tuple[str, ...],
    language: object,  # so that the cache has a page for each
    /,
    **arguments: Any,
) -> tuple[Page, Sequence[Panel]]:
    page = Page(*size, narrow)
    panels = backdrop(page, **arguments)
    if notes:
        lines = wrapped(sentences(*notes), INCH * (page.width - 0.3), SMALL)
        height = 0.1 + 0.2 * len(lines.splitlines())
        [foot] = row(page, 1, height=height, left=0.15, right=0.15, top=0.04, bottom=0)
        foot.text((0, 1), lines, ha="left", va="top", color=GREY)
    return page, panels


def wanted_by(function: Callable[..., Any], values: Values) -> dict[str, Any]:
    """Those of the values that the function has a parameter for."""
    names = parameters(getattr(function, "func", function))  # a cache must not keep a partial
    return {name: value for name, value in values.items() if names is None or name in names}


@lru_cache(maxsize=256)
def parameters(function: Callable[..., Any]) -> frozenset[str] | None:
    """The names that a function takes, or None if it takes any."""
    found = signature(function).parameters
    return None if any(p.kind is p.VAR_KEYWORD for p in found.values()) else frozenset(found)


def brief(value: Any) -> str:
    return " ".join(reprlib.repr(value).split())


def look_up(name: str, table: Mapping[str, T], refusal: str) -> T:
    """`table[name]`, or a ValueError that suggests the nearest name. `refusal` has a {name}."""
    if name in table:
        return table[name]
    nearest = get_close_matches(name.lower(), table, n=1, cutoff=0)
    hints = [_("Did you mean {name}?").format(name=repr(each)) for each in nearest]
    raise ValueError(sentences(refusal.format(name=repr(name)), *hints))
