"""A scene as a widget: each change of a control sends one frame's marks to the browser.

There is no backlog to manage here. While the kernel is busy with one change, the browser holds
back that widget's later changes and then sends only the newest.
"""

import sys
from base64 import b64encode
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from html import escape
from typing import Any

import anywidget
import ipywidgets as w
import traitlets as t
from IPython.display import display

from ..saving import FORMATS, new_file
from ..view.command import again
from ..view.recipe import recipe
from ..view.scene import Scene
from ..view.session import Session, describe
from ..view.style import SAVED_DPI
from ..words import _
from . import widgets
from .scripts import joined

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
STILL_DPI = 125
IN_BROWSER = sys.platform == "emscripten"  # as in JupyterLite, where there is no matplotlib


class Screen(anywidget.AnyWidget):
    """The picture in the browser, with its drag handles and a line for messages."""

    _esm = joined("paint.js", "screen.js", "widget.js", "slides.js")
    _css = joined("screen.css", "widget.css", "slides.css")

    backdrop: Any = t.Dict().tag(sync=True)
    frame: Any = t.Dict().tag(sync=True)
    download: Any = t.Dict().tag(sync=True)  # a picture for the browser to save
    playing = t.Bool().tag(sync=True)
    error = t.Unicode().tag(sync=True)
    notice = t.Unicode().tag(sync=True)
    again: Any = t.List().tag(sync=True)  # a sentence, and the command that draws this picture
    asleep = t.Unicode().tag(sync=True)  # what to say once the kernel has gone
    # From the browser:
    narrow = t.Bool().tag(sync=True)
    dark = t.Bool().tag(sync=True)
    drag: Any = t.List().tag(sync=True, echo_update=False)  # [control, index, x, y, time]
    tick = t.Float().tag(sync=True, echo_update=False)  # the time, while it is playing


class Live(Session):
    """A session whose screen and inputs are ipywidgets."""

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        self.syncing = False
        self.screen = Screen(
            asleep=_("This scene has lost its kernel. Run all cells to use its controls.")
        )
        self.send(self.picture, afresh=True)
        self.screen.observe(lambda change: self.drag(*change.new[:4]), "drag")
        self.screen.observe(self.restyled, ["narrow", "dark"])
        self.screen.observe(lambda change: self.tick(), "tick")

        self.inputs = {name: widgets.build(offered) for name, offered in self.offered.items()}
        self.players: dict[str, w.Button] = {}
        shown = []
        for name, widget in self.inputs.items():
            widget.observe(lambda change, name=name: self.moved(name, change.new), "value")
            shown.append(self.stepper(name) if self.offered[name].kind == "steps" else widget)
        shown += map(w.Label, self.hints())
        self.presets = widgets.build(self.preset_menu())
        self.presets.observe(self.chose_preset, "value")
        shown += [self.presets] * bool(scene.presets)
        shown += [widgets.button(b.label, b.action, b.tip) for b in self.buttons()]
        self.formats: list[w.Button] = []  # until Save is pressed
        self.bar = w.Box(shown, _dom_classes=["kmem-controls"])
        self.widget = w.VBox([self.screen, self.bar], _dom_classes=["kmem-scene"])
        self.sync_inputs()

    def stepper(self, name: str) -> w.HBox:
        buttons = [widgets.button(b.label, b.action, b.tip) for b in self.step_buttons(name)]
        self.players[name] = buttons[-1].add_class("kmem-play")
        return w.HBox([self.inputs[name], *buttons])

    def save(self) -> None:
        """Offer a button for each format, and show the command."""
        if IN_BROWSER:
            return super().save()
        if not self.formats:
            tip = _("Save this picture as a file")
            self.formats = [
                widgets.button(f.upper(), partial(self.save_as, f), tip) for f in FORMATS
            ]
            self.bar.children += (w.HBox(self.formats),)
        return self.tell(again=again(self.scene, "png"))

    def save_as(self, format: str) -> None:
        """Write the picture beside the notebook, under a name that no file has yet."""
        from .still import Still

        scene = self.scene
        try:
            with new_file(scene.name, f".{format}") as (path, file):
                file.write(Still(scene.picture()).encoded(format, SAVED_DPI))
            notice = _("Saved {path}.").format(path=path)
            self.tell(notice=notice, again=again(scene, format), error="")
        except Exception as error:  # a button would swallow it
            self.screen.error = describe(error)

    # ---- From the browser

    def moved(self, name: str, value: Any) -> None:
        if not self.syncing:
            self.move(name, value)

    def chose_preset(self, change: Any) -> None:
        if not self.syncing:
            self.choose_preset(change.new)

    def restyled(self, change: Any) -> None:
        self.restyle(self.screen.narrow, self.screen.dark)

    # ---- To the browser

    def tell(self, **state: Any) -> None:
        with self.screen.hold_sync():
            for name, value in state.items():
                setattr(self.screen, name, value)

    def set_playing(self, name: str) -> None:
        super().set_playing(name)
        for key, button in self.players.items():
            player = self.step_buttons(key)[-1]
            button.description, button.tooltip = player.label, player.tip

    @contextmanager
    def quietly(self) -> Iterator[None]:
        """Change widgets without answering them."""
        self.syncing = True
        try:
            yield
        finally:
            self.syncing = False

    def sync_inputs(self, preset: str = "") -> None:
        with self.quietly():
            for name, widget in self.inputs.items():
                widgets.offer(widget, self.offered[name])
            widgets.offer(self.presets, self.preset_menu(preset))

    def _ipython_display_(self) -> None:
        self.display()

    def display(self, width: int | None = None) -> None:
        """Three outputs: a still of this many pixels, a line on how to wake it, and the widget.

        A saved widget reopens as "model not found", and would hide a picture in its own output.
        So a live widget hides the first two, and the second hides a widget that has died.
        """
        view = {"version_major": 2, "version_minor": 0, "model_id": self.widget.model_id}
        if IN_BROWSER:  # the caption takes the still's place
            display({"text/plain": repr(self.scene)}, raw=True)
            hint = _("Run all cells to see this picture.")
        else:
            hint = self.display_still(width)
        html = f'<p class="kmem-hint"><small>{escape(hint)}</small></p><style>{DEAD}</style>'
        display({"text/html": html, "text/plain": hint}, raw=True)
        for_colab = (self.screen._repr_mimebundle_() or ({}, {}))[1]  # elsewhere it is empty
        display({WIDGET_VIEW: view}, metadata=for_colab, raw=True)

    def display_still(self, width: int | None) -> str:
        """Returns the line to go under it. With no font for it, that line says what to install."""
        from .fonts import MissingFont
        from .still import Still

        picture = self.scene.picture()
        try:
            with closing(Still(picture)) as still:
                png = still.encoded("png", STILL_DPI, compress_level=3)
        except MissingFont as error:
            display({"text/plain": repr(self.scene)}, raw=True)
            return str(error)
        display(
            {"image/png": b64encode(png).decode(), "text/plain": repr(self.scene)},
            metadata={
                "image/png": {
                    "width": width or round(100 * self.scene.size[0]),
                    "alt": picture.alt,
                },
                "kmem": recipe(self.scene),
            },
            raw=True,
        )
        return _("This is a still. Run all cells to use its controls.")


DEAD = (
    ".jp-OutputArea-child:has(.kmem-hint) + .jp-OutputArea-child"
    " > .jupyter-widgets:not(:has(*)) { display: none }"
)
