"""Translation, by gettext. Each message is a whole sentence or phrase, with {named} blanks.

    _("J = {cost:.1f} after the update").format(cost=cost)
    ngettext("{n} row", "{n} rows", n).format(n=n)

`N_` marks a phrase that is defined before it is shown, or that code also uses as a key.
"""

import gettext
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import reduce
from pathlib import Path

CATALOGUES = Path(__file__).parent / "locale"
OUR_IMPORT = re.compile(r"^(?:from|import) kmem_lib\b[^(\n]*$", re.MULTILINE)
language, catalogue = "en", gettext.NullTranslations()


def languages() -> list[str]:
    """English, and each language that has a compiled catalogue."""
    return ["en", *sorted(path.parts[-3] for path in CATALOGUES.glob("*/LC_MESSAGES/kmem.mo"))]


def use(code: str) -> None:
    """Speak this language from now on."""
    global language, catalogue
    if code not in languages():
        message = _("There is no language {code!r}. Choose from {codes}.")
        raise ValueError(message.format(code=code, codes=series(languages())))
    language = code
    catalogue = gettext.translation("kmem", CATALOGUES, [code], fallback=code == "en")


@contextmanager
def speaking(code: str) -> Iterator[None]:
    before = language
    use(code)
    try:
        yield
    finally:
        use(before)


def chosen_in(cell: str, code: str) -> str:
    """A notebook's cell that imports the library, made to choose the language just after that."""
    if code == "en":
        return cell
    end = max(found.end() for found in OUR_IMPORT.finditer(cell))
    return f'{cell[:end]}\nfrom kmem_lib import words\n\nwords.use("{code}"){cell[end:]}'


def _(message: str) -> str:
    return catalogue.gettext(message)


def ngettext(one: str, many: str, n: int) -> str:
    return catalogue.ngettext(one, many, n)


class N_(str):
    """A phrase that stays English until it is `said`."""


def said(text: str) -> str:
    """A marked phrase in the reader's language. Other text, such as a user's, is left as it is."""
    return _(str(text)) if isinstance(text, N_) else text


def series(items: Iterable[str]) -> str:
    """A list within a sentence. Chinese has a comma of its own for that."""
    return joined(items, _("{some}, {more}"))


def clauses(items: Iterable[str]) -> str:
    return joined(items, _("{some}; {more}"))


def joined(items: Iterable[str], pair: str) -> str:
    return reduce(lambda some, more: pair.format(some=some, more=more), list(items) or [""])


def titled(title: str, text: str) -> str:
    return _("{title}: {text}").format(title=title, text=text)


def sentences(*texts: str) -> str:
    """One after another. A Chinese stop is as wide as a character, and takes no space after it."""
    return re.sub("(?<=[。？！]) ", "", " ".join(texts)).strip()


class Plain:
    """For an exception whose message is all that a reader needs."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]  # IPython shows this in place of the frames
