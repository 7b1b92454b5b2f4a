"""What the check of an exercise or a problem says, in a notebook and to nbgrader."""

import re
import sys
from collections.abc import Callable
from contextlib import redirect_stderr
from html import escape
from typing import NamedTuple

from .words import N_, Plain, _, said, sentences

RIGHT, WRONG = N_("✓ Correct."), N_("✗ Not yet.")
BLANK, PARTLY = N_("○ This is not attempted yet."), N_("○ Right so far.")
COLOURS: dict[str, str] = {RIGHT: "#009e73", WRONG: "#d55e00"}


class Verdict(NamedTuple):
    """What a check found. It is true if the answer is right."""

    status: str
    message: str = ""

    def __bool__(self) -> bool:
        return self.status == RIGHT

    def __repr__(self) -> str:
        return sentences(said(self.status), self.message)

    def _repr_html_(self) -> str:
        words = re.sub("`([^`]+)`", r"<code>\1</code>", escape(sentences(self.message)))
        style = (
            f"border-left: 4px solid {COLOURS.get(self.status, '#999999')}; padding: 0.3em 0.8em"
        )
        return f'<div style="{style}; text-align: left"><b>{said(self.status)}</b> {words}</div>'


class NoMarks(Plain, AssertionError):
    """nbgrader gives a cell no marks if it raises, and copies the error into the feedback."""


def award(judge: Callable[[], Verdict]) -> None:
    """Print the verdict if it is "Correct", and raise it if not."""
    try:
        with redirect_stderr(sys.stdout):  # nbgrader counts any output there as a failure
            verdict = judge()
    except KeyboardInterrupt:  # which is how nbgrader ends a cell that is out of time
        verdict = Verdict(WRONG, _("It was stopped before it finished. Does every loop end?"))
    if not verdict:
        raise NoMarks(repr(verdict))
    print(repr(verdict))
